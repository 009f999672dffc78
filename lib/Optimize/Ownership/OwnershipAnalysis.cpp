#include "Optimize/Ownership/OwnershipAnalysis.h"
#include "Model/Header.h"
#include "Optimize/Ownership/Effects.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/ADT/ScopeExit.h"

using namespace llvm;
using namespace fermata;

/// Paths are kept apart at a block until it has been entered in this many ways.
static constexpr unsigned MaxVariants = 8;
static constexpr unsigned MaxCalleeSize = 250;
static constexpr unsigned MaxCallDepth = 4;
static constexpr unsigned MaxDominators = 16;

// NOLINTBEGIN(misc-no-recursion): MaxCallDepth bounds it.

/// A path keeps this fact under the function itself.
static void setInRamp(Facts &Known, Function &F, bool InRamp) {
  Known.define(&F, Fact::number(ConstantInt::getBool(F.getContext(), InRamp)));
}

bool fermata::isStillInRamp(const Facts &Known, Function &F) {
  return Known.memberOf(&F, HandleSlot::Itself).Base ==
         ConstantInt::getTrue(F.getContext());
}

static bool mayBeInFrame(const Value *Base, const Function &Coroutine) {
  const auto *Local = dyn_cast<AllocaInst>(Base);
  return Local && Local->getFunction() == &Coroutine &&
         !Local->hasMetadata(LLVMContext::MD_coro_outside_frame);
}

/// The paths through one call of one function.
class OwnershipAnalysis::Walk {
public:
  Walk(OwnershipAnalysis &T, Function &F, const Walk *Caller = nullptr)
      : T(T), F(F), DL(F.getDataLayout()), Caller(Caller),
        Depth(Caller ? Caller->Depth + 1 : 0),
        Ramp(Caller ? Caller->Ramp : nullptr) {}

  void start(Instruction &At, Facts Known) {
    Pending.emplace_back(&At, std::move(Known));
  }
  void startAfter(CallBase &Call, Facts Known);
  Lifespan finish();

  OwnershipAnalysis &T;
  Function &F;
  const DataLayout &DL;
  const Walk *Caller;
  unsigned Depth;
  /// If set, its own handle is followed, and a suspend returns.
  const Coroutine *Ramp;
  /// This runs within the await_suspend of that coroutine.
  bool IsPublished = false;
  CallBase *Site = nullptr;
  ArrayRef<CallBase *> OtherSites;

private:
  void run(Instruction *I, Facts Known);
  void enter(BasicBlock *From, BasicBlock *To, Facts Known);
  void branch(Instruction &Terminator, Facts Known);
  void endPath(PathEnd::Way How, Instruction &At, Facts Known);
  void unwind(CallBase &Call, Facts Known);
  void suspend(AnyCoroSuspendInst &Suspend, Facts Known);

  /// These return whether the path goes on to the next instruction.
  bool visitCall(CallBase &Call, Facts &Known);
  bool visitEntryCall(CallBase &Call, HeaderWord Word, Facts &Known);
  bool visitRampCall(CallBase &Call, const Summary &Callee, Facts &Known);
  bool visitOpaqueCall(CallBase &Call, Facts &Known);

  bool isWorthEntering(CallBase &Call, Function &Callee,
                       const Facts &Known) const;
  void enterCallee(CallBase &Call, Function &Callee, const Facts &Known);
  void noteFate(CallBase &Call, const Facts &Known);

  /// Callers and summaries need to know where such paths end, too.
  bool followsDestroyed() const { return Caller || Ramp; }

  Lifespan Result;
  SmallVector<std::pair<Instruction *, Facts>, 0> Pending;
  DenseMap<BasicBlock *, SmallVector<Facts, 0>> Seen;
  MapVector<CallBase *, bool> AlwaysDestroys;
};

void OwnershipAnalysis::Walk::endPath(PathEnd::Way How, Instruction &At,
                                      Facts Known) {
  if (!Known.IsDestroyed || (followsDestroyed() && How <= PathEnd::Throw))
    Result.Ends.push_back({How, &At, std::move(Known)});
}

