// Merges identical await_suspend wrappers, to save compile time. Clang emits a
// wrapper function for each co_await, although awaiters of one type get the
// same code, and each copy would go through the whole optimizer.
//
//   call @llvm.coro.await.suspend.void(ptr %a, ptr %frame, ptr @wrapper.1)
//   call @llvm.coro.await.suspend.void(ptr %b, ptr %frame, ptr @wrapper.2)
//
// If the two wrappers are equal, both calls name @wrapper.1 afterwards.

#ifndef FERMATA_LOWER_PREPARE_WRAPPERS_H
#define FERMATA_LOWER_PREPARE_WRAPPERS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Makes \p F use only one wrapper from each set of equal ones. Returns the
/// wrappers that are now unused, without erasing them.
llvm::SmallVector<llvm::Function *> mergeEqualWrappers(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_WRAPPERS_H
