#include "Optimize/Elide/GuardedCalls.h"
#include "Optimize/Elide/FinishedChildren.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace fermata;

/// In blocks: how far from a call the start of a child is looked for.
static constexpr unsigned MaxSearch = 500;

bool fermata::isGuardable(const CallBase &Call, HeaderWord Word) {
  return matchHeaderCall(Call) == Word && !Call.isMustTailCall() &&
         !Call.hasOperandBundles() && !hasMark(Call, Mark::Guarded) &&
         !placedCoroutine(Call.getArgOperand(0));
}

/// Whether on every path to \p At the last lifetime marker of \p Frame starts
/// it.
static bool isReservedAt(AllocaInst &Frame, Instruction &At) {
  SmallVector<Instruction *> Work{&At};
  SmallPtrSet<BasicBlock *, 16> Seen;
  while (!Work.empty()) {
    Instruction *I = Work.pop_back_val();
    BasicBlock *BB = I->getParent();
    while (I && !(isa<LifetimeIntrinsic>(I) && markedPointer(*I) == &Frame))
      I = I->getPrevNode();
    if (I ? intrinsicOf(I) == Intrinsic::lifetime_end
          : BB->isEntryBlock() || Seen.size() > MaxSearch)
      return false;
    if (!I)
      for (BasicBlock *Before : predecessors(BB))
        if (Seen.insert(Before).second)
          Work.push_back(Before->getTerminator());
  }
  return true;
}

bool fermata::guardCalls(Function &F, ArrayRef<GuessedCall> Guesses,
                         const Summaries &Coroutines) {
  if (!isEnabled(Optimization::Direct, F) || F.hasOptSize())
    return false;
  bool Changed = false;
  for (auto [Call, Frame] : Guesses) {
    Function *Ramp = placedCoroutine(Frame);
    const Summary *Child = Coroutines.find(Ramp);
    bool Resumes = matchHeaderCall(*Call) == HeaderWord::Resume;
    Value *Handle = Call->getArgOperand(0);
    if (!Child || !Child->Entries.Resume ||
        Handle->getType() != Frame->getType() || !isReservedAt(*Frame, *Call))
      continue;
    const SwitchEntries &Entries = Child->Entries;
    CallBase &Direct =
        copyCallIf(IRBuilder<>(Call).CreateICmpEQ(Handle, Frame), *Call,
                   MDBuilder(F.getContext()).createLikelyBranchWeights());
    Direct.setCalledFunction(Resumes ? Entries.Resume : Entries.Destroy);
    Direct.setArgOperand(0, Frame);
    if (!Resumes && Entries.Finish)
      markPlacedDestroy(Direct, *Ramp);
    setMark(*Call, Mark::Guarded);
    remark(RemarkKind::Passed, "Guarded", Direct, [&] {
      return (Resumes ? "resumes " : "destroys ") + quotedName(*Ramp) +
             " directly, if the handle is its own";
    });
    Changed = true;
  }
  return Changed;
}

/// The placed frame whose lifetime ends as soon as \p Call has returned.
static AllocaInst *frameEndedBy(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  Instruction *Next = Invoke ? &*Invoke->getNormalDest()->getFirstNonPHIIt()
                             : Call.getNextNode();
  for (; intrinsicOf(Next) == Intrinsic::lifetime_end;
       Next = Next->getNextNode())
    if (placedCoroutine(markedPointer(*Next)))
      return cast<AllocaInst>(markedPointer(*Next));
  return nullptr;
}

/// Where control goes from \p BB if nothing throws, or destroys the coroutine.
static SmallVector<BasicBlock *, 4> hotSuccessors(BasicBlock *BB) {
  auto *Fork = dyn_cast<SwitchInst>(BB->getTerminator());
  if (Fork && isa<CoroSuspendInst>(Fork->getCondition()))
    return {successorOn(*Fork, *IRBuilder<>(Fork).getInt8(0))};
  SmallVector<BasicBlock *, 4> Next(successors(BB));
  erase_if(Next, std::mem_fn(&BasicBlock::isEHPad));
  return Next;
}

bool fermata::guardDestroyCalls(Function &F, const Summaries &Coroutines) {
  SmallVector<GuessedCall> Guesses;
  for (BasicBlock *BB : closure(&F.getEntryBlock(), hotSuccessors))
    for (Instruction &I : *BB)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && isGuardable(*Call, HeaderWord::Destroy))
        if (AllocaInst *Frame = frameEndedBy(*Call))
          Guesses.push_back({Call, Frame});
  return guardCalls(F, Guesses, Coroutines);
}
