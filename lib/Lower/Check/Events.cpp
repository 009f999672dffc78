#include "Lower/Check/Events.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace fermata;

bool fermata::isTiedToStack(const AllocaInst &Local) {
  return Local.isSwiftError() ||
         Local.hasMetadata(LLVMContext::MD_coro_outside_frame) ||
         any_of(Local.users(), [](const User *U) {
           return isa<FuncletPadInst>(U) ||
                  intrinsicOf(U) == Intrinsic::localescape;
         });
}

/// Whether the user of \p U yields a pointer into the same object.
static bool passesPointerOn(const Use &U) {
  if (const auto *Call = dyn_cast<CallBase>(U.getUser()))
    return getArgumentAliasingToReturnedPointer(Call, false) == U;
  return isa<GetElementPtrInst, BitCastInst, AddrSpaceCastInst, PHINode,
             SelectInst, FreezeInst, InsertValueInst, ExtractValueInst,
             InsertElementInst, ExtractElementInst, ShuffleVectorInst>(
      U.getUser());
}

using PointerSet = SmallSetVector<const Value *, 8>;

/// Does not follow a pointer that is spilled in \p Stop, if that is given.
static PointerSet pointersInto(const AllocaInst &Local,
                               const FramePlan *Stop = nullptr) {
  PointerSet Pointers;
  Pointers.insert(&Local);
  for (size_t I = 0; I != Pointers.size(); ++I)
    for (const Use &U : Pointers[I]->uses())
      if (passesPointerOn(U) && !(Stop && Stop->find(U.getUser())))
        Pointers.insert(U.getUser());
  return Pointers;
}

static bool overwritesAll(const Use &U, const AllocaInst &Local) {
  const auto *Store = dyn_cast<StoreInst>(U.getUser());
  const DataLayout &DL = Local.getDataLayout();
  return Store && Store->getPointerOperand() == &Local &&
         Local.getAllocationSize(DL) ==
             DL.getTypeStoreSize(Store->getAccessType());
}

/// Whether each entry has \p V without computing or reloading it.
static bool needsNoStorage(const Value *V) {
  const auto *Local = dyn_cast<AllocaInst>(V);
  return (Local && Local->isStaticAlloca()) ||
         isa<Constant, AnyCoroIdInst, CoroBeginInst, IsInRampInst,
             AnyCoroSuspendInst, CoroAsyncResumeInst>(V);
}

namespace {
class EventCollector {
public:
  EventCollector(const Coroutine &C, const FramePlan &Plan, const Paths &Graph)
      : C(C), Plan(Plan), Graph(Graph) {}

  EventTable run() &&;

private:
  using Steps = SmallVector<EventTable::Step, 0>;

  unsigned addItem(const Value *V);
  bool isRampResult(const PointerSet &Pointers) const;
  void addObject(const AllocaInst &Local);
  void addObjectUse(const Use &U, unsigned Item, const PointerSet &Pointers);
  void addRead(const Value *Operand, const Instruction *At);
  void addDefinitions();
  void define(const Instruction &At, Paths::Phase When, Steps &Out) const;
  Steps write(const Paths::Node &N) const;

  const Coroutine &C;
  const FramePlan &Plan;
  const Paths &Graph;
  EventTable Result;
  DenseMap<const Value *, unsigned> Numbers;
  /// The blocks that follow a coro.end.
  BlockSet Ended;
  /// Pointers to objects that each entry has its own copy of.
  DenseSet<const Value *> IntoStack;
  /// Allocas that stay on the stack of the ramp function even if they escape.
  DenseSet<const Value *> RampObjects;
  /// What happens at an instruction, in this order.
  DenseMap<const Instruction *, Steps> Reads, Effects;
  DenseMap<const Instruction *, SmallVector<unsigned, 1>> Defined;
};
} // namespace

