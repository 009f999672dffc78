// A loop over a generator resumes it once in begin(), and then in each round.
// With a profile, LLVM finds the first call too cold to inline. The handle then
// passes through that function, and the hot loop cannot be fused either.

#ifndef FERMATA_OPTIMIZE_FUSE_HANDLEWRAPPERS_H
#define FERMATA_OPTIMIZE_FUSE_HANDLEWRAPPERS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// If \p F has run in a profile, inlines its small callees that resume or
/// destroy a coroutine. Returns whether there were any.
bool inlineHandleWrappers(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_HANDLEWRAPPERS_H
