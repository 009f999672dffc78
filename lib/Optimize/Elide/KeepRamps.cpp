#include "Optimize/Elide/KeepRamps.h"
#include "Optimize/Elide/Export.h"
#include "Support/Calls.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

static constexpr StringLiteral WasAlwaysInline = "alwaysinline";

void fermata::keepRamp(Function &Ramp, ArrayRef<Function *> Entries) {
  if (!Ramp.hasPrefixData()) {
    Ramp.setPrefixData(ConstantStruct::getAnon(
        Ramp.getContext(), SmallVector<Constant *>(Entries)));
    setMark(Ramp, Mark::KeptPrefix);
  }
  SmallVector<Value *> Kept(Entries);
  Kept.push_back(&Ramp);
  IRBuilder<> B(&*Ramp.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  setMark(*B.CreateIntrinsic(Intrinsic::fake_use, {}, Kept), Mark::KeptEntries);
  if (Ramp.hasFnAttribute(Attribute::NoInline))
    return;
  setMark(Ramp, Mark::KeptRamp,
          Ramp.hasFnAttribute(Attribute::AlwaysInline) ? WasAlwaysInline : "");
  Ramp.removeFnAttr(Attribute::AlwaysInline);
  Ramp.addFnAttr(Attribute::NoInline);
}

void fermata::releaseEntries(Module &M) {
  for (Function &Ramp : M)
    if (hasMark(Ramp, Mark::KeptPrefix)) {
      Ramp.setPrefixData(nullptr);
      clearMark(Ramp, Mark::KeptPrefix);
    }
  if (Function *FakeUse =
          Intrinsic::getDeclarationIfExists(&M, Intrinsic::fake_use))
    for (User *U : make_early_inc_range(FakeUse->users()))
      if (hasMark(*U, Mark::KeptEntries))
        cast<CallBase>(U)->eraseFromParent();
}

void fermata::releaseRamps(Module &M) {
  for (Function &Ramp : M) {
    if (!hasMark(Ramp, Mark::KeptRamp))
      continue;
    Ramp.removeFnAttr(Attribute::NoInline);
    if (markText(Ramp, Mark::KeptRamp) == WasAlwaysInline)
      Ramp.addFnAttr(Attribute::AlwaysInline);
    clearMark(Ramp, Mark::KeptRamp);
  }
}

void fermata::absorbUnsharedStarts(Module &M, const Summaries &Coroutines) {
  SmallVector<CallInst *> Calls;
  for (Function &Ramp : M)
    if (CallInst *Call = Coroutines.find(&Ramp) ? findStartCall(Ramp) : nullptr)
      Calls.push_back(Call);
  for (CallInst *Call : Calls) {
    Function *Start = Call->getCalledFunction();
    if (Start->hasLocalLinkage() && Start->hasOneUse() &&
        isSafeToInline(*Call) && inlineCall(*Call))
      Start->eraseFromParent();
  }
}
