#include "Lower/Prepare/ThreadPins.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace fermata;

bool fermata::mayDependOnThread(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  if (!isa_and_nonnull<CallInst, InvokeInst>(Call) ||
      Call->getType()->isTokenTy() || Call->isMustTailCall())
    return false;
  // The passes that sink a call may first find out what it calls.
  if (Call->isIndirectCall())
    return true;
  // One that writes is sunk too, if nothing reads what it wrote.
  if (!Call->onlyWritesMemory())
    return false;
  switch (Call->getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
  case Intrinsic::threadlocal_address:
  case Intrinsic::thread_pointer:
  case Intrinsic::frameaddress:
  case Intrinsic::returnaddress:
  case Intrinsic::swift_async_context_addr:
    return true;
  default:
    return false;
  }
}

/// Whether the pointer \p U may be kept for later.
static bool mayBeKept(const Use &U) {
  const User *By = U.getUser();
  if (const auto *Call = dyn_cast<CallBase>(By))
    return !isa<IntrinsicInst>(Call) && !Call->isInlineAsm();
  if (isa<StoreInst>(By))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex();
  return isa<Instruction>(By) && !isa<LoadInst>(By);
}

void fermata::computeThreadLocalAddresses(Module &M) {
  for (GlobalVariable &Variable : M.globals()) {
    if (!Variable.isThreadLocal())
      continue;
    convertUsersOfConstantsToInstructions({&Variable});
    for (Use *U : to_vector(make_pointer_range(Variable.uses())))
      if (U->get() == &Variable && mayBeKept(*U))
        setUse(*U,
               IRBuilder<>(pointOfUse(*U)).CreateThreadLocalAddress(&Variable));
  }
}

static CallInst *createPin(CallBase *Call) {
  IRBuilder<> B(&*afterCall(Call));
  if (Call->getFunction()->isPresplitCoroutine())
    return B.CreateIntrinsic(Intrinsic::fake_use, ArrayRef<Type *>(), {Call});
  // The inliner does not copy llvm.fake.use.
  CallInst *Pin =
      B.CreateCall(Intrinsic::getOrInsertDeclaration(Call->getModule(),
                                                     Intrinsic::sideeffect),
                   {}, OperandBundleDef("pin", ArrayRef<Value *>(Call)));
  Pin->setOnlyAccessesInaccessibleMemory();
  return Pin;
}

void fermata::pinThreadDependentValues(Function &F) {
  unpinThreadDependentValues(F);
  for (CallBase *Call : collect<CallBase>(F))
    if (mayDependOnThread(Call) && !Call->use_empty())
      setMark(*createPin(Call), Mark::Pin);
}

void fermata::pinInCallees(Module &M) {
  for (Function &F : M)
    if (!F.isPresplitCoroutine() && !F.hasFnAttribute(Attribute::NoInline))
      pinThreadDependentValues(F);
}

bool fermata::unpinThreadDependentValues(Function &F) {
  SmallVector<CallInst *> Pins = collect<CallInst>(F);
  erase_if(Pins, [](CallInst *Call) { return !hasMark(*Call, Mark::Pin); });
  for (CallInst *Pin : Pins)
    Pin->eraseFromParent();
  return !Pins.empty();
}
