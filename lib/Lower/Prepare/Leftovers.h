// Removes coroutine intrinsics that no longer mean anything. A ramp that LLVM
// has split keeps some, and inlining carries them into other functions.

#ifndef FERMATA_LOWER_PREPARE_LEFTOVERS_H
#define FERMATA_LOWER_PREPARE_LEFTOVERS_H

#include "llvm/IR/Function.h"

namespace fermata {

inline bool isCoroutineIntrinsic(const llvm::Function &F) {
  return F.isIntrinsic() && F.getName().starts_with("llvm.coro.");
}

/// Folds the intrinsics of ramps that another lowering has split. If \p F is
/// not an unsplit coroutine, folds those that it has of its own too.
void foldLeftovers(llvm::Function &F);

/// Erases the coroutine intrinsics, and our stand-ins for them, that \p M no
/// longer calls.
void eraseUnusedDeclarations(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_LEFTOVERS_H