unsigned EventCollector::addItem(const Value *V) {
  auto [It, IsNew] = Numbers.try_emplace(V, Result.Items.size());
  if (IsNew) {
    const Field *Slot = Plan.find(V);
    Result.Items.push_back({V, Slot, Slot && !IntoStack.contains(V)});
  }
  return It->second;
}

/// The ramp's result outlives the frame, whoever knows its address.
bool EventCollector::isRampResult(const PointerSet &Pointers) const {
  bool UsedAfterEnd = false;
  for (const Value *Pointer : Pointers)
    for (const Use &U : Pointer->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<LifetimeIntrinsic>(User) || Pointers.contains(User))
        continue;
      if (User->mayReadOrWriteMemory() && Graph.Needed.contains(User))
        return false;
      UsedAfterEnd |=
          User->mayReadOrWriteMemory() && Ended.contains(User->getParent());
    }
  return UsedAfterEnd;
}

void EventCollector::addObjectUse(const Use &U, unsigned Item,
                                  const PointerSet &Pointers) {
  const auto *User = cast<Instruction>(U.getUser());
  auto Add = [&](EventTable::Action Does) {
    if (RampObjects.contains(Pointers.front()) &&
        (Does == EventTable::Expose || Does == EventTable::Publish))
      return;
    Effects[User].push_back({Does, Item, User});
  };
  if (isa<LifetimeIntrinsic>(User))
    return Add(intrinsicOf(User) == Intrinsic::lifetime_start
                   ? EventTable::Start
                   : EventTable::End);
  const auto *Call = dyn_cast<CallBase>(User);
  if (!Call && passesPointerOn(U))
    return;
  // The runtime library initializes the object of a catchpad.
  if (isa<FuncletPadInst>(User) ||
      overwritesAll(U, *cast<AllocaInst>(Pointers.front())))
    Add(EventTable::Start);
  Add(EventTable::Access);
  Add(EventTable::Write);

  if (Call) {
    // await_suspend may resume the coroutine, and then look at its awaiter.
    bool Overlaps = Result.Items[Item].Slot &&
                    C.FrameUnavailable.contains(Call->getParent());
    if (Overlaps || !Call->isDataOperand(&U) ||
        !Call->doesNotCapture(Call->getDataOperandNo(&U)))
      Add(EventTable::Expose);
  } else if (isa<PtrToIntInst>(User)) {
    Add(EventTable::Expose);
  } else if (isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(User)) {
    // The optimizer may have hoisted the store out of a loop of lifetimes.
    const Use &Target = User->getOperandUse(isa<StoreInst>(User) ? 1 : 0);
    if (&U != &Target)
      Add(Pointers.contains(Target) ? EventTable::Expose : EventTable::Publish);
  }
}

void EventCollector::addObject(const AllocaInst &Local) {
  // A swifterror slot represents a register that each split function receives.
  if (Local.isSwiftError())
    return;
  PointerSet Pointers = pointersInto(Local);
  if (!Plan.find(&Local)) {
    // The address of an object of the ramp function stays valid while that
    // runs, and a resumption may be nested in it.
    if (isTiedToStack(Local) || isRampResult(Pointers)) {
      RampObjects.insert(&Local);
      Pointers = pointersInto(Local, &Plan);
    } else {
      insertAll(IntoStack, Pointers);
    }
  }
  unsigned Item = addItem(&Local);
  for (const Value *Pointer : Pointers)
    for (const Use &U : Pointer->uses())
      addObjectUse(U, Item, Pointers);
}

/// A block that may not touch the frame has its reloads ahead of it. To check
/// at the use is enough: only a definition repairs a slot that was overwritten.
void EventCollector::addRead(const Value *Operand, const Instruction *At) {
  for (SmallVector<const Value *> Pending{Operand}; !Pending.empty();) {
    const Value *V = Pending.pop_back_val();
    const auto *Def = dyn_cast<Instruction>(V);
    if (needsNoStorage(V) || (Def && Def->getParent() == At->getParent()))
      continue;
    if (Def && hasMember(Plan.Recomputed, Def) && !Plan.find(V) &&
        !IntoStack.contains(V))
      append_range(Pending, Def->operand_values());
    else
      Reads[At].push_back({EventTable::Read, addItem(V), At});
  }
}

