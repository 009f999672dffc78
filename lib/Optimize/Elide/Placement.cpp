#include "Optimize/Elide/Placement.h"
#include "Model/Header.h"
#include "Optimize/Elide/Budget.h"
#include "Optimize/Elide/DurableStorage.h"
#include "Optimize/Elide/LifetimeChecks.h"
#include "Optimize/Ownership/FrameEscape.h"
#include "Report/CallSites.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// In instructions. A larger Start is left to the inliner.
static constexpr unsigned MaxInlinedStart = 100, MaxInlinedStartForSize = 25;

namespace {
struct Child : Candidate {
  AllocaInst *Frame = nullptr;
};
} // namespace

static bool isCoroutineCall(const CallBase &Call, const Summaries &Coroutines) {
  const Function *Callee = Call.getCalledFunction();
  return Callee && (Callee->isPresplitCoroutine() || Coroutines.find(Callee));
}

bool fermata::callsCoroutine(Function &F, const Summaries &Coroutines) {
  return any_of(collect<CallBase>(F), [&](CallBase *Call) {
    return isCoroutineCall(*Call, Coroutines);
  });
}

/// What rules out elision at \p Site, whatever becomes of the handle.
static std::optional<HeapReason::Kind> findObstacle(CallBase &Site,
                                                    const Summary *Callee) {
  if (Site.getCalledFunction()->isPresplitCoroutine())
    return HeapReason::Recursive;
  if (!Callee)
    return HeapReason::Replaceable;
  if (!isEnabled(Optimization::Elide, *Site.getFunction()))
    return HeapReason::CallerNotOptimized;
  if (Callee->Obstacle || !Callee->Entries.Start)
    return HeapReason::DirectTooLate;
  if (Site.isMustTailCall() ||
      Site.getAttributes().hasFnAttr(Attribute::NoInline))
    return HeapReason::CallNoInline;
  return std::nullopt;
}

static HeapReason reasonFor(const PathEnd &Out, const Summary &Callee) {
  if (Callee.EndsInRamp && (!Callee.Flow || Callee.EscapesFromRamp))
    return {HeapReason::EscapesFromStack};
  if (Callee.Results.empty())
    return {HeapReason::Detached};
  const DebugLoc &At = Out.At->getDebugLoc();
  unsigned Line = At && !At.getInlinedAt() ? At.getLine() : 0;
  switch (Out.How) {
  case PathEnd::Return:
    return {HeapReason::Return, Line};
  case PathEnd::Throw:
    return {HeapReason::Throw, Line};
  case PathEnd::Repeat:
    return {HeapReason::Repeat, Line};
  case PathEnd::GiveUp:
    return {HeapReason::TooManyPaths};
  }
  llvm_unreachable("unknown end of a path");
}

/// After an earlier visit, a direct call of the destroy function may have been
/// inlined. No path then seems to destroy the frame, and that must not replace
/// the true reason.
static void noteFirstReason(CallBase &Site, const HeapReason &Why,
                            const Summaries &Coroutines) {
  if (!hasMark(Site, Mark::DrivenDirectly))
    noteHeap(Site, Why, Coroutines);
}

/// The calls in \p F whose frames \p F owns.
static SmallVector<Candidate, 0> findCandidates(Function &F,
                                                const Summaries &Coroutines,
                                                const DominatorTree &Tree,
                                                OwnershipAnalysis &Paths) {
  bool ReturnsTwice = callsSetjmp(F);
  SmallVector<Candidate, 0> Candidates;
  for (CallBase *Site : collect<CallBase>(F)) {
    if (!isCoroutineCall(*Site, Coroutines) ||
        !Tree.isReachableFromEntry(Site->getParent()))
      continue;
    const Summary *Callee = Coroutines.find(*Site);
    if (auto Obstacle = ReturnsTwice ? HeapReason::CallerUsesSetjmp
                                     : findObstacle(*Site, Callee)) {
      noteHeap(*Site, {*Obstacle}, Coroutines);
      continue;
    }
    Lifespan Life = Paths.followChild(*Site, *Callee, Tree);
    const PathEnd *Escape = Life.findEscape();
    if (Escape &&
        !(Site->hasFnAttr(Attribute::CoroElideSafe) && F.isPresplitCoroutine()))
      noteFirstReason(*Site, reasonFor(*Escape, *Callee), Coroutines);
    else
      Candidates.push_back({Site, Callee, std::move(Life), !Escape});
  }
  return Candidates;
}

/// Whether the user has declared that \p C, with all that is elided into it,
/// ends before its caller does.
static bool isNestedByAttribute(const Candidate &C) {
  return C.Site->hasFnAttr(Attribute::CoroElideSafe) &&
         !C.Callee->NeedsDurableStorage;
}

