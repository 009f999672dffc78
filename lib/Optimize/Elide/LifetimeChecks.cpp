#include "Optimize/Elide/LifetimeChecks.h"
#include "Support/Calls.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

/// No resume function is here, so a late resumption crashes too.
static Value *destroyedMark(IRBuilderBase &B) {
  return B.CreateIntToPtr(B.getInt64(1), B.getPtrTy());
}

void fermata::recordDestruction(const Coroutine &C) {
  for (CoroFreeInst *Free : collect<CoroFreeInst>(C.F)) {
    IRBuilder<> B(Free->getNextNode());
    B.CreateStore(destroyedMark(B), C.Begin);
  }
}

/// The points at which the owner takes the bytes of \p Frame back.
static SmallVector<Instruction *> findDeadlines(AllocaInst &Frame,
                                                bool HasEnds) {
  Function &F = *Frame.getFunction();
  SmallVector<Instruction *> Deadlines(
      map_range(Frame.users(), [](User *U) { return cast<Instruction>(U); }));
  if (!F.isPresplitCoroutine())
    return Deadlines;

  // A marker on the way out of a suspend ends nothing. That way frees no frame,
  // but it shares the conversion of the return object with a way that does.
  SmallPtrSet<BasicBlock *, 4> Exits;
  for (SwitchInst *Fork : collect<SwitchInst>(F))
    if (isa<CoroSuspendInst>(Fork->getCondition()))
      Exits.insert(Fork->getDefaultDest());
  SmallVector<BasicBlock *> Freeing;
  for (CoroFreeInst *Free : collect<CoroFreeInst>(F)) {
    Freeing.push_back(Free->getParent());
    if (!HasEnds)
      Deadlines.push_back(Free);
  }
  BlockSet Running = closure(Freeing, [](BasicBlock *BB) {
    return make_filter_range(predecessors(BB), [](BasicBlock *From) {
      return none_of(*From, IsaPred<CoroEndInst>);
    });
  });
  erase_if(Deadlines, [&](Instruction *I) {
    return !Running.contains(I->getParent()) || Exits.contains(I->getParent());
  });
  return Deadlines;
}

void fermata::insertLifetimeChecks(CallBase &Site, AllocaInst &Frame,
                                   bool HasEnds) {
  SmallVector<Instruction *> Deadlines = findDeadlines(Frame, HasEnds);
  IRBuilder<> B(&Frame);
  AllocaInst *IsStarted = B.CreateAlloca(B.getInt1Ty(), nullptr, "started");
  B.SetInsertPointPastAllocas(Site.getFunction());
  B.CreateStore(B.getFalse(), IsStarted);
  B.SetInsertPoint(afterCall(&Site));
  B.CreateStore(B.getTrue(), IsStarted);

  for (Instruction *Deadline : Deadlines) {
    B.SetInsertPoint(Deadline);
    Value *Started = B.CreateLoad(B.getInt1Ty(), IsStarted);
    B.CreateStore(B.getFalse(), IsStarted);
    B.SetInsertPoint(
        SplitBlockAndInsertIfThen(Started, Deadline, /*Unreachable=*/false));
    Value *IsAlive =
        B.CreateICmpNE(B.CreateLoad(B.getPtrTy(), &Frame), destroyedMark(B));
    insertTrapIf(IsAlive, B.GetInsertPoint());
  }
}