void EventCollector::addDefinitions() {
  DominatorTree Tree(C.F);
  for (auto [N, Item] : enumerate(Result.Items)) {
    if (needsNoStorage(Item.Is))
      continue;
    const auto *Def = dyn_cast<Instruction>(Item.Is);
    if (!Def || Tree.dominates(Def, C.Begin))
      Def = C.Begin;
    else if (isa<PHINode>(Def))
      Def = &Def->getParent()->front();
    Defined[Def].push_back(N);
  }
}

/// Values that are stored together may be stored in any order.
void EventCollector::define(const Instruction &At, Paths::Phase When,
                            Steps &Out) const {
  auto Found = Defined.find(&At);
  if (Found == Defined.end())
    return;
  for (unsigned Item : Found->second)
    Out.push_back(
        {When == Paths::Skipped ? EventTable::Skip : EventTable::Define, Item,
         &At});
  if (When != Paths::Skipped)
    for (unsigned Item : Found->second)
      Out.push_back({EventTable::Write, Item, &At});
}

EventCollector::Steps EventCollector::write(const Paths::Node &N) const {
  Steps Out;
  if (N.IsReentry)
    Out.push_back({EventTable::Reenter, 0, &N.Block->front()});
  if (N.IsExit)
    Out.push_back({EventTable::Exit, 0, &N.Block->front()});
  if (!C.FrameUnavailable.contains(N.Block))
    Out.push_back({EventTable::Decline, 0, &N.Block->front()});
  if (N.Block->isEHPad())
    Out.push_back({EventTable::Catch, 0, &N.Block->front()});
  if (const BasicBlock *From = N.Block->getSinglePredecessor())
    if (const auto *Invoke = dyn_cast<InvokeInst>(From->getTerminator());
        Invoke && Invoke->getNormalDest() == N.Block)
      define(*Invoke, N.When, Out);

  for (const Instruction &I : *N.Block) {
    if (N.When == Paths::Resumed)
      append_range(Out, Reads.lookup(&I));
    if (N.When == Paths::Ramp || isa<LifetimeIntrinsic>(I) ||
        (N.When == Paths::Resumed && Graph.Needed.contains(&I)))
      append_range(Out, Effects.lookup(&I));
    if (hasMark(I, Mark::AwaitSuspend))
      Out.push_back({EventTable::Release, 0, &I});
    if (!isa<InvokeInst>(I))
      define(I, N.When, Out);
  }
  if (const AnyCoroEndInst *End = endOf(N.Block); End && End->isUnwind())
    Out.push_back({EventTable::Unwind, 0, End});
  return Out;
}

EventTable EventCollector::run() && {
  for (BasicBlock &BB : C.F)
    if (endOf(&BB) && endOf(&BB)->isFallthrough())
      insertAll(Ended, successors(&BB));
  Ended = reachableFrom(Ended.getArrayRef());

  for (const Instruction &I : C.F.getEntryBlock())
    if (const auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      addObject(*Local);
  for (const Field &F : Plan.Fields)
    if (F.Is == Field::Spill)
      addItem(F.Holds);
  for (const Instruction &I : instructions(C.F))
    for (const Value *V : Graph.Reads.lookup(&I))
      addRead(V, &I);
  addDefinitions();

  for (const Paths::Node &N : Graph.Nodes)
    Result.Steps.push_back(write(N));
  return std::move(Result);
}

EventTable fermata::collectEvents(const Coroutine &C, const FramePlan &Plan,
                                  const Paths &Graph) {
  return EventCollector(C, Plan, Graph).run();
}
