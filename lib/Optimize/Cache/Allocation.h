// Routes the allocation of frames through the cache. Until the split a frame
// has no size, so both ways stay in the code, and the split decides:
//
//   %block = call @new(coro.size)    =>    if (coro.size <= Max)
//                                            %block = @fermata.cache.new(size)
//                                          else
//                                            %block = call @new(size)
//
// The same test guards each operator delete. For a frame with a custom
// allocator, the cache may decline by returning null. That allocator then
// serves the frame, which records the origin of its block. So a block of the
// cache is only ever given to the cache, and a block of a custom allocator
// never is. Other objects may lower an inline coroutine differently, since a
// frame's header leads to the code that was made together with its ramp.
//
// The new callees are declarations, which the optimizer takes for an allocator.
// See Expand.h for what becomes of them.

#ifndef FERMATA_OPTIMIZE_CACHE_ALLOCATION_H
#define FERMATA_OPTIMIZE_CACHE_ALLOCATION_H

#include "llvm/IR/PassManager.h"

namespace fermata {

/// Must run before anything is inlined. Without -fermata-cache it only records
/// what the option would do, for remarks.
void routeFramesThroughCache(llvm::Module &M,
                             llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_CACHE_ALLOCATION_H
