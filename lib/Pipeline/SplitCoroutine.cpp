#include "Pipeline/SplitCoroutine.h"
#include "Lower/Check/Output.h"
#include "Lower/Normalize/Normalize.h"
#include "Lower/Prepare/Leftovers.h"
#include "Lower/Prepare/Prepare.h"
#include "Lower/Split.h"
#include "Optimize/Elide/Export.h"
#include "Optimize/Elide/FinishedChildren.h"
#include "Optimize/Elide/LifetimeChecks.h"
#include "Optimize/Elide/Recycle.h"
#include "Optimize/Ownership/Callees.h"
#include "Optimize/Ownership/Summarize.h"
#include "Optimize/Resume/CleanupPhis.h"
#include "Optimize/Resume/EarlyState.h"
#include "Optimize/Resume/NeverResumed.h"
#include "Optimize/Resume/StateGroups.h"
#include "Pipeline/GlobalsAA.h"
#include "Report/Frames.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

/// Tells \p S, if given, what depends on the layout of the frame.
static Expected<SplitResult> splitAndReport(const Coroutine &C,
                                            const SwitchRequest &Request,
                                            FunctionAnalysisManager &FAM,
                                            Summary *S = nullptr) {
  return split(C, Request, FAM.getResult<TargetIRAnalysis>(C.F),
               [&](const Liveness &Live, const FramePlan &Plan, uint64_t Size) {
                 if (S && Request.Where != SwitchRequest::Stack)
                   S->Cache = cacheUseOf(C.F, Size, Plan.Alignment);
                 reportFrame(C, Live, Plan, Size, Request);
               });
}

static Expected<SplitResult> splitSwitch(const Coroutine &C,
                                         Summaries &Coroutines,
                                         const SplitContext &Context,
                                         FunctionAnalysisManager &FAM) {
  Function &F = C.F;
  auto Estimate = [&] { return expectedToOptional(estimateFrame(C)); };

  // Decide, without changing any IR.
  Summary S = summarize(C, Coroutines, FAM.getResult<TargetLibraryAnalysis>(F));
  S.Flow = Context.Escape.Flow;
  S.EscapesFromRamp = Context.Escape.EscapesFromRamp;
  StorageChoice Storage = chooseStorage(C, S, Context, Estimate);
  SwitchRequest Request;
  Request.Where = Storage.Where;
  Request.ResumeGroups = groupStates(C);
  Request.NeedsResume = Storage.HasCallers;
  Request.NeedsFinish = Request.isPlaceable() && isWorthFinishing(C);
  SmallVector<CallBase *> Recycled;
  if (Request.isPlaceable())
    Recycled = findRecyclableCalls(C, S, Coroutines, S.RestsOn);
  // Alignment past the allocator's would need room in each reused block.
  std::optional<FrameEstimate> Frame =
      Recycled.empty() ? std::nullopt : Estimate();
  Request.HasSpareWord =
      Frame && !Frame->IsOverAligned && maxUnusedBlocks(Frame->Size) > 1;
  Request.RampMustForward = Storage.MayExport && !Request.HasSpareWord;
  uint64_t SpareOffset = spareWordOffset(F);
  StringRef OperatorNew = markText(F, Mark::GlobalAllocator);
  bool StartsAlone =
      Request.ResumeGroups.empty()
          ? count_if(C.Suspends, std::mem_fn(&Suspend::Resume)) == 1
          : Request.ResumeGroups.front().size() == 1;

  // Rewrite what the decisions need, and split.
  if (Request.Where == SwitchRequest::Stack || Request.HasSpareWord)
    pinWitnesses(S.RestsOn);
  if (Request.Where == SwitchRequest::Stack)
    pinWitnesses(Context.Escape.AnalyzedCallees);
  if (Request.isPlaceable() && shouldPoison())
    recordDestruction(C);
  Function *Release = Frame && Request.HasSpareWord
                          ? prepareRecycling(C, S, Recycled, Frame->Size, FAM)
                          : nullptr;
  Expected<SplitResult> Result =
      Request.HasSpareWord ? splitAndReport(recognize(F), Request, FAM, &S)
                           : splitAndReport(C, Request, FAM, &S);
  if (!Result)
    return Result;
  if (Release) {
    finishRecycling(F, Result->Entries, SpareOffset, OperatorNew,
                    Result->Created);
    Result->Created.insert(Result->Created.begin(), Release);
  }
  if (Request.isPlaceable() && StartsAlone)
    storeStateEarly(F, Result->Entries);

  // Publish.
  S.Obstacle =
      Request.HasSpareWord ? HeapReason::StartsRecursion : Storage.Obstacle;
  S.IsOnStack = Request.Where == SwitchRequest::Stack;
  S.HasCallers = Storage.HasCallers;
  S.IdleBytes = Context.Children.Idle;
  S.NeedsDurableStorage = Context.Children.NeedsDurableStorage;
  S.Entries = Result->Entries;
  remarkOnGrowth(F, S.Entries.Size, Context.Children.Size);
  if (Request.RampMustForward)
    exportSummary(F, S);
  else if (Request.isPlaceable() && !Request.HasSpareWord)
    setMark(F, Mark::Unplaced);
  printPhase(Phase::Summary, F, [&](raw_ostream &OS) { S.print(OS); });
  Coroutines.publish(F, std::move(S));
  return Result;
}

static Expected<SplitResult> normalizeAndSplit(Function &F,
                                               Summaries &Coroutines,
                                               const SplitContext &Context,
                                               FunctionAnalysisManager &FAM) {
  Expected<Coroutine> Normal = normalize(F);
  if (!Normal)
    return Normal.takeError();
  dropUnusedPhiInputs(F);
  Expected<bool> Changed = fixEscapedAddresses(*Normal);
  if (!Changed)
    return Changed.takeError();
  Coroutine C = *Changed ? recognize(F) : std::move(*Normal);
  printPhase(Phase::Normal, F, [&](raw_ostream &OS) { OS << F; });
  if (C.Kind != Abi::Switch)
    return splitAndReport(C, {}, FAM);
  if (dropResumptions(C, Coroutines))
    return splitSwitch(recognize(F), Coroutines, Context, FAM);
  return splitSwitch(C, Coroutines, Context, FAM);
}

SmallVector<Function *> fermata::splitCoroutine(Function &F,
                                                Summaries &Coroutines,
                                                const SplitContext &Context,
                                                FunctionAnalysisManager &FAM) {
  EliminateUnreachableBlocks(F);
  // The optimizer may have found that it never begins.
  if (collect<CoroBeginInst>(F).empty()) {
    forgetPreparation(F);
    foldLeftovers(F);
    return {};
  }
  Expected<SplitResult> Result = normalizeAndSplit(F, Coroutines, Context, FAM);
  if (!Result) {
    reportAndDiscard(F, Result.takeError());
    return {};
  }

  SmallVector<Function *> All{&F};
  append_range(All, Result->Created);
  for_each(make_pointee_range(All), checkSplitFunction);
  refreshGlobalsAA(All, FAM);
  printPhase(Phase::Split, F, [&](raw_ostream &OS) {
    interleave(make_pointee_range(All), OS, "\n");
  });
  return Result->Created;
}
