// An abstract interpreter, after regalloc2's checker. It runs the events of the
// coroutine forwards to a fixed point. The state is a few facts about each
// value and object, each true if it is true on some path (see
// Simulation::State), so paths join by union. A plan is wrong if
//
//  - an item is read after its bytes were given to another,
//  - an item outside the frame is needed after a suspend,
//  - bytes are written while unknown code may be using another item in them,
//  - the frame is accessed between await_suspend and its suspend, or
//  - on the way out of a suspend, bytes of the frame get a new item.

#include "Lower/Check/Checker.h"
#include "Lower/Check/Events.h"
#include "Model/Header.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace fermata;

static Error reject(const Instruction &At, const Twine &Why) {
  return refuse(At,
                "its frame plan is wrong, which is a bug in Fermata: " + Why);
}

static std::string describe(const Value &V) {
  std::string Text;
  raw_string_ostream OS(Text);
  V.printAsOperand(OS, /*PrintType=*/false);
  return Text;
}

static std::string describe(const Field &F) {
  return (F.Holds ? describe(*F.Holds) : "the " + F.name()) + " at [" +
         utostr(F.Offset) + ", " + utostr(F.Offset + F.Size) + ")";
}

static bool overlap(const Field &A, const Field &B) {
  return &A != &B && std::max(A.Offset, B.Offset) <
                         std::min(A.Offset + A.Size, B.Offset + B.Size);
}

/// The least size and alignment that will do for \p F.
static std::pair<uint64_t, Align> needsOf(const Coroutine &C, const Field &F) {
  const DataLayout &DL = C.F.getDataLayout();
  Align Word = DL.getPointerABIAlignment(0);
  switch (F.Is) {
  case Field::Header:
    return {headerSize(DL), Word};
  case Field::Promise:
    return {getPromiseLayout(C.F).Size, getPromiseLayout(C.F).Alignment};
  case Field::State:
    return {divideCeil(Log2_64_Ceil(std::max<size_t>(C.Suspends.size(), 2)),
                       CHAR_BIT),
            Align(bit_ceil(F.Size))};
  case Field::OnHeap:
    return {1, Align(1)};
  case Field::Allocation:
  case Field::Spare:
    return {DL.getPointerSize(), Word};
  case Field::Object: {
    const auto *Local = cast<AllocaInst>(F.Holds);
    return {Local->getAllocationSize(DL).value_or(TypeSize::getFixed(-1)),
            Local->getAlign()};
  }
  case Field::Spill:
    // Its store and reloads claim no more than the field does.
    return {DL.getTypeStoreSize(F.Holds->getType()), F.Alignment};
  }
  llvm_unreachable("unknown role");
}

/// What is wrong with the place of \p F wherever the coroutine stands, or null.
static const char *findFault(const Coroutine &C, const FramePlan &Plan,
                             const Field &F, const DominatorTree &Tree,
                             const BlockSet &Freed) {
  auto [Size, Alignment] = needsOf(C, F);
  if (F.Size < Size)
    return "is too small";
  if (F.Offset > Plan.Size || F.Size > Plan.Size - F.Offset)
    return "lies outside the frame";
  if (!isAligned(Alignment, F.Offset) || Plan.Alignment < Alignment)
    return "is misaligned";
  if ((F.Is == Field::Header && F.Offset) ||
      (F.Is == Field::Promise &&
       F.Offset != promiseOffset(Alignment, C.F.getDataLayout())))
    return "is not where the ABI puts it";
  if (!F.Holds &&
      any_of(Plan.Fields, [&](const Field &G) { return overlap(F, G); }))
    return "shares its bytes";
  if (F.Holds && Plan.find(F.Holds) != &F)
    return "is not the field that its uses find";
  if (F.Is != Field::Object)
    return nullptr;
  if (isTiedToStack(*cast<AllocaInst>(F.Holds)))
    return "must stay on the stack";
  auto IsLate = [&](const User *U) {
    const auto *I = cast<Instruction>(U);
    return !isa<LifetimeIntrinsic, PHINode, ReturnInst>(I) &&
           hasMember(Freed, I->getParent());
  };
  if (any_of(F.Holds->users(), IsLate))
    return "is used after the frame is freed";
  auto IsEarly = [&](const Use &U) {
    return !isa<LifetimeIntrinsic>(U.getUser()) && !Tree.dominates(C.Begin, U);
  };
  return any_of(F.Holds->uses(), IsEarly) ? "is used before the frame exists"
                                          : nullptr;
}

