// The last checks on Fermata's output. They are cheap, and always on. A failure
// is reported as an error, so the build stops.

#ifndef FERMATA_LOWER_CHECK_OUTPUT_H
#define FERMATA_LOWER_CHECK_OUTPUT_H

#include "llvm/IR/Module.h"

namespace fermata {

/// Checks a ramp or an entry for leftover marks and coroutine intrinsics. Under
/// -fermata-verify, also runs LLVM's verifier.
void checkSplitFunction(llvm::Function &F);

inline constexpr llvm::StringLiteral ReachedByCoroSplit =
    "LLVM's coro-split has reached it first; put fermata-lower or "
    "fermata-finish ahead of that pass";

/// Fails if LLVM's own passes have split a coroutine that Fermata had prepared.
/// They would lay its locals over its promise.
void checkNotSplitByLLVM(llvm::Module &M);

/// Checks \p M for marks that should be gone once all is lowered.
void checkLoweredModule(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_CHECK_OUTPUT_H