/// Removes the candidates whose storage could be released while other code has
/// a pointer into it. Returns the callees that this analysis has read.
static Witnesses dropEscapingCandidates(Function &F,
                                        SmallVectorImpl<Candidate> &Candidates,
                                        const Summaries &Coroutines,
                                        const TargetLibraryInfo &TLI) {
  if (Candidates.empty())
    return {};
  bool IsFrameDurable = F.isPresplitCoroutine() && hasDurableFrame(F, TLI);
  bool HasStaticStorage = canUseStaticStorage(F);
  std::optional<NonEscapingFrames> NonEscaping;
  for (Candidate &C : Candidates)
    C.HasDurableStorage = C.liesInFrame()
                              ? IsFrameDurable || isNestedByAttribute(C)
                              : HasStaticStorage;
  erase_if(Candidates, [&](const Candidate &C) {
    if (C.HasDurableStorage)
      return false;
    if (C.Callee->Flow && !NonEscaping)
      NonEscaping = findNonEscapingFrames(F, Coroutines, TLI);
    if (NonEscaping && NonEscaping->Calls.contains(C.Site))
      return false;
    noteFirstReason(*C.Site,
                    {C.liesInFrame() ? HeapReason::EscapesFromArena
                                     : HeapReason::EscapesFromStack},
                    Coroutines);
    return true;
  });
  return NonEscaping ? NonEscaping->AnalyzedCallees : Witnesses();
}

static void createFrame(Child &C) {
  Function &F = *C.Site->getFunction();
  IRBuilder<> B(&F.getEntryBlock().front());
  const SwitchEntries &Entries = C.Callee->Entries;
  C.Frame = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Entries.Size), nullptr,
                           "child");
  C.Frame->setAlignment(Entries.Alignment);
  setPlacedCoroutine(*C.Frame, *C.Site->getCalledFunction());
  if (C.HasDurableStorage)
    setMark(*C.Frame, Mark::DurableFrame);
  clearMark(*C.Site->getCalledFunction(), Mark::Unplaced);
  startLifetime(*C.Frame, C.Site->getIterator());
}

/// Ends the frame's lifetime in the blocks next to those that it exists in.
static void endAtFrontier(const Child &C) {
  BlockSet Frontier;
  for (BasicBlock *BB : C.Life.LiveBlocks)
    for (BasicBlock *Next : successors(BB))
      if (!C.Life.Entered.contains(Next) &&
          !isa<CatchSwitchInst>(Next->getTerminator()))
        Frontier.insert(Next);
  for (BasicBlock *BB : Frontier)
    endLifetime(*C.Frame, BB->getFirstInsertionPt());
}

/// Shows the optimizer which handle a ramp that stays a call has returned.
static void exposeHandle(CallBase &Start, const Summary &Callee, Value *Frame) {
  IRBuilder<> Before(&Start), B(&*afterCall(&Start));
  for (const HandleSlot &Result : Callee.Results) {
    Value *Handle = createAddress(Before, Frame, Result.IntoFrame);
    if (Result.Operand != HandleSlot::Result)
      B.CreateAlignedStore(Handle,
                           createAddress(B, Start.getArgOperand(Result.Operand),
                                         Result.Position),
                           Align(1));
    else if (Result.Position == HandleSlot::Itself &&
             Start.getType() == Handle->getType())
      Start.replaceAllUsesWith(Handle);
  }
}

static void startInFrame(const Child &C) {
  Function *Start = C.Callee->Entries.Start;
  IRBuilder<> B(C.Site);
  Value *Frame = B.CreateAddrSpaceCast(C.Frame, B.getPtrTy());
  CallBase *Call = replaceCallWithExtra(*C.Site, Start, Frame);
  unsigned Limit = Call->getFunction()->hasOptSize() ? MaxInlinedStartForSize
                                                     : MaxInlinedStart;
  bool IsInlined = Start->getInstructionCount() <= Limit &&
                   canAffordToInline(*Call) && inlineCall(*Call);
  if (!IsInlined && C.Life.HoldsResults)
    exposeHandle(*Call, *C.Callee, Frame);
}

std::optional<ChildBytes> fermata::placeChildren(Function &F,
                                                 const Summaries &Coroutines,
                                                 const TargetLibraryInfo &TLI) {
  DominatorTree Tree(F);
  OwnershipAnalysis Paths(F, Coroutines);
  SmallVector<Candidate, 0> Candidates =
      findCandidates(F, Coroutines, Tree, Paths);
  Witnesses AnalyzedCallees =
      dropEscapingCandidates(F, Candidates, Coroutines, TLI);
  ChildBytes Bytes = applyBudgets(F, Tree, Candidates);
  SmallVector<Child, 0> Children;
  for (Candidate &C : Candidates) {
    if (C.Refusal)
      noteFirstReason(*C.Site, *C.Refusal, Coroutines);
    else
      Children.push_back({std::move(C)});
  }
  if (Children.empty())
    return std::nullopt;
  pinWitnesses(Paths.witnesses());
  pinWitnesses(AnalyzedCallees);

  // A lifespan names blocks and instructions, so each step is done for all
  // children before the next step changes more of the code.
  for (Child &C : Children) {
    noteElided(*C.Site, C.Callee->Entries.Size, C.liesInFrame());
    createFrame(C);
    Bytes.NeedsDurableStorage |= C.HasDurableStorage && !isNestedByAttribute(C);
  }
  auto Proved =
      make_filter_range(Children, [](const Child &C) { return C.IsProved; });
  for_each(Proved, endAtFrontier);
  for (const Child &C : Proved)
    for (CallBase *Destroyer : C.Life.Destroyers)
      endLifetime(*C.Frame, afterCall(Destroyer));
  // A child from another file may have been built without the option.
  for (const Child &C : Children)
    if (shouldPoison() && C.Callee->Entries.Destroy)
      insertLifetimeChecks(*C.Site, *C.Frame, C.IsProved);
  clearTailCalls(F);
  for_each(Children, startInFrame);
  return Bytes;
}
