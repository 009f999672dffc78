#include "Optimize/Elide/Devirtualize.h"
#include "Model/Header.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

PreservedAnalyses DevirtualizePass::run(Function &F,
                                        FunctionAnalysisManager &) {
  if (!Intrinsic::getDeclarationIfExists(
          F.getParent(), Intrinsic::strip_invariant_group,
          PointerType::getUnqual(F.getContext())))
    return PreservedAnalyses::all();
  bool Changed = false;
  for (IntrinsicInst *Loaded : collect<IntrinsicInst>(F)) {
    auto *Entry = dyn_cast_or_null<Function>(loadedEntry(Loaded));
    if (!Entry)
      continue;
    Loaded->replaceUsesWithIf(Entry, [&](Use &U) {
      auto *Call = dyn_cast<CallBase>(U.getUser());
      bool Agrees = Call && Call->isCallee(&U) &&
                    Call->getCallingConv() == Entry->getCallingConv() &&
                    Call->getFunctionType() == Entry->getFunctionType();
      Changed |= Agrees;
      return Agrees;
    });
    if (Changed && Loaded->use_empty())
      Loaded->eraseFromParent();
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
