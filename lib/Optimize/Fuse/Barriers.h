// A barrier keeps SROA from dissolving the frame that it is in. It is there for
// accesses that the split could not see. Once a frame is a local, and this
// function has all its accesses, they can lose their alias metadata instead.

#ifndef FERMATA_OPTIMIZE_FUSE_BARRIERS_H
#define FERMATA_OPTIMIZE_FUSE_BARRIERS_H

#include "llvm/IR/PassManager.h"

namespace fermata {

struct RemoveBarriersPass : llvm::PassInfoMixin<RemoveBarriersPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_BARRIERS_H
