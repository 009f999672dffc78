// A variable in the frame is located through a DIArgList of one operand; see
// Variables.cpp. If the back end has no register for that operand yet, it takes
// the record for a plain one, and later crashes on its expression. So where
// that can happen, the record becomes a plain one first:
//
//   #dbg_value(!DIArgList(ptr %child), !x, !DIExpression(arg 0, deref))
//
// becomes
//
//   #dbg_value(ptr %child, !x, !DIExpression(deref))

#ifndef FERMATA_LOWER_DEBUG_ARGUMENTLISTS_H
#define FERMATA_LOWER_DEBUG_ARGUMENTLISTS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// If \p MayBeInlined, a parameter of \p F
/// may still turn into any other value.
void flattenArgumentLists(llvm::Function &F, bool MayBeInlined);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_ARGUMENTLISTS_H
