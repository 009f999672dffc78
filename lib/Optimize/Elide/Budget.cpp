#include "Optimize/Elide/Budget.h"
#include "Optimize/Elide/CostModel.h"
#include "Optimize/Elide/Frequencies.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// The idle bytes that are worth holding through a wait to save one allocation.
static constexpr double BytesPerAllocation = 192;
/// The worth of a child that should be placed whenever the limits allow.
static constexpr double Always = 1e9;
static constexpr double ColdFrequency = 1.0 / 16;
/// A frame of at most this size is a few scalars, which fusion usually turns
/// into registers. It counts a quarter against the stack.
static constexpr uint64_t ScalarFrameSize = 64;
static constexpr unsigned MaxCallers = 32;

std::optional<SmallVector<const Function *>>
fermata::findCallersUpToMain(const Function &F) {
  // A cycle is visited repeatedly, and so exceeds MaxCallers.
  SmallVector<const Function *> Worklist{&F}, Visited;
  while (!Worklist.empty()) {
    const Function &Callee = *Visited.emplace_back(Worklist.pop_back_val());
    // [basic.start.main] forbids a call of main.
    bool IsMain = Callee.getName() == "main" && Callee.hasExternalLinkage();
    if (Visited.size() > MaxCallers || Callee.isPresplitCoroutine() ||
        (!IsMain && !Callee.hasLocalLinkage()))
      return std::nullopt;
    for (const Use &U : Callee.uses()) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      if (!Call || !Call->isCallee(&U))
        return std::nullopt;
      if (!is_contained(Worklist, Call->getFunction()))
        Worklist.push_back(Call->getFunction());
    }
  }
  return Visited;
}

bool fermata::canAffordToInline(CallBase &Call) {
  Function &Callee = *Call.getCalledFunction();
  if (Callee.isDeclaration())
    return false;
  uint64_t Bytes = 0;
  for (Instruction &I : Callee.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I))
      if (std::optional<TypeSize> Size =
              Local->getAllocationSize(I.getDataLayout()))
        Bytes += Size->getKnownMinValue();
  return (Bytes <= getBudgets().Reentrant ||
          findCallersUpToMain(*Call.getFunction())) &&
         isSafeToInline(Call);
}

static void budgetStack(Function &Owner, ArrayRef<Candidate *> Children) {
  Budgets Allowed = getBudgets();
  bool IsTight =
      Allowed.Reentrant < Allowed.Total && !findCallersUpToMain(Owner);
  DenseMap<const BasicBlock *, uint64_t> Taken;
  for (Candidate *C : Children) {
    uint64_t Size = C->Callee->Entries.Size, Before = 0;
    uint64_t Charged = IsTight && Size <= ScalarFrameSize ? Size / 4 : Size;
    for (BasicBlock *BB : C->Life.LiveBlocks)
      Before = std::max(Before, Taken.lookup(BB));
    if (uint64_t Limit = IsTight ? Allowed.Reentrant : Allowed.Total;
        Before + Charged > Limit) {
      C->Refusal = {IsTight ? HeapReason::OverReentrant : HeapReason::OverTotal,
                    0, Before + Size, Limit};
      continue;
    }
    for (BasicBlock *BB : C->Life.LiveBlocks)
      Taken[BB] += Charged;
  }
}

/// Whether the body can get to a final suspend without running \p Site, or an
/// exception.
static bool canBeSkipped(CallBase &Site) {
  bool Finishes = false;
  closure(&Site.getFunction()->getEntryBlock(),
          [&](BasicBlock *BB) -> SmallVector<BasicBlock *> {
            if (BB == Site.getParent() || BB->isEHPad())
              return {};
            auto *Fork = dyn_cast<SwitchInst>(BB->getTerminator());
            Finishes |= any_of(*BB, [](Instruction &I) {
              return isa<CoroFreeInst>(I) ||
                     (isa<CoroSuspendInst>(I) &&
                      cast<CoroSuspendInst>(I).isFinal());
            });
            if (Fork && isa<CoroSuspendInst>(Fork->getCondition()))
              return {successorOn(*Fork, *IRBuilder<>(Fork).getInt8(0))};
            return SmallVector<BasicBlock *>(successors(BB));
          });
  return Finishes;
}

