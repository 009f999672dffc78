// Decides which allocas lie in the frame. An alloca needs its bytes
//
//  - between any two accesses in one lifetime, whether they read, write or only
//    compare its address, and
//  - from where its address escapes to the end of that lifetime.
//
// It lies in the frame if it needs them at a suspend, or if something computed
// from its address crosses one: on the stack, it would have moved.

#include "Lower/Frame/Liveness.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace fermata;

/// The machine stack is scarce, and the source has put these bytes in the
/// frame.
static constexpr uint64_t MaxDeadStackBytes = 4096;

namespace {
/// What the code does with one alloca, and with pointers derived from it.
struct Uses {
  AllocaInst *Object;
  SmallVector<Instruction *> Accesses{}, Escapes{}, Starts{}, Ends{};
  /// The other locals that its address is stored in.
  SmallVector<const AllocaInst *, 2> Holders{};
  /// The stores of its address into memory that the coroutine has allocated.
  SmallVector<Instruction *, 2> StoresInNewMemory{};
  /// The optimizer may hoist or drop a store of the address, so that a later
  /// lifetime seems not to escape.
  bool AddressStored = false;
  /// A value that is computed from its address is live across a suspend.
  bool AddressCrosses = false;
  /// The ramp returns its address, so it escapes at every suspend.
  bool IsReturned = false;
  bool MustStayOnStack = false;
};
} // namespace

static void noteStore(Uses &Found, Instruction &Store, Value *Target) {
  Found.Escapes.push_back(&Store);
  SmallVector<const Value *> Bases;
  getUnderlyingObjects(Target, Bases, /*LI=*/nullptr, /*MaxLookup=*/0);
  for (const Value *Base : Bases) {
    if (Base == Found.Object)
      continue;
    Found.AddressStored = true;
    if (const auto *Holder = dyn_cast<AllocaInst>(Base))
      Found.Holders.push_back(Holder);
    else if (isNoAliasCall(Base))
      Found.StoresInNewMemory.push_back(&Store);
  }
}

/// Notes \p U, and returns whether its user's result depends on the address.
static bool noteUse(Uses &Found, Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  if (isa<LifetimeIntrinsic>(User)) {
    bool Starts = intrinsicOf(User) == Intrinsic::lifetime_start;
    (Starts ? Found.Starts : Found.Ends).push_back(User);
    return false;
  }
  if (isa<FuncletPadInst>(User) ||
      intrinsicOf(User) == Intrinsic::localescape) {
    Found.MustStayOnStack = true;
    return false;
  }
  if (auto *Call = dyn_cast<CallBase>(User)) {
    Found.Accesses.push_back(Call);
    if (Call->isDataOperand(&U) && U->getType()->isPointerTy() &&
        Call->doesNotCapture(Call->getDataOperandNo(&U)))
      return false;
    Found.Escapes.push_back(Call);
    return Call->onlyReadsMemory();
  }
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(
          User)) {
    Found.Accesses.push_back(User);
    unsigned Address = isa<StoreInst>(User) ? 1 : 0;
    if (U.getOperandNo() != Address)
      noteStore(Found, *User, User->getOperand(Address));
    return false;
  }
  if (isa<ReturnInst>(User)) {
    Found.IsReturned = true;
    return false;
  }
  if (isa<CmpInst>(User) || User->isTerminator()) {
    Found.Accesses.push_back(User);
    return false;
  }
  // An integer can become a pointer again without any visible dependence.
  if (isa<PtrToIntInst>(User)) {
    Found.Accesses.push_back(User);
    Found.Escapes.push_back(User);
  }
  return true;
}

static Uses findUses(AllocaInst *Object, const Liveness &Live) {
  Uses Found{Object};
  Found.MustStayOnStack =
      Object->isSwiftError() ||
      Object->hasMetadata(LLVMContext::MD_coro_outside_frame);
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(Object);
  for (size_t I = 0; I != Derived.size(); ++I) {
    Found.AddressCrosses |= Live.Values.contains(Derived[I]);
    for (Use &U : Derived[I]->uses())
      if (noteUse(Found, U))
        Derived.insert(U.getUser());
  }
  return Found;
}

