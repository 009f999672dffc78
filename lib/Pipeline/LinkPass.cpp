#include "Optimize/Elide/DurableStorage.h"
#include "Optimize/Elide/Export.h"
#include "Optimize/Elide/Placement.h"
#include "Pipeline/Passes.h"
#include "Report/CallSites.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

PreservedAnalyses LinkPass::run(Module &M, ModuleAnalysisManager &MAM) {
  for (Function &F : M)
    if (F.isPresplitCoroutine() && !F.isDeclaration())
      setMark(F, Mark::AfterLink);
  Summaries Coroutines;
  if (!importSummaries(M, Coroutines))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    if (!F.isPresplitCoroutine() && callsCoroutine(F, Coroutines) &&
        placeChildren(F, Coroutines, FAM.getResult<TargetLibraryAnalysis>(F))) {
      moveFramesToStaticStorage(F);
      clearMarks(F, Mark::Frame);
    }
  HeapCallReporter().reportAll(M, Coroutines);
  return PreservedAnalyses::none();
}
