// Once await_suspend has been called, the frame may be resumed or freed by
// others. LLVM does not know this of a local whose address does not escape. If
// the call lies in a loop and its suspend does not, a load or store of such a
// local can end up between the two. It is moved on, past the suspend:
//
//   invoke @await_suspend              invoke @await_suspend
//   store %count, %tries               coro.suspend
//   coro.suspend                 =>  resume:
//                                      store %count, %tries
//                                    destroy:
//                                      store %count, %tries

#ifndef FERMATA_LOWER_NORMALIZE_LATEACCESSES_H
#define FERMATA_LOWER_NORMALIZE_LATEACCESSES_H

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace fermata {

/// Follows lowerAwaitSuspends() and separateSuspendEdges(). Fails if an access
/// cannot be moved.
llvm::Error sinkLateAccesses(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_LATEACCESSES_H
