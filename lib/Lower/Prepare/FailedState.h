// When an exception leaves a resumed coroutine, it counts as suspended at its
// end ([dcl.fct.def.coroutine]), but has built no final awaiter. The cleanups
// that destroy() then needs are those that the ramp would run, up to the point
// where the frame is freed:
//
//   coro.end(unwind)              if (in_ramp) {
//   if (in_ramp) {                  cleanups; free; more; rethrow
//     cleanups; free; more   =>   }
//   }                             switch (coro.suspend(final)) {
//   rethrow                       default: rethrow
//                                 case destroy: cleanups; free; coro.end
//                                 }
//
// A destructor in those cleanups that throws would call std::terminate. If one
// can, destroy() continues in the cleanups of the final suspend instead.
//
// What follows the free belongs to the first call alone: it destroys the
// arguments that the caller passed. As a suspend of its own, this "failed"
// state is seen by liveness and by the optimizer.

#ifndef FERMATA_LOWER_PREPARE_FAILEDSTATE_H
#define FERMATA_LOWER_PREPARE_FAILEDSTATE_H

#include "llvm/IR/IRBuilder.h"

namespace fermata {

/// Unwinding ends of any other shape are reported. They stay, and share the
/// final suspend's state.
void addFailedStates(llvm::Function &F);

/// A block that starts cleanups, and the value for each of its phis.
struct CleanupEntry {
  llvm::BasicBlock *Block;
  llvm::SmallVector<llvm::Value *, 1> PhiInputs{};
};

/// In clang's IR, the cleanups of all that is still alive at \p Point, other
/// than the locals of the body and the final awaiter.
std::optional<CleanupEntry> findRemainingCleanups(llvm::Instruction &Point);

/// Ends the block of \p B with the suspend of a failed state.
void createFailedSuspend(llvm::IRBuilderBase &B, llvm::BasicBlock *Exit,
                         const CleanupEntry &Destroy);

/// The block that runs once the frame is freed, if the code from \p Start frees
/// it at one point, as `if (void *Block = coro.free()) delete Block;` does.
llvm::BasicBlock *findBlockAfterFree(llvm::BasicBlock *Start);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_FAILEDSTATE_H