/// A use of the address of \p Old that matters after \p Old has been copied
/// into the frame, or null.
static const Instruction *
findStaleUse(const Coroutine &C, const FramePlan &Plan, const AllocaInst &Old) {
  BlockSet Begun = reachableFrom(C.Begin->getParent()->getSingleSuccessor());
  SmallSetVector<const Value *, 8> Derived;
  Derived.insert(&Old);
  for (size_t Index = 0; Index != Derived.size(); ++Index)
    for (const Use &U : Derived[Index]->uses()) {
      const auto *User = cast<Instruction>(U.getUser());
      if (const auto *Copy = dyn_cast<MemCpyInst>(User);
          Copy && Copy->getRawSource() == &Old &&
          Copy->getParent() == Begun.front() && Plan.find(Copy->getRawDest()))
        continue;
      if (Begun.contains(pointOfUse(U)->getParent()))
        return User;
      const auto *Call = dyn_cast<CallBase>(User);
      if (!User->mayReadOrWriteMemory()) {
        if (!isa<ICmpInst>(User) || !U->getType()->isPointerTy())
          Derived.insert(User);
      } else if (Call ? !Call->isDataOperand(&U) ||
                            !Call->doesNotCapture(Call->getDataOperandNo(&U))
                      : U.getOperandNo() != (isa<StoreInst>(User) ? 1 : 0)) {
        return User;
      }
    }
  return nullptr;
}

static Error checkLayout(const Coroutine &C, const FramePlan &Plan) {
  if (C.Kind == Abi::Switch &&
      (!Plan.find(Field::Header) || !Plan.find(Field::State) ||
       (getPromiseLayout(C.F).Size && !Plan.find(Field::Promise))))
    return reject(*C.Begin, "a field that the ABI needs is missing");
  DominatorTree Tree(C.F);
  BlockSet Freed = blocksAfterFree(C.F);
  for (const Field &F : Plan.Fields)
    if (const char *Fault = findFault(C, Plan, F, Tree, Freed))
      return reject(*C.Begin, describe(F) + " " + Fault);
  for (const AllocaInst *Local : collect<AllocaInst>(C.F))
    if (const Instruction *Stale = hasMark(*Local, Mark::Relocated)
                                       ? findStaleUse(C, Plan, *Local)
                                       : nullptr)
      return reject(*Stale, "the address that " + describe(*Local) +
                                " has before llvm.coro.begin is used after it");
  // A call may depend on the thread, and a freeze may choose anew.
  for (const Instruction *I : Plan.Recomputed)
    if (I->mayReadOrWriteMemory() || I->isEHPad() ||
        isa<CallBase, PHINode, AllocaInst, FreezeInst>(I))
      return reject(*I, describe(*I) + " may differ when it is recomputed");
  return Error::success();
}

namespace {
/// Follows up to 64 consecutive items at once, a bit each, so that its memory
/// does not grow with the product of items and blocks.
class Simulation {
public:
  using Mask = uint64_t;
  static constexpr size_t Width = 64;

  Simulation(const Paths &Graph, const EventTable &Events, size_t First);
  Error run() const;

private:
  /// Each bit says that something is true on at least one path.
  struct State {
    Mask Holds = 0;       ///< It has been given data.
    Mask Crossed = 0;     ///< Since then, the coroutine has been suspended.
    Mask Overwritten = 0; ///< Since then, its bytes have got other data.
    Mask Exposed = 0;     ///< Unknown code may access it.
    Mask Published = 0;   ///< Unknown code may know it in later lifetimes too.
    Mask Unclaimed = 0; ///< It held nothing at the suspend that was just left.
    Mask Released = 0;  ///< Its frame has been passed to await_suspend.

    bool operator==(const State &) const = default;
    State operator|(const State &O) const {
      return {Holds | O.Holds,
              Crossed | O.Crossed,
              Overwritten | O.Overwritten,
              Exposed | O.Exposed,
              Published | O.Published,
              Unclaimed | O.Unclaimed,
              Released | O.Released};
    }
    void forget(Mask Items) {
      Holds &= ~Items;
      Crossed &= ~Items;
      Overwritten &= ~Items;
    }
  };

  /// Returns the items that \p Step proves to be misplaced.
  Mask apply(const EventTable::Step &Step, State &Now) const;
  Error explain(const EventTable::Step &Step,
                const EventTable::Item &Misplaced) const;

  const Paths &Graph;
  const EventTable &Events;
  size_t First;
  Mask LostAtSuspend = 0, InFrame = 0;
  /// For every item of the script, those followed here that share its bytes.
  std::vector<Mask> Neighbours;
};
} // namespace

