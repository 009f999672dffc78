// With a profile, LLVM promotes a call through a frame's header to a direct
// call of its usual target. If the frame was built by hand, the calling
// conventions of call and target differ, and InstCombine would make the call
// unreachable. See loadEntry() in Model/Header.h.

#ifndef FERMATA_LOWER_PREPARE_PROMOTEDCALLS_H
#define FERMATA_LOWER_PREPARE_PROMOTEDCALLS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Gives each promoted call in \p F the convention of its target. Removes the
/// value profile of each call through a header, so that no later compilation
/// step promotes it. Must run before InstCombine.
void repairPromotedCalls(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_PROMOTEDCALLS_H