void OwnershipAnalysis::Walk::enter(BasicBlock *From, BasicBlock *To,
                                    Facts Known) {
  if (Known.IsDestroyed && !followsDestroyed())
    return;
  SmallVector<std::pair<PHINode *, Fact>> Phis;
  for (PHINode &Phi : To->phis())
    Phis.emplace_back(&Phi,
                      Known.valueOf(Phi.getIncomingValueForBlock(From), DL));
  Known.forgetValuesIf([&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I && I->getParent() == From && !I->isUsedOutsideOfBlock(From) &&
           none_of(I->users(), IsaPred<GetElementPtrInst>);
  });
  for (auto [Phi, Incoming] : Phis)
    Known.define(Phi, Incoming);

  // Copying and comparing facts is work too.
  T.StepsLeft -= std::min<uint64_t>(T.StepsLeft, Known.size());
  SmallVector<Facts, 0> &Variants = Seen[To];
  Facts *Closest = nullptr;
  size_t Distance = SIZE_MAX;
  for (Facts &Old : Variants)
    if (Old.isComparableTo(Known))
      if (size_t Missing = Old.countMissingFrom(Known); Missing < Distance)
        std::tie(Closest, Distance) = std::pair(&Old, Missing);
  if (Distance == 0)
    return;
  if (Closest && Variants.size() >= MaxVariants) {
    Known.intersect(*Closest);
    *Closest = Known;
  } else {
    Variants.push_back(Known);
  }
  Result.Entered.insert(To);
  start(*To->getFirstNonPHIIt(), std::move(Known));
}

void OwnershipAnalysis::Walk::startAfter(CallBase &Call, Facts Known) {
  if (Call.isTerminator())
    enter(Call.getParent(), Call.getSuccessor(0), std::move(Known));
  else
    start(*Call.getNextNode(), std::move(Known));
}

void OwnershipAnalysis::Walk::branch(Instruction &Terminator, Facts Known) {
  BasicBlock *From = Terminator.getParent();
  if (auto *Switch = dyn_cast<SwitchInst>(&Terminator))
    if (Fact Chosen = Known.valueOf(Switch->getCondition(), DL);
        Chosen.Is == Fact::Number)
      return enter(From,
                   Switch->findCaseValue(cast<ConstantInt>(Chosen.Base))
                       ->getCaseSuccessor(),
                   std::move(Known));
  auto *Branch = dyn_cast<BranchInst>(&Terminator);
  if (!Branch || !Branch->isConditional()) {
    for (BasicBlock *To : successors(From))
      enter(From, To, Known);
    return;
  }
  Value *Condition = Branch->getCondition();
  Fact Decided = Known.valueOf(Condition, DL);
  for (bool Taken : {true, false}) {
    Fact Assumed = Fact::number(ConstantInt::getBool(F.getContext(), Taken));
    if (Decided.Is == Fact::Number && Decided != Assumed)
      continue;
    Facts Next = Known;
    if (!isa<Constant>(Condition) && !Condition->hasOneUse())
      Next.define(Condition, Assumed);
    enter(From, Branch->getSuccessor(Taken ? 0 : 1), std::move(Next));
  }
}

void OwnershipAnalysis::Walk::unwind(CallBase &Call, Facts Known) {
  // An exception from the target of a transfer passes by a suspended coroutine,
  // and concerns its creator only while the ramp is still on the stack.
  bool PassesBy = hasMark(Call, Mark::Transfer) &&
                  (Site || Known.memberOf(&F, HandleSlot::Itself).Base ==
                               ConstantInt::getFalse(F.getContext()));
  if (Call.doesNotThrow() || PassesBy)
    return;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    enter(Call.getParent(), Invoke->getUnwindDest(), std::move(Known));
  else
    endPath(PathEnd::Throw, Call, std::move(Known));
}

void OwnershipAnalysis::Walk::suspend(AnyCoroSuspendInst &Suspend,
                                      Facts Known) {
  auto Continue = [&](int8_t Way) {
    Known.define(&Suspend,
                 Fact::number(ConstantInt::getSigned(Suspend.getType(), Way)));
    start(*Suspend.getNextNode(), Known);
  };
  if (Ramp)
    return Continue(-1);
  auto *Switched = dyn_cast<CoroSuspendInst>(&Suspend);
  // A continuation may never be called, and its buffer be reused.
  if (!Switched)
    return endPath(PathEnd::Return, Suspend, std::move(Known));
  Result.Suspends.insert(Switched);
  setInRamp(Known, F, false);
  Known.clobberIf(IsaPred<Argument>);
  Continue(1);
  if (!Switched->isFinal())
    Continue(0);
}

