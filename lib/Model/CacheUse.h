// Whether the heap frames of a coroutine come from the frame cache.

#ifndef FERMATA_MODEL_CACHEUSE_H
#define FERMATA_MODEL_CACHEUSE_H

#include "llvm/IR/Function.h"
#include <cstdint>

namespace fermata {

enum class CacheUse : uint8_t {
  /// They do not, and no value of -fermata-cache would change that.
  Impossible,
  /// They would with -fermata-cache=global, or with =all.
  NeedsGlobal,
  /// They would with -fermata-cache=all.
  NeedsAll,
  Used,
};

/// The largest block that the cache keeps.
uint64_t maxCachedSize();

/// Records what holds for the unsplit coroutine \p F if its frame turns out to
/// be one that the cache can keep.
void setCacheUse(llvm::Function &F, CacheUse Use);

/// What holds for the unsplit coroutine \p F, given the layout of its frame.
CacheUse cacheUseOf(const llvm::Function &F, uint64_t AllocationSize,
                    llvm::Align Alignment);

} // namespace fermata

#endif // FERMATA_MODEL_CACHEUSE_H
