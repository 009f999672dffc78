// Removes phi inputs that are never used, so that they need no frame field.
//
// Paths that share a cleanup merge before it, and separate after it by
// branching on a phi of constants:
//
//   cleanup: %way = phi [false, %destroy], [true, %resume]
//            %result = phi [%earlier, %destroy], [%new, %resume]
//            ...
//            br %way, %use_result, %end
//
// The path from %destroy never reaches %use_result, but liveness cannot see
// that, and keeps %earlier alive. In a loop, `x = co_await temporary()` would
// then spill the x of the previous iteration. So the phi becomes
//
//            %result = phi [poison, %destroy], [%new, %resume]

#ifndef FERMATA_OPTIMIZE_RESUME_CLEANUPPHIS_H
#define FERMATA_OPTIMIZE_RESUME_CLEANUPPHIS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Replaces phi inputs such as %earlier above by poison.
void dropUnusedPhiInputs(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_CLEANUPPHIS_H