bool OwnershipAnalysis::Walk::visitEntryCall(CallBase &Call, HeaderWord Word,
                                             Facts &Known) {
  const Summary *Callee = Known.Followed;
  bool Destroys = Word == HeaderWord::Destroy;
  if (Callee && (Destroys ? Callee->DestroyMayThrow : Callee->ResumeMayThrow))
    unwind(Call, Known);
  if (!Callee && !Destroys)
    unwind(Call, Known);
  if (Destroys || (Callee && Callee->ResumesToEnd &&
                   ++Known.Resumes >= Callee->ResumesToEnd))
    Known.IsDestroyed = true;
  return true;
}

bool OwnershipAnalysis::Walk::visitRampCall(CallBase &Call,
                                            const Summary &Callee,
                                            Facts &Known) {
  if (!Ramp && adopts(Call, Callee, Known)) {
    // If it throws, it has destroyed the handle or left it where it was.
    Facts Thrown = Known;
    forgetUnadopted(Call, Callee, Thrown, T.Memory);
    unwind(Call, std::move(Thrown));
    clobberArguments(Call, Known, T.Memory);
    Known.forgetHandle();
    Known.IsDestroyed = Callee.EndsInRamp;
    receiveHandle(Call, Callee, Known, T.Memory);
    return true;
  }
  if (!Ramp && mayAdopt(Call, Callee, Known)) {
    endPath(PathEnd::GiveUp, Call, Known);
    return false;
  }
  return visitOpaqueCall(Call, Known);
}

bool OwnershipAnalysis::Walk::visitOpaqueCall(CallBase &Call, Facts &Known) {
  clobberArguments(Call, Known, T.Memory);
  unwind(Call, Known);
  if (auto *Goto = dyn_cast<CallBrInst>(&Call))
    for (BasicBlock *To : Goto->getIndirectDests())
      enter(Call.getParent(), To, Known);
  return !Call.doesNotReturn();
}

bool OwnershipAnalysis::Walk::isWorthEntering(CallBase &Call, Function &Callee,
                                              const Facts &Known) const {
  for (const Walk *Active = this; Active; Active = Active->Caller)
    if (&Active->F == &Callee)
      return false;
  auto Matters = [&](Value *Argument) {
    Fact Passed = Known.valueOf(Argument, DL);
    return Passed.Is == Fact::Handle ||
           (Passed.pointsToLocal() && Known.knowsAnythingIn(Passed.Base));
  };
  // A callee that keeps no pointer may still write in ways that a walk misses.
  auto HidesWrites = [&](Argument &A) {
    Fact Passed = Known.valueOf(Call.getArgOperand(A.getArgNo()), DL);
    return Passed.pointsToLocal() && T.Memory.doesNotEscape(Passed.Base) &&
           T.Memory.accessBy(Call, A.getArgNo()) != Access::Reads &&
           !T.Memory.doesNotEscape(&A);
  };
  return Depth < MaxCallDepth && !Known.IsDestroyed &&
         any_of(Call.args(), Matters) && Callee.size() <= MaxCalleeSize &&
         Callee.getInstructionCount() <= MaxCalleeSize &&
         !callsSetjmp(Callee) && none_of(Callee.args(), HidesWrites);
}

void OwnershipAnalysis::Walk::enterCallee(CallBase &Call, Function &Callee,
                                          const Facts &Known) {
  Facts Inside = Known;
  for (Argument &A : Callee.args())
    Inside.define(&A,
                  A.hasByValAttr()
                      ? Fact()
                      : Known.valueOf(Call.getArgOperand(A.getArgNo()), DL));
  Walk Inner(T, Callee, this);
  Inner.IsPublished = IsPublished || T.Memory.runsWhilePublished(Call);
  Inner.start(Callee.getEntryBlock().front(), std::move(Inside));

  auto IsInner = [&](Value *V) {
    if (auto *A = dyn_cast<Argument>(V))
      return A->getParent() == &Callee;
    return isa<Instruction>(V) &&
           cast<Instruction>(V)->getFunction() == &Callee;
  };
  for (PathEnd &Out : Inner.finish().Ends) {
    auto *Return = dyn_cast<ReturnInst>(Out.At);
    if (Value *Returned = Return ? Return->getReturnValue() : nullptr;
        Returned && Returned->getType() == Call.getType()) {
      Out.Known.define(&Call, Out.Known.valueOf(Returned, DL));
      Out.Known.copyMembers(&Call, Out.Known, Returned);
    }
    Out.Known.forgetValuesIf(IsInner);
    Out.Known.clobberIf(IsInner);
    if (Out.How == PathEnd::Return) {
      noteFate(Call, Out.Known);
      startAfter(Call, std::move(Out.Known));
    } else if (Out.How == PathEnd::Throw) {
      unwind(Call, std::move(Out.Known));
    } else {
      endPath(Out.How, Call, std::move(Out.Known));
    }
  }
}