/// The suspends at which \p C surely exists. Without a proof, only its own
/// await is known.
static SmallVector<CoroSuspendInst *>
findSureSuspends(const Candidate &C, const DominatorTree &Tree) {
  SmallVector<CoroSuspendInst *> Found;
  if (C.IsProved)
    Found = to_vector(C.Life.Suspends);
  else
    forEachLater(*C.Site, [&](Instruction &I) {
      if (auto *Suspend = dyn_cast<CoroSuspendInst>(&I))
        Found.push_back(Suspend);
      return !isa<CoroSuspendInst>(I) && !I.isEHPad();
    });
  erase_if(Found, [&](CoroSuspendInst *Suspend) {
    return !Tree.dominates(C.Site, Suspend);
  });
  return Found;
}

static ChildBytes budgetFrame(Function &Owner, const DominatorTree &Tree,
                              SmallVector<Candidate *> Children) {
  Budgets Allowed = getBudgets();
  Frequencies Frequency(Owner, Tree);
  auto IsAskedFor = [](Candidate *C) {
    return C->Site->hasFnAttr(Attribute::CoroElideSafe);
  };
  auto IsCold = [&](Candidate *C) {
    return !IsAskedFor(C) && Frequency.of(*C->Site) < ColdFrequency;
  };
  erase_if(Children, [&](Candidate *C) {
    if (uint64_t Size = C->Callee->Entries.Size;
        IsCold(C) && Size > Allowed.Cold)
      C->Refusal = {HeapReason::OverCold, 0, Size, Allowed.Cold};
    return C->Refusal.has_value();
  });

  CostModel Model;
  Model.MaxSize = Allowed.Total;
  Model.MaxIdle = any_of(Children, IsCold)
                      ? std::max(Allowed.Idle, Allowed.Cold)
                      : Allowed.Idle;
  if (!usesGlobalAllocator(Owner) && Allowed.Pooled < Allowed.Total &&
      !all_of(Children, IsAskedFor)) {
    Model.MaxSize = Allowed.Pooled;
    Model.OverSize = HeapReason::OverPooled;
  }
  DenseMap<const CoroSuspendInst *, unsigned> Numbers;
  size_t BodyWaits = 0;
  for (CoroSuspendInst *Suspend : collect<CoroSuspendInst>(Owner)) {
    Numbers[Suspend] = Model.Waits.size();
    Model.Waits.push_back(
        {Frequency.of(*Suspend),
         !Suspend->isFinal() && !hasMark(*Suspend, Mark::Initial)});
    BodyWaits += Model.Waits.back().IsInBody;
  }
  for (Candidate *C : Children) {
    CostModel::Child &New = Model.Children.emplace_back();
    New.Size = C->Callee->Entries.Size;
    New.Idle = C->Callee->IdleBytes;
    New.Worth = IsAskedFor(C) || Allowed.IsIdleExplicit
                    ? Always
                    : BytesPerAllocation * Frequency.of(*C->Site);
    for (CoroSuspendInst *Suspend : findSureSuspends(*C, Tree))
      New.MustExist.push_back(Numbers.at(Suspend));
    // A child that is started is awaited, whatever await_ready seems to say.
    if (!New.MustExist.empty()) {
      double &First = Model.Waits[New.MustExist.front()].Frequency;
      First = std::max(First, Frequency.of(*C->Site));
    }
    // Nothing ends the lifetime of a child that has no proof.
    if (C->IsProved)
      for (CoroSuspendInst *Suspend : C->Life.Suspends)
        New.MayExist.push_back(Numbers.at(Suspend));
    else
      append_range(New.MayExist, seq<unsigned>(Model.Waits.size()));
    New.AlwaysRuns =
        New.MustExist.size() >= BodyWaits && !canBeSkipped(*C->Site);
  }

  CostModel::Choice Choice = Model.choose();
  for (auto [C, Refusal] : zip(Children, Choice.Refusals))
    C->Refusal = Refusal;
  return {Choice.Size, Choice.Idle};
}

ChildBytes fermata::applyBudgets(Function &Owner, const DominatorTree &Tree,
                                 MutableArrayRef<Candidate> Children) {
  SmallVector<Candidate *> InFrame, OnStack;
  for (Candidate &C : Children)
    (C.liesInFrame() ? InFrame : OnStack).push_back(&C);
  if (!OnStack.empty())
    budgetStack(Owner, OnStack);
  return InFrame.empty() ? ChildBytes()
                         : budgetFrame(Owner, Tree, std::move(InFrame));
}
