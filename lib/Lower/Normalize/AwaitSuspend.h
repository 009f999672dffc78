// Lowers the llvm.coro.await.suspend.* intrinsics, which keep await_suspend out
// of the coroutine's body while LLVM optimizes it:
//
//   coro.await.suspend.handle(%a, %h, @w)   =>   %next = call @w(%a, %h)
//                                                call %next.resume(%next)
//
// The second call is a symmetric transfer. If the wrapper is null, the first
// operand is already the coroutine to transfer to.

#ifndef FERMATA_LOWER_NORMALIZE_AWAITSUSPEND_H
#define FERMATA_LOWER_NORMALIZE_AWAITSUSPEND_H

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Function.h"

namespace fermata {

void lowerAwaitSuspends(llvm::Function &F);

/// Clang makes each wrapper always-inline, though it compiles the wrapper
/// without the `target` attribute of the coroutine \p F. Forbids inlining where
/// that would change the code's meaning, such as the convention of its calls.
void isolateIncompatibleWrappers(llvm::Function &F,
                                 const llvm::TargetTransformInfo &TTI);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_AWAITSUSPEND_H