void OwnershipAnalysis::Walk::noteFate(CallBase &Call, const Facts &Known) {
  if (!followsDestroyed())
    AlwaysDestroys.try_emplace(&Call, true).first->second &= Known.IsDestroyed;
}

bool OwnershipAnalysis::Walk::visitCall(CallBase &Call, Facts &Known) {
  bool Repeats = &Call == Site || is_contained(OtherSites, &Call);
  if (Repeats || (Call.isMustTailCall() && !Caller)) {
    endPath(Repeats ? PathEnd::Repeat : PathEnd::Return, Call, Known);
    return false;
  }
  if (auto *Suspend = dyn_cast<AnyCoroSuspendInst>(&Call)) {
    suspend(*Suspend, Known);
    return false;
  }
  // These end the life of an owner that is a coroutine.
  if (isa<CoroFreeInst, AnyCoroEndInst>(Call) && !Ramp &&
      !(isa<CoroFreeInst>(Call) && !Site)) {
    endPath(PathEnd::Return, Call, Known);
    return false;
  }
  Known.define(&Call, {});
  if (isa<CoroFreeInst>(Call) && Ramp)
    Known.IsDestroyed = true;
  else if (isa<IsInRampInst>(Call))
    Known.define(&Call, Known.memberOf(&F, HandleSlot::Itself));
  else if (Value *Entry = loadedEntry(&Call))
    Known.define(&Call, Known.valueOf(Entry, DL));
  else if (applyMemoryIntrinsic(Call, Known, T.Memory))
    return true;

  // The owner may be gone before such a call destroys anything.
  bool IsLate = !Ramp && T.Memory.runsWhilePublished(Call);
  bool Continues = false;
  if (std::optional<HeaderWord> Word = entryCalled(Call, Known);
      Word && !IsLate) {
    Continues = visitEntryCall(Call, *Word, Known);
  } else if (const Summary *Callee = T.Calls.summaryOf(Call);
             Callee && !IsLate) {
    Continues = visitRampCall(Call, *Callee, Known);
  } else if (Function *Body = T.Calls.peek(Call);
             Body && !IsLate && isWorthEntering(Call, *Body, Known)) {
    enterCallee(Call, *T.Calls.bodyOf(Call), Known);
  } else {
    Continues = visitOpaqueCall(Call, Known);
  }
  if (Continues)
    noteFate(Call, Known);
  return Continues;
}

void OwnershipAnalysis::Walk::run(Instruction *I, Facts Known) {
  for (; !Known.IsDestroyed || followsDestroyed(); I = I->getNextNode()) {
    Result.LiveBlocks.insert(I->getParent());
    if (T.StepsLeft == 0) {
      Known.IsDestroyed = false;
      Pending.clear();
      return endPath(PathEnd::GiveUp, *I, std::move(Known));
    }
    --T.StepsLeft;

    // The coroutine may be resumed here, and then write any of its locals.
    if (IsPublished && !isSimpleStep(*I))
      Known.clobberIf([&](Value *Base) { return mayBeInFrame(Base, T.F); });

    if (auto *Call = dyn_cast<CallBase>(I)) {
      if (!visitCall(*Call, Known))
        return;
      if (Call->isTerminator())
        return startAfter(*Call, std::move(Known));
    } else if (isa<ReturnInst>(I)) {
      return endPath(PathEnd::Return, *I, std::move(Known));
    } else if (I->isTerminator()) {
      if (I->mayThrow())
        endPath(PathEnd::Throw, *I, Known);
      return branch(*I, std::move(Known));
    } else {
      apply(*I, Known, T.Memory);
    }
  }
}

Lifespan OwnershipAnalysis::Walk::finish() {
  while (!Pending.empty()) {
    auto [I, Known] = Pending.pop_back_val();
    run(I, std::move(Known));
  }
  for (auto [Call, Always] : AlwaysDestroys)
    if (Always)
      Result.Destroyers.push_back(Call);
  return std::move(Result);
}

