// Turns a generator into a part of the loop that drains it: inlines the entries
// of a placed child that its owner resumes by a plain call, then those of the
// children that it resumes in turn, and dissolves their frames into values.

#ifndef FERMATA_OPTIMIZE_FUSE_FUSE_H
#define FERMATA_OPTIMIZE_FUSE_FUSE_H

#include "Model/Summary.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

/// Calls \p Tidy after each round. Returns whether anything was inlined.
bool fuseChildren(llvm::Function &F, const Summaries &Coroutines,
                  llvm::FunctionAnalysisManager &FAM,
                  llvm::function_ref<void()> Tidy);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_FUSE_H
