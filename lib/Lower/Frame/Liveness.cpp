#include "Lower/Frame/Liveness.h"
#include "Lower/Prepare/AddressSpaces.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

bool fermata::isKeptOperand(const Use &U) {
  return !isa<CoroSaveInst, CoroFreeInst>(U.getUser()) &&
         !(isa<AnyCoroEndInst>(U.getUser()) && U.getOperandNo() == 0);
}

/// Whether resumed code reads the operand \p U of an instruction that it runs.
static bool isReadWhenResumed(const Coroutine &C, const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  if (auto *Phi = dyn_cast<PHINode>(User)) {
    BasicBlock *From = Phi->getIncomingBlock(U);
    return C.Resumed.contains(From) &&
           (From->getTerminator()->getNumSuccessors() > 2 ||
            is_contained(resumedSuccessors(From), Phi->getParent()));
  }
  if (isa<BranchInst>(User))
    return resumedSuccessors(User->getParent()).size() > 1;
  return isKeptOperand(U);
}

static void findNeededInstructions(const Coroutine &C, Liveness &Live) {
  SmallVector<Instruction *> Pending;
  auto Need = [&](Instruction *I) {
    if (I && C.Resumed.contains(I->getParent()) &&
        Live.NeededWhenResumed.insert(I).second)
      Pending.push_back(I);
  };
  for (BasicBlock *BB : C.Resumed)
    for (Instruction &I : *BB)
      if (I.isTerminator() || I.isEHPad() || I.mayHaveSideEffects())
        Need(&I);
  while (!Pending.empty())
    for (Use &U : Pending.pop_back_val()->operands())
      if (isReadWhenResumed(C, U))
        Need(dyn_cast<Instruction>(U));
}

/// Values that each entry gets without a reload.
static bool isAlwaysAvailable(const Value *V) {
  if (const auto *Local = dyn_cast<AllocaInst>(V))
    return Local->isStaticAlloca();
  return isa<AnyCoroIdInst, CoroBeginInst, AnyCoroSuspendInst,
             CoroAsyncResumeInst>(V);
}

static void findCrossingValues(const Coroutine &C, Liveness &Live) {
  SmallVector<Value *> Candidates;
  std::vector<Timeline::Events> Facts;
  auto Consider = [&](Value &V) {
    auto *Def = dyn_cast<Instruction>(&V);
    Timeline::Events Events;
    bool LeavesBlock = false;
    for (Use &U : V.uses())
      if (Live.NeededWhenResumed.contains(cast<Instruction>(U.getUser())) &&
          isReadWhenResumed(C, U)) {
        Instruction *At = pointOfUse(U);
        Events.push_back({Live.Time.before(*At), true});
        LeavesBlock |= !Def || At->getParent() != Def->getParent();
      }
    if (!LeavesBlock || isAlwaysAvailable(&V))
      return;
    if (Def)
      Events.push_back({Live.Time.during(*Def), false});
    Candidates.push_back(&V);
    Facts.push_back(std::move(Events));
  };
  for_each(C.F.args(), Consider);
  for_each(instructions(C.F), Consider);

  std::vector<Range> Ranges =
      Live.Time.spread(Facts, Timeline::Direction::Backward);
  for (auto [V, Lifetime] : zip(Candidates, Ranges))
    if (Lifetime.overlaps(Live.Reentries)) {
      Live.Values.try_emplace(V, std::move(Lifetime));
      if (auto *Def = dyn_cast<Instruction>(V))
        Live.Definitions.push_back(Live.Time.after(*Def));
    }
  Live.Definitions.push_back(Live.Time.after(*C.Begin));
}

/// A value that is spilled between await_suspend and its suspend, or null.
static Instruction *findLateSpill(const Suspend &S, const Liveness &Live) {
  BlockSet Publishing = publishingBlocks(*cast<CoroSuspendInst>(S.Call));
  Instruction *Spilled = nullptr;
  auto Visit = [&](Instruction &I) {
    if (&I == S.Call || &I == S.Save || !Publishing.contains(I.getParent()))
      return false;
    if (Live.Values.contains(&I))
      Spilled = &I;
    return true;
  };
  for (BasicBlock *BB : Publishing)
    for (Instruction &I : *BB)
      if (hasMark(I, Mark::AwaitSuspend) && Visit(I))
        forEachLater(I, Visit);
  return Spilled;
}

static Error checkStorable(const Coroutine &C, const Liveness &Live) {
  for (const Suspend &S : C.Suspends)
    if (Instruction *Spilled = S.Save ? findLateSpill(S, Live) : nullptr)
      return refuse(*Spilled,
                    "a value that is live across a suspend is defined after "
                    "await_suspend, where the frame may be gone");
  for (Value *V : make_first_range(Live.Values)) {
    const Instruction &At =
        isa<Instruction>(V) ? *cast<Instruction>(V) : *C.Begin;
    if (V->getType()->isTokenTy())
      return refuse(At, "a token is live across a suspend");
    if (!V->getType()->isSized() || V->getType()->isScalableTy())
      return refuse(At, "a value of no fixed size is live across a suspend");
    if (intrinsicOf(V) == Intrinsic::stacksave || isa<AllocaInst>(V))
      return refuse(At, "a dynamic part of the stack is live across a suspend");
    if (intrinsicOf(V) == Intrinsic::swift_async_context_addr)
      return refuse(At, "the result of llvm.swift.async.context.addr is live "
                        "across a suspend");
  }
  for (AllocaInst *Local : make_first_range(Live.Objects)) {
    if (Local->getAllocatedType()->isScalableTy())
      return refuse(*Local,
                    "a local of no fixed size is live across a suspend");
    if (!hasOnlyGenericUses(*Local))
      return refuse(*Local, "a local that is live across a suspend is needed "
                            "in the address space of the stack");
  }
  return Error::success();
}

Expected<Liveness> fermata::analyzeLiveness(const Coroutine &C) {
  Liveness Live{Timeline(C.F)};
  std::vector<Segment> Reentries;
  for (const Suspend &S : C.Suspends)
    for (BasicBlock *BB : S.reentries()) {
      Point At = Live.Time.before(BB->front());
      Reentries.push_back({At, At + 1});
    }
  Live.Reentries = Range::unite(std::move(Reentries));

  findNeededInstructions(C, Live);
  findCrossingValues(C, Live);
  findFrameObjects(C, Live);
  sort(Live.Definitions);
  if (Error Failure = checkStorable(C, Live))
    return Failure;
  return Live;
}

void Liveness::print(const Coroutine &C, raw_ostream &OS) const {
  for (auto [N, S] : enumerate(C.Suspends)) {
    OS << "suspend " << N << (S.IsFinal ? " (final):" : ":");
    auto PrintIfLive = [&](const Value *V, const Range &Points) {
      if (Points.contains(Time.during(*S.Call)))
        V->printAsOperand(OS << ' ', /*PrintType=*/false);
    };
    for (const auto &[Local, Found] : Objects)
      PrintIfLive(Local, Found.Live);
    for (const auto &[V, Points] : Values)
      PrintIfLive(V, Points);
    OS << '\n';
  }
}
