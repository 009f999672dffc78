#include "Optimize/Ownership/FrameEscape.h"
#include "Model/Header.h"
#include "Optimize/Ownership/PointerFlowBuilder.h"
#include "Optimize/Ownership/PointsToSolver.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/MemoryBuiltins.h"

using namespace llvm;
using namespace fermata;

using Flow = PointerFlow;

/// The frame of a coroutine with more instructions counts as escaping.
static constexpr unsigned MaxCoroutineSize = 4000;
/// Limits on the expansion of callees, in constraints.
static constexpr size_t CoroutineBudget = 8000, CallerBudget = 40'000,
                        CallerBudgetPerInstruction = 50;

/// Whether \p Local may be in scope at a suspend point, or at a final one if
/// \p OnlyFinal.
static bool isInScopeAtSuspend(AllocaInst &Local, bool OnlyFinal) {
  if (Local.hasMetadata(LLVMContext::MD_coro_outside_frame))
    return false;
  SmallVector<Instruction *> Starts;
  for (User *U : Local.users())
    if (intrinsicOf(U) == Intrinsic::lifetime_start)
      Starts.push_back(cast<Instruction>(U));
  bool IsInScope = Starts.empty();
  for (Instruction *Start : Starts)
    forEachLater(*Start, [&](Instruction &I) {
      auto *Suspend = dyn_cast<CoroSuspendInst>(&I);
      IsInScope |= Suspend && (!OnlyFinal || Suspend->isFinal());
      return !IsInScope &&
             !(isa<LifetimeIntrinsic>(I) && markedPointer(I) == &Local);
    });
  return IsInScope;
}

/// Solves \p Body for a call of \p F by unknown code. If \p HasPrivateResult,
/// that code does not read the result, as is the case until \p F returns.
static EscapedObjects solveForUnknownCaller(Function &F, Flow Body,
                                            bool HasPrivateResult) {
  std::vector<Flow::Constraint> Call{
      {Flow::Copy, Flow::NonZero, Flow::EntryGuard, Flow::NonZero}};
  for (Argument &Parameter : F.args())
    Call.push_back({HasPrivateResult && Parameter.hasStructRetAttr()
                        ? Flow::Object
                        : Flow::Copy,
                    Flow::NonZero, Flow::FirstParameter + Parameter.getArgNo(),
                    Flow::Opaque});
  if (!HasPrivateResult)
    Call.push_back({Flow::Escape, Flow::NonZero, Flow::Empty, Flow::Result});
  Body.Constraints.insert(Body.Constraints.begin(), Call.begin(), Call.end());
  return findEscapedObjects(Body);
}

/// The escaped objects of \p Body that have one of the \p Kinds.
static BitVector filterObjects(const Flow &Body, const EscapedObjects &Escaped,
                               ArrayRef<Flow::Kind> Kinds) {
  BitVector Objects(Body.VariableCount);
  for (const Flow::Constraint &C : Body.Constraints)
    if (is_contained(Kinds, C.Operation) && Escaped.Objects[C.Target])
      Objects.set(C.Target);
  return Objects;
}

/// Whether the stack can be abandoned within \p Await, while its coroutine is
/// suspended and not yet being destroyed.
static bool mayBeAbandoned(CallBase *Await, const TargetLibraryInfo &TLI) {
  auto *Wrapper = dyn_cast<Function>(Await->getArgOperand(2));
  return !Wrapper || Wrapper->isDeclaration() ||
         any_of(collect<CallBase>(*Wrapper), [&](CallBase *Call) {
           bool DestroysItself =
               matchHeaderCall(*Call) == HeaderWord::Destroy &&
               Call->getArgOperand(0) == Wrapper->getArg(1);
           return !Call->hasFnAttr(Attribute::WillReturn) && !DestroysItself &&
                  !getFreedOperand(Call, &TLI);
         });
}

static constexpr Flow::Kind FrameParts[] = {Flow::Frame, Flow::CalleeLocal};

