// LLVM's optimizer treats an unsplit coroutine much as an ordinary function.
// This rewrites what it would get wrong that way, and records in marks what it
// would hide, such as the size of the promise.

#ifndef FERMATA_LOWER_PREPARE_PREPARE_H
#define FERMATA_LOWER_PREPARE_PREPARE_H

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Function.h"

namespace fermata {

/// Runs once on each coroutine, before any other pass.
llvm::Error prepareCoroutine(llvm::Function &F,
                             const llvm::TargetLibraryInfo &TLI);

/// Removes what prepareCoroutine() recorded, as \p F stops being a coroutine.
void forgetPreparation(llvm::Function &F);

/// `coro_elide_safe` says that the callee's frame dies before the coroutine
/// that makes the call. That would be false in any function that \p F is
/// inlined into.
void dropElideSafe(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_PREPARE_H
