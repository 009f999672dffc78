// Of a suspended Swift function, a debugger knows only the continuation and the
// context that it will be called with. So variables in the context must be
// found from the value that this parameter has on entry:
//
//   #dbg_value(ptr %frame, !x, !DIExpression(plus_uconst 8, deref))
//
// becomes
//
//   #dbg_declare(ptr %context, !x, !DIExpression(entry_value, plus_uconst 24))

#ifndef FERMATA_LOWER_DEBUG_ENTRYVALUES_H
#define FERMATA_LOWER_DEBUG_ENTRYVALUES_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Rewrites the records of \p F, if it is an async function written in Swift,
/// and returns whether it did. \p F must not be inlined afterwards.
bool useEntryValues(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_ENTRYVALUES_H
