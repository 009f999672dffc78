// Turns the calls that Allocation.h describes into code, after the inliner:
//
//   new(size):    if (has_slot && (block = cache->list[size])) {
//                   cache->list[size] = block->link; cache->capacity += size;
//                 } else block = allocate(size);
//
//   delete(block, size):
//                 if (has_slot && (cache->capacity -= size) >= 0) {
//                   block->link = cache->list[size]; cache->list[size] = block;
//                 } else finish_deallocation(block, size);
//
// This code is inline where the thread slot is likely to exist; see
// ThreadSlot.h. Elsewhere it is a call. Runtime.inc has both forms.

#ifndef FERMATA_OPTIMIZE_CACHE_EXPAND_H
#define FERMATA_OPTIMIZE_CACHE_EXPAND_H

#include "llvm/IR/PassManager.h"

namespace fermata {

void expandCacheCalls(llvm::Module &M, llvm::ModuleAnalysisManager &MAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_CACHE_EXPAND_H
