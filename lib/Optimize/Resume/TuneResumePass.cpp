#include "Optimize/Resume/TuneResumePass.h"
#include "Model/Header.h"
#include "Optimize/Resume/ColdPaths.h"
#include "Optimize/Resume/HeaderPairs.h"
#include "Optimize/Resume/Peepholes.h"
#include "Support/Marks.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

/// In a larger function the gains are lost in the rest.
static constexpr unsigned MaxBlocks = 200;

PreservedAnalyses TuneResumePass::run(Module &M, ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  HeaderPairs Pairs;
  bool Changed = false;
  for (Function &F : M) {
    if (!hasMark(F, Mark::Tune))
      continue;
    clearMark(F, Mark::Tune);
    Changed = true;
    // LLVM changes the parameters of a function that is only called directly.
    if (F.isDeclaration() || F.hasOptSize() || F.size() > MaxBlocks ||
        F.getFunctionType() != entryType(M.getContext()))
      continue;
    outlineColdPaths(F, FAM);
    applyPeepholes(F, FAM.getResult<AAManager>(F));
    if (!PrecedesLink)
      copyHeadersWhole(F, Pairs, FAM);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