namespace {
/// What the ramp runs on its way out of a suspend, such as the conversion of
/// the return object. By then the frame may be running again, or freed.
class ExitCode {
public:
  ExitCode(const Coroutine &C, const Timeline &Time);

  /// Whether an object is a temporary of this code. Such a one may seem to be
  /// live at a final suspend, through the cleanups that both share.
  bool ownsTemporary(const Uses &Found, const Range &AfterAccess,
                     const Range &Lifetime) const {
    auto IsExitCode = [&](Instruction *I) {
      return AfterExit.contains(I->getParent());
    };
    return !AfterAccess.overlaps(Starts) && !Lifetime.overlaps(Resumptions) &&
           uses(Found) && all_of(Found.Starts, IsExitCode) &&
           all_of(Found.Accesses, IsExitCode);
  }

  bool uses(const Uses &Found) const {
    return any_of(Found.Accesses, [&](Instruction *I) {
      return RampOnly.contains(I->getParent());
    });
  }

private:
  /// All that can run on that way, and the part that no resumption runs.
  BlockSet AfterExit, RampOnly;
  Range Starts, Resumptions;
};
} // namespace

ExitCode::ExitCode(const Coroutine &C, const Timeline &Time) {
  SmallVector<BasicBlock *> Exits;
  std::vector<Segment> ExitPoints, ResumePoints;
  for (const Suspend &S : C.Suspends) {
    Point At = Time.during(*S.Call);
    if (!S.IsFinal)
      ResumePoints.push_back({At, At + 1});
    if (S.Exit && C.Ramp.contains(S.Exit)) {
      Exits.push_back(S.Exit);
      ExitPoints.push_back({At, At + 1});
    }
  }
  Starts = Range::unite(std::move(ExitPoints));
  Resumptions = Range::unite(std::move(ResumePoints));
  RampOnly = AfterExit = reachableFrom(Exits);
  RampOnly.remove_if([&](BasicBlock *BB) {
    return C.Resumed.contains(BB) || !C.Ramp.contains(BB);
  });
}

/// Whether only the ramp uses the object. It may seem to be live at every
/// suspend all the same, if the ramp reads it on the way out of one.
static bool belongsToRamp(const Uses &Found, const ExitCode &Exit,
                          const BlockSet &Ended, const Liveness &Live) {
  if (Found.IsReturned || any_of(Found.Accesses, [&](Instruction *I) {
        return Live.NeededWhenResumed.contains(I);
      }))
    return false;
  // What is read after coro.end is the ramp's result, whoever knows its
  // address.
  return (Found.Escapes.empty() && !Found.AddressCrosses && Exit.uses(Found)) ||
         any_of(Found.Accesses,
                [&](Instruction *I) { return Ended.contains(I->getParent()); });
}

static Liveness::Object describeObject(const Uses &Found, Range Lifetime,
                                       const Range &Unused,
                                       const Liveness &Live) {
  bool Escapes = Found.IsReturned || !Found.Escapes.empty();
  Liveness::Object Object{
      std::move(Lifetime), Escapes, Escapes, Found.AddressCrosses, {}};
  for (Instruction *I : Found.Accesses) {
    Object.HasForeignAccesses |= isa<CallBase>(I) && !isa<MemIntrinsic>(I);
    Object.IsUsedWhenResumed |= Live.NeededWhenResumed.contains(I);
    if (Unused.contains(Live.Time.before(*I)) &&
        !is_contained(Object.FirstUses, I))
      Object.FirstUses.push_back(I);
  }
  // Code that kept the address from an earlier lifetime may come first.
  if (Found.AddressStored)
    append_range(Object.FirstUses, Found.Starts);
  return Object;
}

static std::vector<Uses>
findCandidates(const Coroutine &C, const ExitCode &Exit, const Liveness &Live) {
  SmallVector<BasicBlock *> AfterEnds;
  for (BasicBlock &BB : C.F)
    if (AnyCoroEndInst *End = endOf(&BB); End && End->isFallthrough())
      AfterEnds.push_back(BB.getSingleSuccessor());
  BlockSet Ended = reachableFrom(AfterEnds);

  std::vector<Uses> Candidates;
  for (Instruction &I : C.F.getEntryBlock())
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca()) {
      Uses &Found = Candidates.emplace_back(findUses(Local, Live));
      Found.MustStayOnStack |= belongsToRamp(Found, Exit, Ended, Live);
    }
  return Candidates;
}

