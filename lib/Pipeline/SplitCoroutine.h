// Joins the two halves for one coroutine: asks the optimizer what it wants of
// the split, has the lowering do it, and publishes the summary.

#ifndef FERMATA_PIPELINE_SPLITCOROUTINE_H
#define FERMATA_PIPELINE_SPLITCOROUTINE_H

#include "Optimize/Elide/Storage.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

/// Leaves the ramp in \p F, and returns the new functions, callees first.
/// Reports an error if \p F cannot be lowered.
llvm::SmallVector<llvm::Function *>
splitCoroutine(llvm::Function &F, Summaries &Coroutines,
               const SplitContext &Context, llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_PIPELINE_SPLITCOROUTINE_H
