#include "Lower/Prepare/PromotedCalls.h"
#include "Model/Header.h"
#include "Support/Host.h"
#include "Support/IR.h"

using namespace llvm;

void fermata::repairPromotedCalls(Function &F) {
  if (!F.getParent()->getProfileSummary(/*IsCS=*/false))
    return;
  for (CallBase *Call : collect<CallBase>(F)) {
    if (Call->getCallingConv() != EntryCallingConv ||
        Call->getFunctionType() != entryType(F.getContext()))
      continue;
    if (Function *Target = Call->getCalledFunction()) {
      if (!Call->isMustTailCall())
        Call->setCallingConv(Target->getCallingConv());
    } else if (loadedEntry(Call->getCalledOperand())) {
      Call->setMetadata(LLVMContext::MD_prof, nullptr);
    }
  }
}