/// LLVM knows that no suspend changes new memory whose address has not escaped.
/// So one store of a local's address there may serve lifetimes of the local on
/// both sides of a suspend.
static void noteAddressesInNewMemory(MutableArrayRef<Uses> Candidates,
                                     const Liveness &Live) {
  SmallVector<Uses *> Stored;
  std::vector<Timeline::Events> Stores, Starts;
  auto AsEvents = [&](ArrayRef<Instruction *> At) {
    Timeline::Events Events;
    for (Instruction *I : At)
      Events.push_back({Live.Time.during(*I), true});
    return Events;
  };
  for (Uses &Found : Candidates)
    if (!Found.StoresInNewMemory.empty()) {
      Stored.push_back(&Found);
      Stores.push_back(AsEvents(Found.StoresInNewMemory));
      Starts.push_back(AsEvents(Found.Starts));
    }
  using enum Timeline::Direction;
  for (auto [Found, AfterStore, BeforeStart] :
       zip(Stored, Live.Time.spread(Stores, Forward),
           Live.Time.spread(Starts, Backward)))
    Found->AddressCrosses |=
        (AfterStore & BeforeStart).overlaps(Live.Reentries);
}

/// The locals that are in scope at a suspend, but hold nothing then, may lie on
/// the stack. Returns the largest of them, until the rest fit into
/// MaxDeadStackBytes.
static SmallPtrSet<const AllocaInst *, 4>
findTooLargeForStack(ArrayRef<const Uses *> OnStack, const Liveness &Live) {
  SmallVector<std::pair<uint64_t, const AllocaInst *>> Sizes;
  std::vector<Timeline::Events> Scopes;
  for (const Uses *Found : OnStack) {
    std::optional<TypeSize> Size =
        Found->Object->getAllocationSize(Found->Object->getDataLayout());
    if (!Size || Size->isScalable() ||
        Size->getFixedValue() < MaxDeadStackBytes / 16)
      continue;
    Sizes.emplace_back(Size->getFixedValue(), Found->Object);
    Timeline::Events &Scope = Scopes.emplace_back();
    for (Instruction *I :
         Found->Starts.empty() ? Found->Accesses : Found->Starts)
      Scope.push_back({Live.Time.during(*I), true});
    for (Instruction *I : Found->Ends)
      Scope.push_back({Live.Time.during(*I), false});
  }
  SmallVector<std::pair<uint64_t, const AllocaInst *>> Dead;
  for (auto [Local, Scope] :
       zip(Sizes, Live.Time.spread(Scopes, Timeline::Direction::Forward)))
    if (Scope.overlaps(Live.Reentries))
      Dead.push_back(Local);
  stable_sort(Dead, less_first());

  SmallPtrSet<const AllocaInst *, 4> TooLarge;
  uint64_t Total = 0;
  for (auto [Size, Local] : Dead) {
    Total += Size;
    if (Total > MaxDeadStackBytes)
      TooLarge.insert(Local);
  }
  return TooLarge;
}

/// The suspends that nothing continues. Other code may still use a local there.
static Range findDeadEnds(const Coroutine &C, const Timeline &Time) {
  std::vector<Segment> Points;
  for (const Suspend &S : C.Suspends)
    if (Point At = Time.during(*S.Call); S.reentries().empty())
      Points.push_back({At, At + 1});
  return Range::unite(std::move(Points));
}

