#include "Model/Coroutine.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace fermata;

SmallVector<BasicBlock *, 2> Suspend::reentries() const {
  SmallVector<BasicBlock *, 2> Blocks;
  for (BasicBlock *BB : {Resume, Destroy})
    if (BB)
      Blocks.push_back(BB);
  return Blocks;
}

AnyCoroEndInst *fermata::endOf(BasicBlock *BB) {
  return dyn_cast_or_null<AnyCoroEndInst>(BB->getTerminator()->getPrevNode());
}

static AnyCoroSuspendInst *suspendOf(BasicBlock *BB) {
  return dyn_cast_or_null<AnyCoroSuspendInst>(
      BB->getTerminator()->getPrevNode());
}

/// The value of \p Condition, where coro.is_in_ramp alone decides it. LLVM
/// merges a test of it with the program's own tests.
// NOLINTNEXTLINE(misc-no-recursion): Depth bounds it.
static std::optional<bool> evaluate(Value *Condition, bool InRamp,
                                    unsigned Depth = 0) {
  using namespace PatternMatch;
  if (isa<IsInRampInst>(Condition))
    return InRamp;
  if (Depth == MaxAnalysisRecursionDepth)
    return std::nullopt;
  Value *A, *B;
  if (match(Condition, m_Not(m_Value(A))) ||
      match(Condition, m_Freeze(m_Value(A)))) {
    std::optional<bool> Inner = evaluate(A, InRamp, Depth + 1);
    return Inner && !isa<FreezeInst>(Condition) ? !*Inner : Inner;
  }
  bool IsOr = match(Condition, m_LogicalOr(m_Value(A), m_Value(B)));
  if (!IsOr && !match(Condition, m_LogicalAnd(m_Value(A), m_Value(B))))
    return std::nullopt;
  if (evaluate(A, InRamp, Depth + 1) == IsOr ||
      evaluate(B, InRamp, Depth + 1) == IsOr)
    return IsOr;
  return std::nullopt;
}

static SmallVector<BasicBlock *, 4> feasibleSuccessors(BasicBlock *BB,
                                                       bool InRamp) {
  auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
  if (Branch && Branch->isConditional())
    if (std::optional<bool> Taken = evaluate(Branch->getCondition(), InRamp))
      return {Branch->getSuccessor(*Taken ? 0 : 1)};
  return SmallVector<BasicBlock *, 4>(successors(BB));
}

SmallVector<BasicBlock *, 4> fermata::resumedSuccessors(BasicBlock *BB) {
  // An unwinding end inside a funclet leaves the function too.
  AnyCoroEndInst *End = endOf(BB);
  if (End && (End->isFallthrough() || End->hasOperandBundles()))
    return {};
  return feasibleSuccessors(BB, /*InRamp=*/false);
}

SmallVector<BasicBlock *, 4> fermata::successorsInEntry(BasicBlock *BB) {
  if (transferOf(BB))
    return {};
  if (isa_and_nonnull<CoroSuspendInst>(suspendOf(BB)))
    return {BB->getTerminator()->getSuccessor(0)};
  return resumedSuccessors(BB);
}

CallInst *fermata::transferOf(BasicBlock *BB) {
  auto *Call = dyn_cast_or_null<CallInst>(BB->getTerminator()->getPrevNode());
  return Call && hasMark(*Call, Mark::Transfer) ? Call : nullptr;
}

BlockSet fermata::publishingBlocks(CoroSuspendInst &Suspend) {
  BasicBlock *First = Suspend.getCoroSave()->getParent();
  return closure(Suspend.getParent(), [&](BasicBlock *BB) {
    return BB == First ? SmallVector<BasicBlock *>()
                       : SmallVector<BasicBlock *>(predecessors(BB));
  });
}

SmallVector<CallBase *> fermata::publishingCalls(Function &F) {
  SmallVector<CallBase *> Calls;
  for (CoroSuspendInst *Suspend : collect<CoroSuspendInst>(F)) {
    CoroSaveInst *Save = Suspend->getCoroSave();
    if (!Save)
      continue;
    for (BasicBlock *BB : publishingBlocks(*Suspend))
      for (Instruction &I : make_range(
               BB == Save->getParent() ? Save->getIterator() : BB->begin(),
               BB == Suspend->getParent() ? Suspend->getIterator() : BB->end()))
        if (auto *Call = dyn_cast<CallBase>(&I))
          Calls.push_back(Call);
  }
  return Calls;
}

