// A function that calls something, if only to report an error, sets up a stack
// frame and saves registers on every run. If all that comes before its cold
// paths can safely be done twice, they can leave it for a copy that starts
// over:
//
//   f: prologue                        f: if (error) tail call f.slow
//      if (error) { calls }     =>        work
//      work                       f.slow: as f was
//      epilogue

#ifndef FERMATA_OPTIMIZE_RESUME_COLDPATHS_H
#define FERMATA_OPTIMIZE_RESUME_COLDPATHS_H

#include "llvm/IR/PassManager.h"

namespace fermata {

/// \p F is a resume function.
void outlineColdPaths(llvm::Function &F, llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_COLDPATHS_H
