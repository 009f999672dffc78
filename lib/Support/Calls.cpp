#include "Support/Calls.h"
#include "Support/Barrier.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace fermata;

CallInst *fermata::createCall(IRBuilderBase &B, Function *Callee,
                              ArrayRef<Value *> Arguments) {
  CallInst *Call = B.CreateCall(Callee, Arguments);
  Call->setCallingConv(Callee->getCallingConv());
  if (!Call->getDebugLoc())
    Call->setDebugLoc(artificialLocation(*Call->getFunction()));
  return Call;
}

CallBase *fermata::replaceCall(CallBase *Old, FunctionCallee Callee,
                               ArrayRef<Value *> Arguments) {
  SmallVector<OperandBundleDef> Bundles;
  Old->getOperandBundlesAsDefs(Bundles);
  IRBuilder<> B(Old);
  CallBase *New;
  if (auto *Invoke = dyn_cast<InvokeInst>(Old))
    New = B.CreateInvoke(Callee, Invoke->getNormalDest(),
                         Invoke->getUnwindDest(), Arguments, Bundles);
  else
    New = B.CreateCall(Callee, Arguments, Bundles);
  if (auto *F = dyn_cast<Function>(Callee.getCallee()))
    New->setCallingConv(F->getCallingConv());
  if (Old->doesNotThrow())
    New->setDoesNotThrow();
  if (!New->getDebugLoc())
    New->setDebugLoc(artificialLocation(*Old->getFunction()));
  if (!Old->getType()->isVoidTy())
    Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
  return New;
}

BasicBlock::iterator fermata::afterCall(CallBase *Call) {
  auto *Invoke = dyn_cast<InvokeInst>(Call);
  if (!Invoke)
    return std::next(Call->getIterator());
  SplitCriticalEdge(Invoke, 0);
  return Invoke->getNormalDest()->getFirstInsertionPt();
}

bool fermata::isSafeToInline(CallBase &Call) {
  Function &Caller = *Call.getFunction(), &Callee = *Call.getCalledFunction();
  auto Agree = [&](StringRef Name) {
    return Caller.getFnAttribute(Name) == Callee.getFnAttribute(Name);
  };
  return Agree("target-cpu") && Agree("target-features") &&
         AttributeFuncs::areInlineCompatible(Caller, Callee) &&
         isInlineViable(Callee).isSuccess();
}

bool fermata::inlineCall(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isDeclaration() || Callee->isInterposable() ||
      Callee == Call.getFunction() || Callee->isPresplitCoroutine())
    return false;
  InlineFunctionInfo Info;
  return InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess();
}

CallBase *fermata::replaceCallWithExtra(CallBase &Old, Function *Callee,
                                        Value *Extra) {
  SmallVector<Value *> Arguments(Old.args());
  Arguments.push_back(Extra);
  // The result may now be derived from the extra argument, so it is not
  // noalias.
  AttributeList Attributes =
      Old.getAttributes()
          .removeFnAttributes(Old.getContext())
          .removeRetAttribute(Old.getContext(), Attribute::NoAlias);
  bool NeverThrows = Old.doesNotThrow();
  CallBase *Call = replaceCall(&Old, Callee, Arguments);
  Call->setAttributes(Attributes);
  if (NeverThrows)
    Call->setDoesNotThrow();
  return Call;
}

CallBase &fermata::copyCallIf(Value *Condition, CallBase &Call,
                              MDNode *Weights) {
  // This compares the callee with itself, which is folded.
  CallBase &Copy = versionCallSite(Call, Call.getCalledOperand(), Weights);
  cast<BranchInst>(Copy.getParent()->getSinglePredecessor()->getTerminator())
      ->setCondition(Condition);
  return Copy;
}

CallInst *fermata::createForwardingCall(IRBuilderBase &B, Function &Callee,
                                        Value *Last) {
  Function &From = *B.GetInsertBlock()->getParent();
  SmallVector<Value *> Arguments;
  for (unsigned N = 0; N + 1 != Callee.arg_size(); ++N)
    Arguments.push_back(From.getArg(N));
  Arguments.push_back(Last);
  CallInst *Call = createCall(B, &Callee, Arguments);
  Call->setAttributes(
      Callee.getAttributes().removeFnAttributes(B.getContext()));
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
  return Call;
}

bool fermata::isRealCall(const Instruction &I) {
  return isa<CallBase>(I) && !intrinsicOf(&I) && !isBarrier(I);
}

bool fermata::isSimpleStep(const Instruction &I) {
  if (I.isAtomic() || I.isVolatile() || I.mayThrow() || isRealCall(I))
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  return !Call ||
         (Call->hasFnAttr(Attribute::NoCallback) &&
          (Call->hasFnAttr(Attribute::NoSync) || isa<MemIntrinsic>(Call)));
}

bool fermata::callsSetjmp(const Function &F) {
  return F.callsFunctionThatReturnsTwice() ||
         any_of(instructions(F), [](const Instruction &I) {
           return intrinsicOf(&I) == Intrinsic::eh_sjlj_setjmp;
         });
}

void fermata::clearTailCalls(Function &F) {
  for (CallInst *Call : collect<CallInst>(F))
    if (Call->getTailCallKind() == CallInst::TCK_Tail)
      Call->setTailCall(false);
}

void fermata::makeTailCallToResume(CallInst &Call) {
  bool Transfers = any_of(*Call.getCalledFunction(), [](const BasicBlock &BB) {
    return BB.getTerminatingMustTailCall();
  });
  Call.setTailCallKind(Transfers ? CallInst::TCK_MustTail : CallInst::TCK_Tail);
}