static Abi abiOf(const AnyCoroIdInst *Id) {
  if (isa<CoroIdInst>(Id))
    return Abi::Switch;
  if (isa<CoroIdAsyncInst>(Id))
    return Abi::Async;
  return isa<CoroIdRetconInst>(Id) ? Abi::Retcon : Abi::RetconOnce;
}

static Suspend describe(AnyCoroSuspendInst *Call) {
  Instruction *Fork = Call->getNextNode();
  auto *Switched = dyn_cast<CoroSuspendInst>(Call);
  if (!Switched)
    return {Call, Fork->getSuccessor(0),
            Call->use_empty() ? nullptr : Call->user_back()};
  auto IfUsed = [&](unsigned N) {
    BasicBlock *Edge = Fork->getSuccessor(N);
    return isa<UnreachableInst>(Edge->front()) ? nullptr : Edge;
  };
  return {Call,
          IfUsed(1),
          nullptr,
          Switched->getCoroSave(),
          IfUsed(2),
          Fork->getSuccessor(0),
          Switched->isFinal()};
}

static void findBlocks(Coroutine &C) {
  C.Ramp = closure(&C.F.getEntryBlock(), [](BasicBlock *BB) {
    AnyCoroSuspendInst *Call = suspendOf(BB);
    if (!Call)
      return feasibleSuccessors(BB, /*InRamp=*/true);
    BasicBlock *Exit = describe(Call).Exit;
    return Exit ? SmallVector<BasicBlock *, 4>{Exit}
                : SmallVector<BasicBlock *, 4>();
  });
  SmallVector<BasicBlock *> Reentries;
  for (BasicBlock *BB : C.Ramp)
    if (AnyCoroSuspendInst *Call = suspendOf(BB))
      append_range(Reentries, describe(Call).reentries());
  C.Resumed = closure(Reentries, resumedSuccessors);
}

static void findBlocksWithoutFrame(Coroutine &C) {
  SmallVector<BasicBlock *> Gone;
  for (Suspend &S : C.Suspends) {
    BlockSet Publishing = publishingBlocks(*cast<CoroSuspendInst>(S.Call));
    insertAll(C.FrameUnavailable, Publishing);
    for (BasicBlock *BB : drop_begin(Publishing))
      S.MayDecline |= any_of(successors(BB), [&](BasicBlock *Next) {
        return !Publishing.contains(Next);
      });
    Gone.push_back(S.Exit);
  }
  for (CoroFreeInst *Free : collect<CoroFreeInst>(C.F))
    Gone.push_back(Free->getParent());
  insertAll(C.FrameUnavailable, closure(Gone, resumedSuccessors));
}

/// In the retcon ABIs it is coro.end that frees the frame, and code goes on
/// after one that unwinds.
static void findBlocksAfterUnwindingEnds(Coroutine &C) {
  SmallVector<BasicBlock *> Gone;
  for (BasicBlock *BB : C.Resumed)
    if (endOf(BB) && endOf(BB)->isUnwind())
      Gone.push_back(BB);
  insertAll(C.FrameUnavailable, closure(Gone, resumedSuccessors));
}

Coroutine fermata::recognize(Function &F) {
  CoroBeginInst *Begin = collect<CoroBeginInst>(F).front();
  Coroutine C{F, abiOf(Begin->getId()), Begin->getId(), Begin};
  findBlocks(C);
  for (BasicBlock &BB : F)
    if (AnyCoroSuspendInst *Call = suspendOf(&BB))
      if (C.Ramp.contains(&BB) || C.Resumed.contains(&BB))
        C.Suspends.push_back(describe(Call));
  if (C.Kind == Abi::Switch)
    findBlocksWithoutFrame(C);
  else
    findBlocksAfterUnwindingEnds(C);
  return C;
}

BlockSet fermata::blocksAfterFree(Function &F) {
  SmallVector<BasicBlock *> Frees;
  for (CoroFreeInst *Free : collect<CoroFreeInst>(F))
    Frees.push_back(Free->getParent());
  return reachableFrom(Frees);
}

std::optional<unsigned> fermata::findFinalState(const Coroutine &C) {
  for (auto [N, S] : enumerate(C.Suspends))
    if (S.IsFinal && S.Destroy && !hasMark(*S.Call, Mark::Failed))
      return N;
  return std::nullopt;
}

PromiseLayout fermata::getPromiseLayout(const Function &F) {
  return {markNumber(F, Mark::PromiseSize).value_or(0),
          Align(markNumber(F, Mark::PromiseAlign).value_or(1))};
}

bool fermata::usesGlobalAllocator(const Function &F) {
  return hasMark(F, Mark::GlobalAllocator);
}
