// Makes a call through a frame's header direct, once LLVM has found out which
// function the header holds. See loadEntry() for why LLVM cannot do it alone.
//
//   %resume = call @llvm.strip.invariant.group(@f.resume)
//   call fastcc void %resume(%h)     =>     call fastcc void @f.resume(%h)

#ifndef FERMATA_OPTIMIZE_ELIDE_DEVIRTUALIZE_H
#define FERMATA_OPTIMIZE_ELIDE_DEVIRTUALIZE_H

#include "llvm/IR/PassManager.h"

namespace fermata {

struct DevirtualizePass : llvm::PassInfoMixin<DevirtualizePass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &FAM);
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    OS << "fermata-devirtualize";
  }
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_DEVIRTUALIZE_H
