#include "Lower/Prepare/HiddenCallees.h"
#include "Support/IR.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

static FunctionCallee getHidingFunction(Module &M) {
  Type *Pointer = PointerType::getUnqual(M.getContext());
  FunctionCallee Hide =
      M.getOrInsertFunction(nameOf(Mark::HideCallee), Pointer, Pointer);
  auto *Declaration = cast<Function>(Hide.getCallee());
  Declaration->setDoesNotAccessMemory();
  Declaration->setDoesNotThrow();
  Declaration->setWillReturn();
  return Hide;
}

void fermata::hideFromCallers(Function &Ramp) {
  for (Use &U : make_early_inc_range(Ramp.uses()))
    if (auto *Call = dyn_cast<CallBase>(U.getUser());
        Call && Call->isCallee(&U) && !Ramp.getAddressSpace())
      U.set(IRBuilder<>(Call).CreateCall(getHidingFunction(*Ramp.getParent()),
                                         &Ramp));
}

bool fermata::revealSplitCallees(Function &F) {
  Function *Hide = F.getParent()->getFunction(nameOf(Mark::HideCallee));
  if (!Hide)
    return false;
  bool Changed = false;
  for (CallInst *Call : collect<CallInst>(F)) {
    if (Call->getCalledOperand() != Hide)
      continue;
    auto *Callee = dyn_cast<Function>(Call->getArgOperand(0));
    if (Callee && Callee->isPresplitCoroutine())
      continue;
    replaceAndErase(Call, Call->getArgOperand(0));
    Changed = true;
  }
  return Changed;
}

void fermata::replacePrepareIntrinsics(Function &F) {
  for (IntrinsicInst *Call : collect<IntrinsicInst>(F))
    if (is_contained(
            {Intrinsic::coro_prepare_retcon, Intrinsic::coro_prepare_async},
            Call->getIntrinsicID()))
      Call->setCalledFunction(getHidingFunction(*F.getParent()));
}