FrameEscapeInfo fermata::analyzeFrameEscape(Function &F,
                                            const Summaries &Coroutines,
                                            const TargetLibraryInfo &TLI) {
  // If the allocation cannot be elided, the allocator knows the handle.
  if (!isEnabled(Optimization::Elide, F) || hasMark(F, Mark::NoElide) ||
      F.getInstructionCount() > MaxCoroutineSize ||
      none_of(instructions(F), IsaPred<CoroAllocInst>))
    return {};
  auto IsSuspendedLocal = [](AllocaInst &Local) {
    return isInScopeAtSuspend(Local, /*OnlyFinal=*/false);
  };
  FunctionPointerFlow Body =
      buildPointerFlow(F, Coroutines, TLI, {CoroutineBudget, IsSuspendedLocal});
  for (const auto &[Call, Variables] : Body.RampCalls)
    if (Variables.first == Variables.second &&
        Coroutines.find(*Call)->Entries.Start)
      return {};

  EscapedObjects Escaped =
      solveForUnknownCaller(F, Body.Flow, /*HasPrivateResult=*/true);
  if (filterObjects(Body.Flow, Escaped, FrameParts).any())
    return {};
  bool EscapesFromRamp =
      filterObjects(Body.Flow, Escaped, Flow::SuspendedLocal).any() &&
      any_of(collect<CoroAwaitSuspendInst>(F),
             [&](CallBase *Await) { return mayBeAbandoned(Await, TLI); });
  // If only a local escapes, a caller still needs the constraints to prove that
  // the frames which it passes to F do not.
  return {std::make_shared<Flow>(std::move(Body.Flow)), EscapesFromRamp,
          Escaped.AnalyzedCallees};
}

bool fermata::mayEscapeBefore(const Coroutine &C, BasicBlock *FinalTransfer,
                              const Summaries &Coroutines,
                              const TargetLibraryInfo &TLI,
                              Witnesses &AnalyzedCallees) {
  if (C.F.getInstructionCount() > MaxCoroutineSize)
    return true;
  BlockSet Blocks = closure(FinalTransfer, [&](BasicBlock *BB) {
    return make_filter_range(predecessors(BB), [&](BasicBlock *Predecessor) {
      return C.Ramp.contains(Predecessor) &&
             none_of(*Predecessor, IsaPred<CoroSuspendInst>);
    });
  });
  auto IsSuspendedLocal = [](AllocaInst &Local) {
    return isInScopeAtSuspend(Local, /*OnlyFinal=*/true);
  };
  Flow Body = buildPointerFlow(C.F, Coroutines, TLI,
                               {CoroutineBudget, IsSuspendedLocal, &Blocks})
                  .Flow;
  EscapedObjects Escaped =
      solveForUnknownCaller(C.F, Body, /*HasPrivateResult=*/true);
  if (filterObjects(Body, Escaped, {Flow::Frame, Flow::SuspendedLocal}).any())
    return true;
  append_range(AnalyzedCallees, Escaped.AnalyzedCallees);
  return false;
}

NonEscapingFrames fermata::findNonEscapingFrames(Function &Caller,
                                                 const Summaries &Coroutines,
                                                 const TargetLibraryInfo &TLI) {
  FunctionPointerFlow Body =
      buildPointerFlow(Caller, Coroutines, TLI,
                       {CallerBudget + CallerBudgetPerInstruction *
                                           Caller.getInstructionCount()});
  // Unknown code can access the promise of a caller that is a coroutine.
  Body.Flow.Constraints.push_back(
      {Flow::Escape, Flow::NonZero, Flow::Empty, Body.Handle});
  EscapedObjects Escaped =
      solveForUnknownCaller(Caller, Body.Flow, /*HasPrivateResult=*/false);
  BitVector Parts = filterObjects(Body.Flow, Escaped, FrameParts);

  NonEscapingFrames Result{{}, std::move(Escaped.AnalyzedCallees)};
  for (auto [Call, Variables] : Body.RampCalls)
    if (auto [First, End] = Variables;
        First != End && Parts.find_first_in(First, End) < 0)
      Result.Calls.insert(Call);
  return Result;
}
