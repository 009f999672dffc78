#include "Lower/Normalize/AwaitSuspend.h"
#include "Model/Header.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

/// Nothing runs after a transfer, but the optimizer may have put code between
/// the intrinsic and its suspend. So the transfer goes just before the suspend,
/// if control falls straight through from \p Next to one.
static Instruction *findPlaceForTransfer(Instruction *Next) {
  for (Instruction *I = Next; I;) {
    if (isa<CoroSuspendInst>(I))
      return I;
    if (!I->isTerminator()) {
      I = I->getNextNode();
      continue;
    }
    BasicBlock *To = I->getParent()->getSingleSuccessor();
    I = To && To->getSinglePredecessor() && To != Next->getParent()
            ? &To->front()
            : nullptr;
  }
  return Next;
}

void fermata::lowerAwaitSuspends(Function &F) {
  for (CallBase *Await : collect<CoroAwaitSuspendInst>(F)) {
    bool Transfers =
        Await->getIntrinsicID() == Intrinsic::coro_await_suspend_handle;
    Value *Target = Await->getArgOperand(0);
    DebugLoc Where = Await->getDebugLoc();
    SmallVector<OperandBundleDef> Funclet;
    Await->getOperandBundlesAsDefs(Funclet);
    Instruction *Next = &*afterCall(Await);
    if (auto *Wrapper = dyn_cast<Function>(Await->getArgOperand(2))) {
      Await = replaceCall(Await, Wrapper, {Target, Await->getArgOperand(1)});
      setMark(*Await, Mark::AwaitSuspend);
      Target = Await;
    } else {
      Await->eraseFromParent();
    }
    if (!Transfers)
      continue;

    Next = findPlaceForTransfer(Next);
    IRBuilder<> B(Next, nullptr, Funclet);
    B.SetCurrentDebugLocation(Where ? Where : artificialLocation(F));
    setMark(
        *createEntryCall(B, loadEntry(B, Target, HeaderWord::Resume), Target),
        Mark::Transfer);
    Next->getParent()->splitBasicBlock(Next, "transferred");
  }
}

void fermata::isolateIncompatibleWrappers(Function &F,
                                          const TargetTransformInfo &TTI) {
  for (CallBase *Await : collect<CoroAwaitSuspendInst>(F))
    if (auto *Wrapper = dyn_cast<Function>(Await->getArgOperand(2));
        Wrapper && !TTI.areInlineCompatible(&F, Wrapper)) {
      Wrapper->removeFnAttr(Attribute::AlwaysInline);
      Wrapper->addFnAttr(Attribute::NoInline);
    }
}
