// await_suspend stays out of a coroutine's body because the frame may die while
// it runs. But if it calls nothing and does not synchronize, nobody can act on
// the handle until it has returned. It is then inlined ahead of the save, where
// it is ordinary code and its awaiter an ordinary local:
//
//   coro.save                         store %h, %child.continuation
//   await.suspend(%a, %h, @w)   =>    coro.save
//   coro.suspend                      await.suspend(%child, %h, null)
//                                     coro.suspend

#ifndef FERMATA_OPTIMIZE_RESUME_HOISTWRAPPERS_H
#define FERMATA_OPTIMIZE_RESUME_HOISTWRAPPERS_H

#include "llvm/IR/Function.h"

namespace fermata {

void hoistSimpleWrappers(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_HOISTWRAPPERS_H
