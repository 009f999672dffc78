#include "Lower/Debug/ArgumentLists.h"
#include "Lower/Debug/EntryValues.h"
#include "Lower/Emit/StackArguments.h"
#include "Pipeline/Passes.h"
#include "Support/Marks.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

PreservedAnalyses BackEndPass::run(Module &M, ModuleAnalysisManager &) {
  NamedMDNode *HasFrameVariables =
      M.getNamedMetadata(nameOf(Mark::FrameVariables));
  bool Changed = HasFrameVariables;
  for (Function &F : M) {
    Changed |= protectStackArguments(F);
    if (IsLast)
      Changed |= useEntryValues(F);
    if (HasFrameVariables)
      flattenArgumentLists(F, /*MayBeInlined=*/!IsLast);
  }
  if (HasFrameVariables)
    HasFrameVariables->eraseFromParent();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
