#include "Optimize/Resume/HoistWrappers.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

static constexpr unsigned MaxHoistedSize = 100;

/// Whether \p Wrapper may copy the resume function out of its coroutine's
/// header, where only the save puts the right one.
static bool readsResumeWord(Function &Wrapper) {
  const DataLayout &DL = Wrapper.getDataLayout();
  return any_of(instructions(Wrapper), [&](Instruction &I) {
    if (!isa<LoadInst, MemTransferInst>(I))
      return false;
    Location From = locationOf(I.getOperand(isa<LoadInst>(I) ? 0 : 1), DL);
    return From.Base == Wrapper.getArg(1) && From.Offset < DL.getPointerSize();
  });
}

/// Whether \p I reports a failed check that a sanitizer has added. The runtime
/// library of a sanitizer uses no coroutine of the program.
static bool isSanitizerReport(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && Call->doesNotThrow() &&
         Call->hasMetadata(LLVMContext::MD_nosanitize);
}

static bool canHoist(const Function &Wrapper) {
  return !Wrapper.isDeclaration() && !Wrapper.isInterposable() &&
         !Wrapper.hasFnAttribute(Attribute::NoInline) &&
         Wrapper.getInstructionCount() <= MaxHoistedSize &&
         all_of(instructions(Wrapper), [](const Instruction &I) {
           return isSimpleStep(I) || isSanitizerReport(I);
         });
}

/// The suspend that \p Await leads to with nothing else between its save and
/// it.
static CoroSuspendInst *findSuspend(CallBase &Await) {
  auto *Save = dyn_cast_or_null<CoroSaveInst>(Await.getPrevNode());
  if (!Save || !Save->hasOneUse() || !isa<CallInst>(Await))
    return nullptr;
  auto *Suspend = dyn_cast<CoroSuspendInst>(Save->user_back());
  Instruction *Next = Await.getNextNode();
  if (!Suspend || Next == Suspend)
    return Suspend;
  BasicBlock *Block = Suspend->getParent();
  bool Follows = Next->isTerminator() && &Block->front() == Suspend &&
                 Block->getSinglePredecessor() == Await.getParent();
  return Follows ? Suspend : nullptr;
}

static void hoist(CallBase &Await, Function &Wrapper, CoroSuspendInst &Suspend,
                  Value *Frame) {
  IRBuilder<> B(&Await);
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  // The wrapper may ask whether its own coroutine is done.
  if (Suspend.isFinal())
    B.CreateStore(Null, Frame);

  bool Transfers =
      Await.getIntrinsicID() == Intrinsic::coro_await_suspend_handle;
  Value *Handle = Await.getArgOperand(1);
  CallBase *Call =
      replaceCall(&Await, &Wrapper, {Await.getArgOperand(0), Handle});
  Suspend.getCoroSave()->moveBefore(Suspend.getIterator());
  if (Transfers) {
    B.SetInsertPoint(&Suspend);
    B.CreateIntrinsic(Intrinsic::coro_await_suspend_handle, {},
                      {Call, Handle, Null})
        ->setDoesNotThrow();
  }
  inlineCall(*Call);
}

void fermata::hoistSimpleWrappers(Function &F) {
  SmallVector<CoroBeginInst *> Begins = collect<CoroBeginInst>(F);
  if (Begins.empty() || !isEnabled(Optimization::Hoist, F))
    return;
  unsigned Hoisted = 0;
  for (CallBase *Await : collect<CoroAwaitSuspendInst>(F)) {
    auto *Wrapper = dyn_cast<Function>(Await->getArgOperand(2));
    if (!Wrapper)
      continue;
    // An exception from the target of a transfer never enters this coroutine.
    if (Wrapper->doesNotThrow()) {
      if (auto *Invoke = dyn_cast<InvokeInst>(Await))
        Await = changeToCall(Invoke);
      Await->setDoesNotThrow();
    }
    if (CoroSuspendInst *Suspend = findSuspend(*Await);
        Suspend && canHoist(*Wrapper) &&
        (Suspend->isFinal() || !readsResumeWord(*Wrapper))) {
      hoist(*Await, *Wrapper, *Suspend, Begins.front());
      ++Hoisted;
    }
  }
  if (Hoisted)
    remark(RemarkKind::Passed, "Hoisted", *Begins.front(), [&] {
      return "hoisted " + utostr(Hoisted) + " calls of await_suspend into " +
             quotedName(F);
    });
}