// NOLINTEND(misc-no-recursion)

OwnershipAnalysis::OwnershipAnalysis(Function &F, const Summaries &Coroutines)
    : F(F), Calls(Coroutines), Memory(F, Calls),
      StepsLeft(200'000 + uint64_t{50} * F.getInstructionCount()) {
  if (callsSetjmp(F))
    StepsLeft = 0;
}

const PathEnd *Lifespan::findEscape() const {
  // Prefer any other to an exception: noexcept alone would not help then.
  const PathEnd *Found = nullptr;
  for (const PathEnd &Out : Ends)
    if (!Found || Found->How == PathEnd::Throw)
      Found = &Out;
  return Found;
}

/// The conditions of the nearest branches on the way to \p BB. The cleanup of a
/// conditional temporary tests them again.
static Facts factsOnEntering(BasicBlock *BB, const DominatorTree &Tree) {
  Facts Known;
  const DomTreeNode *Node = Tree.getNode(BB);
  for (unsigned Steps = 0; Node->getIDom() && Steps != MaxDominators; ++Steps) {
    BasicBlock *To = Node->getBlock();
    Node = Node->getIDom();
    auto *Branch = dyn_cast<BranchInst>(Node->getBlock()->getTerminator());
    if (Branch && Branch->isConditional() && To->getSinglePredecessor() &&
        !isa<Constant>(Branch->getCondition()) &&
        !Branch->getCondition()->hasOneUse())
      Known.define(Branch->getCondition(),
                   Fact::number(ConstantInt::getBool(
                       BB->getContext(), Branch->getSuccessor(0) == To)));
  }
  return Known;
}

Lifespan OwnershipAnalysis::followChild(CallBase &Site, const Summary &Callee,
                                        const DominatorTree &Tree,
                                        ArrayRef<CallBase *> OtherSites) {
  SmallVector<CallBase *> Sites(OtherSites);
  Sites.push_back(&Site);
  // What holds only under the assumption must not be used for another call.
  bool AssumptionMatters = !Calls.hasReliableSummary(Site);
  auto Assume = [&](ArrayRef<CallBase *> These) {
    Calls.assume(These, &Callee);
    if (AssumptionMatters)
      Memory.clear();
  };
  Assume(Sites);
  auto Restore = atScopeExit([&] { Assume({}); });

  Walk Paths(*this, F);
  Paths.Site = &Site;
  Paths.OtherSites = OtherSites;
  Facts Start = factsOnEntering(Site.getParent(), Tree);
  bool HoldsResults =
      receiveHandle(Site, *Calls.summaryOf(Site), Start, Memory);
  Paths.startAfter(Site, std::move(Start));
  Lifespan Result = Paths.finish();
  Result.LiveBlocks.insert(Site.getParent());
  Result.HoldsResults = HoldsResults;
  return Result;
}

/// Other code may reach the memory behind an argument by another name. It is
/// followed only where a caller checks that none can: in the result, and in the
/// argument \p Given that a handle is taken from.
static Facts factsAtEntry(Function &F, EscapeAnalysis &Memory,
                          const Argument *Given = nullptr) {
  Facts Known;
  setInRamp(Known, F, true);
  for (Argument &A : F.args())
    if ((A.hasStructRetAttr() || &A == Given) && Memory.doesNotEscape(&A))
      Known.define(&A, {Fact::Local, &A});
  return Known;
}

Lifespan OwnershipAnalysis::followArgument(const HandleSlot &Given) {
  Argument *A = F.getArg(Given.Operand);
  Facts Start = factsAtEntry(F, Memory, A);
  if (Given.Position == HandleSlot::Itself)
    Start.define(A, Fact::handle(Given.IntoFrame));
  else
    Start.store({A, Given.Position}, F.getDataLayout().getPointerSize(),
                Fact::handle(Given.IntoFrame));
  Walk Paths(*this, F);
  Paths.start(F.getEntryBlock().front(), std::move(Start));
  return Paths.finish();
}

Lifespan OwnershipAnalysis::followRamp(const Coroutine &C) {
  Facts Start = factsAtEntry(F, Memory);
  Start.define(C.Begin, Fact::handle());
  Walk Paths(*this, F);
  Paths.Ramp = &C;
  Paths.startAfter(*C.Begin, std::move(Start));
  return Paths.finish();
}
