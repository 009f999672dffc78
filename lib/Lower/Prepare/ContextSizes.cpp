#include "Lower/Prepare/ContextSizes.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

/// The position of the context size in an async function pointer.
static constexpr unsigned SizeMember = 1;

static GlobalVariable &descriptorOf(CallBase &Call, unsigned N) {
  return *cast<GlobalVariable>(Call.getArgOperand(N)->stripPointerCasts());
}

static void hide(GlobalVariable &Descriptor) {
  if (Descriptor.isExternallyInitialized())
    return;
  Descriptor.setExternallyInitialized(true);
  setMark(Descriptor, Mark::HiddenSize);
}

void fermata::hideContextSizes(Function &F) {
  for (CoroIdAsyncInst *Id : collect<CoroIdAsyncInst>(F))
    hide(*Id->getAsyncFunctionPointer());
  for (CallInst *Replace : collect<CoroAsyncSizeReplace>(F)) {
    hide(descriptorOf(*Replace, 0));
    // LLVM's own cleanup would carry out the intrinsic too early.
    Replace->setCalledFunction(F.getParent()->getOrInsertFunction(
        nameOf(Mark::ReplaceSize), Replace->getFunctionType()));
    Replace->setDoesNotThrow();
    Replace->setCannotMerge();
  }
}

void fermata::setContextSize(GlobalVariable &Descriptor, uint64_t Size) {
  auto *Type = cast<StructType>(Descriptor.getValueType());
  SmallVector<Constant *> Members;
  for (unsigned N = 0; N != Type->getNumElements(); ++N)
    Members.push_back(Descriptor.getInitializer()->getAggregateElement(N));
  Members[SizeMember] =
      ConstantInt::get(Type->getElementType(SizeMember), Size);
  Descriptor.setInitializer(ConstantStruct::get(Type, Members));
}

static void replaceSize(CallInst &Call) {
  Constant *From = descriptorOf(Call, 1).getInitializer();
  if (auto *Size = dyn_cast<ConstantInt>(From->getAggregateElement(SizeMember)))
    setContextSize(descriptorOf(Call, 0), Size->getZExtValue());
  Call.eraseFromParent();
}

void fermata::revealContextSizes(Module &M) {
  if (Function *Replace = M.getFunction(nameOf(Mark::ReplaceSize))) {
    for (Function &F : M)
      for (CallInst *Call : collect<CallInst>(F))
        if (Call->getCalledOperand() == Replace)
          replaceSize(*Call);
    Replace->eraseFromParent();
  }
  for (GlobalVariable &Descriptor : M.globals())
    if (hasMark(Descriptor, Mark::HiddenSize)) {
      Descriptor.setExternallyInitialized(false);
      clearMark(Descriptor, Mark::HiddenSize);
    }
}
