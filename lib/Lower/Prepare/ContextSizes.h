// The callers of an async coroutine read the size of its context from a global,
// its async function pointer. That size is known only after splitting, so until
// then the optimizer must not see it, even where the global is constant.

#ifndef FERMATA_LOWER_PREPARE_CONTEXTSIZES_H
#define FERMATA_LOWER_PREPARE_CONTEXTSIZES_H

#include "llvm/IR/Module.h"

namespace fermata {

/// Hides the sizes that \p F will change.
void hideContextSizes(llvm::Function &F);

void setContextSize(llvm::GlobalVariable &Descriptor, uint64_t Size);

/// Carries out each llvm.coro.async.size.replace and shows all sizes again,
/// once every coroutine of \p M is split.
void revealContextSizes(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_CONTEXTSIZES_H
