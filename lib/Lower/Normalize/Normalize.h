// The first step of a split: rewrites an optimized coroutine into the normal
// form that Model/Coroutine.h describes.

#ifndef FERMATA_LOWER_NORMALIZE_NORMALIZE_H
#define FERMATA_LOWER_NORMALIZE_NORMALIZE_H

#include "Model/Coroutine.h"

namespace fermata {

/// \p F has a coro.begin.
llvm::Expected<Coroutine> normalize(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_NORMALIZE_H