Simulation::Simulation(const Paths &Graph, const EventTable &Events,
                       size_t First)
    : Graph(Graph), Events(Events), First(First),
      Neighbours(Events.Items.size()) {
  for (auto [Bit, Item] :
       enumerate(ArrayRef(Events.Items).drop_front(First).take_front(Width))) {
    if (!Item.Survives)
      LostAtSuspend |= Mask{1} << Bit;
    InFrame |= Mask{Item.Slot != nullptr} << Bit;
    if (Item.Slot)
      for (auto [Other, Theirs] : zip(Events.Items, Neighbours))
        if (Other.Slot && overlap(*Item.Slot, *Other.Slot))
          Theirs |= Mask{1} << Bit;
  }
}

Simulation::Mask Simulation::apply(const EventTable::Step &Step,
                                   State &Now) const {
  Mask Own = Step.Item - First < Width ? Mask{1} << (Step.Item - First) : 0;
  switch (Step.Does) {
  case EventTable::Define:
    Now.forget(Own);
    Now.Holds |= Own;
    return 0;
  case EventTable::Skip:
    Now.Holds |= Own;
    Now.Overwritten |= Own;
    return 0;
  case EventTable::Read:
    return Own & Now.Crossed & (Now.Overwritten | LostAtSuspend);
  case EventTable::Write:
    Now.Overwritten |= Now.Holds & Neighbours[Step.Item];
    return (Now.Exposed & Neighbours[Step.Item]) |
           (Own & (Now.Unclaimed | Now.Released));
  case EventTable::Start:
    Now.forget(Own);
    Now.Exposed |= Own & Now.Published;
    return 0;
  case EventTable::Access:
    Now.Holds |= Own;
    return Own & (Now.Overwritten | (Now.Crossed & LostAtSuspend));
  case EventTable::Publish:
    Now.Published |= Own;
    [[fallthrough]];
  case EventTable::Expose:
    Now.Exposed |= Own;
    return 0;
  case EventTable::End:
    Now.forget(Own);
    Now.Exposed &= ~Own;
    return 0;
  case EventTable::Reenter:
    Now.Crossed |= Now.Holds;
    Now.Unclaimed = Now.Released = 0;
    return Now.Exposed & LostAtSuspend;
  case EventTable::Release:
    Now.Released = InFrame;
    return 0;
  case EventTable::Decline:
    Now.Released = 0;
    return 0;
  case EventTable::Exit:
    Now.Released = 0;
    Now.Unclaimed = InFrame & ~Now.Holds;
    return 0;
  case EventTable::Catch:
    // An exception in the ramp makes the front end take the frame back.
    Now.Unclaimed = Now.Released = 0;
    return 0;
  case EventTable::Unwind:
    Now.Exposed = 0;
    return 0;
  }
  llvm_unreachable("unknown action");
}

Error Simulation::explain(const EventTable::Step &Step,
                          const EventTable::Item &Misplaced) const {
  if (Step.Does == EventTable::Write && &Events.Items[Step.Item] == &Misplaced)
    return reject(*Step.At, describe(*Misplaced.Slot) +
                                " is written on the exit path of a suspend");
  if (Step.Does == EventTable::Write)
    return reject(*Step.At, describe(*Events.Items[Step.Item].Slot) +
                                " is written while " +
                                describe(*Misplaced.Slot) + " has escaped");
  if (Misplaced.Survives)
    return reject(*Step.At, describe(*Misplaced.Slot) +
                                " does not hold its data when it is needed");
  return reject(*Step.At, describe(*Misplaced.Is) + " crosses a suspend, but " +
                              (Misplaced.Slot ? "points into the stack"
                                              : "is not in the frame"));
}

Error Simulation::run() const {
  std::vector<State> Before(Graph.Nodes.size());
  BitVector Stale(Graph.Nodes.size(), true);
  while (Stale.any())
    for (unsigned N : Stale.set_bits()) {
      Stale.reset(N);
      State Now = Before[N];
      for (const EventTable::Step &Step : Events.Steps[N])
        if (Mask Faults = apply(Step, Now))
          return explain(Step, Events.Items[First + countr_zero(Faults)]);
      for (unsigned Next : Graph.Nodes[N].Next)
        if (State Joined = Before[Next] | Now; Joined != Before[Next]) {
          Before[Next] = Joined;
          Stale.set(Next);
        }
    }
  return Error::success();
}

Error fermata::checkPlan(const Coroutine &C, const FramePlan &Plan) {
  if (Error Failure = checkLayout(C, Plan))
    return Failure;
  Paths Graph = findPaths(C);
  EventTable Events = collectEvents(C, Plan, Graph);
  for (size_t First = 0; First < Events.Items.size();
       First += Simulation::Width)
    if (Error Failure = Simulation(Graph, Events, First).run())
      return Failure;
  return Error::success();
}