void fermata::findFrameObjects(const Coroutine &C, Liveness &Live) {
  ExitCode Exit(C, Live.Time);
  std::vector<Uses> Candidates = findCandidates(C, Exit, Live);
  noteAddressesInNewMemory(Candidates, Live);
  // Unoptimized code keeps a variable for all of its scope, for the debugger.
  bool ByScope = !isEnabled(Optimization::Share, C.F);

  size_t Count = Candidates.size();
  std::vector<Timeline::Events> Touched(Count), Needed(Count), Escaped(Count),
      PassedWhilePublished(Count), Untouched(Count);
  for (auto [N, Found] : enumerate(Candidates)) {
    auto Add = [&](Timeline::Events &To, ArrayRef<Instruction *> At,
                   bool Starts) {
      for (Instruction *I : At)
        To.push_back({Live.Time.during(*I), Starts});
    };
    Add(Touched[N], Found.Accesses, true);
    Add(Needed[N], Found.Accesses, true);
    Add(Needed[N], Found.Starts, false);
    Add(Escaped[N], Found.Escapes, true);
    if (Found.IsReturned)
      Escaped[N].push_back({Live.Time.during(*C.Begin), true});
    if (Found.AddressStored || Found.IsReturned || ByScope)
      Add(Escaped[N], Found.Starts, true);
    // await_suspend may resume the coroutine, and then look at its awaiter.
    for (Instruction *I : Found.Accesses)
      if (isa<CallBase>(I) && C.FrameUnavailable.contains(I->getParent()))
        Add(PassedWhilePublished[N], I, true);
    for (auto *List : {&Touched, &Needed, &Escaped, &PassedWhilePublished})
      Add((*List)[N], Found.Ends, false);
    Untouched[N].push_back({0, true});
    Add(Untouched[N], Found.Accesses, false);
    Add(Untouched[N], Found.Starts, !Found.AddressStored);
    Add(Untouched[N], Found.Ends, true);
  }
  using enum Timeline::Direction;
  std::vector<Range> AfterAccess = Live.Time.spread(Touched, Forward),
                     BeforeAccess = Live.Time.spread(Needed, Backward),
                     AfterEscape = Live.Time.spread(Escaped, Forward),
                     AfterPassing =
                         Live.Time.spread(PassedWhilePublished, Forward),
                     Unused = Live.Time.spread(Untouched, Forward);

  Range DeadEnds = findDeadEnds(C, Live.Time);
  std::vector<Range> Lifetimes;
  SmallPtrSet<const AllocaInst *, 16> HoldsData;
  for (auto [N, Found] : enumerate(Candidates)) {
    Lifetimes.push_back((AfterAccess[N] & BeforeAccess[N]) | AfterEscape[N]);
    Found.MustStayOnStack |=
        Exit.ownsTemporary(Found, AfterAccess[N], Lifetimes[N]);
    if (!Found.MustStayOnStack && (Lifetimes[N].overlaps(Live.Reentries) ||
                                   AfterEscape[N].overlaps(DeadEnds)))
      HoldsData.insert(Found.Object);
  }
  auto Survives = [&](const AllocaInst *A) { return HoldsData.contains(A); };
  auto NeedsFrame = [&](const Uses &Found) {
    return Survives(Found.Object) || Found.AddressCrosses ||
           (hasMark(*Found.Object, Mark::DurableFrame) &&
            !Found.Escapes.empty()) ||
           any_of(Found.Holders, Survives);
  };
  SmallVector<const Uses *> OnStack;
  for (const Uses &Found : Candidates)
    if (!Found.MustStayOnStack && !NeedsFrame(Found) && !Exit.uses(Found))
      OnStack.push_back(&Found);
  auto TooLarge = findTooLargeForStack(OnStack, Live);

  for (auto [N, Found] : enumerate(Candidates)) {
    if (Found.MustStayOnStack ||
        (!NeedsFrame(Found) && !TooLarge.contains(Found.Object))) {
      if (!Found.Starts.empty() && BeforeAccess[N].overlaps(Live.Reentries))
        Live.Interrupted.try_emplace(Found.Object, std::move(BeforeAccess[N]));
      continue;
    }
    Live.Objects.insert(
        {Found.Object, describeObject(Found, Lifetimes[N] | AfterPassing[N],
                                      Unused[N], Live)});
    for (Timeline::Event E : concat<Timeline::Event>(Touched[N], Escaped[N]))
      if (E.Starts)
        Live.Definitions.push_back(E.At);
  }
}
