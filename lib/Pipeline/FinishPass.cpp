#include "Lower/Check/Output.h"
#include "Lower/Normalize/AwaitSuspend.h"
#include "Lower/Prepare/ContextSizes.h"
#include "Lower/Prepare/HiddenCallees.h"
#include "Lower/Prepare/Leftovers.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Optimize/Cache/Expand.h"
#include "Optimize/Elide/DurableStorage.h"
#include "Optimize/Elide/Export.h"
#include "Optimize/Elide/HeapCalls.h"
#include "Optimize/Elide/HeapOnly.h"
#include "Optimize/Elide/KeepRamps.h"
#include "Pipeline/Passes.h"
#include "Pipeline/SplitCoroutine.h"
#include "Report/CallSites.h"
#include "Report/Recorder.h"
#include "Support/Marks.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace fermata;

static ModuleState *findState(Module &M, ModuleAnalysisManager &MAM) {
  MAM.registerPass([] { return StateAnalysis(); });
  StateAnalysis::Result *Cached = MAM.getCachedResult<StateAnalysis>(M);
  return Cached ? Cached->State.get() : nullptr;
}

/// No optimizer may follow, and unoptimized code pays for each jump with a
/// store and a load of every live value. Debuggers of C++ need those jumps for
/// their lines, so the switch ABI keeps them.
static void splitAndStraighten(Function &F, Summaries &Coroutines,
                               FunctionAnalysisManager &FAM) {
  bool KeepsJumps = F.hasOptNone() || !collect<CoroIdInst>(F).empty();
  auto Straighten = [&](Function *Part) {
    if (KeepsJumps)
      return;
    FAM.invalidate(*Part, PreservedAnalyses::none());
    SimplifyCFGPass Simplify(SimplifyCFGOptions().speculateBlocks(false));
    FAM.invalidate(*Part, Simplify.run(*Part, FAM));
  };
  Straighten(&F);
  isolateIncompatibleWrappers(F, FAM.getResult<TargetIRAnalysis>(F));
  SplitContext Context;
  Context.Escape = analyzeFrameEscape(F, Coroutines,
                                      FAM.getResult<TargetLibraryAnalysis>(F));
  for_each(splitCoroutine(F, Coroutines, Context, FAM), Straighten);
  Straighten(&F);
}

static void splitRemaining(Module &M, Summaries &Coroutines,
                           ModuleAnalysisManager &MAM) {
  checkNotSplitByLLVM(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *F : to_vector(make_pointer_range(M)))
    if (F->isPresplitCoroutine() && !F->isDeclaration())
      splitAndStraighten(*F, Coroutines, FAM);
  revealContextSizes(M);
  for_each(M, revealSplitCallees);
  for_each(M, unpinThreadDependentValues);
}

/// Ordinary functions have waited until now, since a caller might have inlined
/// them and then owned the frames that they make.
static void inlineRemainingRamps(Module &M, ModuleState &State,
                                 ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  FunctionPassManager Tidy = buildTidyPipeline();
  Tidy.addPass(DSEPass());
  for (Function &F : M)
    if (inlineHeapRamps(F, State.Coroutines, State.HeapCalls, FAM)) {
      FAM.invalidate(F, PreservedAnalyses::none());
      Tidy.run(F, FAM);
    }
}

static void eraseUnusedFunctions(Module &M, ModuleAnalysisManager &MAM) {
  MAM.invalidate(M, PreservedAnalyses::none());
  GlobalDCEPass().run(M, MAM);
  MAM.invalidate(M, PreservedAnalyses::none());
}

PreservedAnalyses SplitNowPass::run(Module &M, ModuleAnalysisManager &MAM) {
  ModuleState *State = *IsNeeded ? findState(M, MAM) : nullptr;
  if (!State)
    return PreservedAnalyses::all();
  splitRemaining(M, State->Coroutines, MAM);
  return PreservedAnalyses::none();
}

PreservedAnalyses FinishPass::run(Module &M, ModuleAnalysisManager &MAM) {
  ModuleState *State = findState(M, MAM);
  if (!State) {
    emitRecord(M);
    return PreservedAnalyses::all();
  }
  splitRemaining(M, State->Coroutines, MAM);

  assumeUnplacedOnHeap(M, State->Coroutines);

  // Released entries may turn out to be unused, and a call in a function that
  // is deleted is not worth a remark.
  releaseEntries(M);
  finishExports(M);
  if (Optimizes) {
    eraseUnusedFunctions(M, MAM);
    absorbUnsharedStarts(M, State->Coroutines);
    inlineRemainingRamps(M, *State, MAM);
  } else if (Intrinsic::getDeclarationIfExists(&M, Intrinsic::coro_id_async)) {
    // The functions that make the tail calls have been inlined.
    eraseUnusedFunctions(M, MAM);
  }
  releaseRamps(M);
  for_each(M, moveFramesToStaticStorage);
  expandCacheCalls(M, MAM);
  State->HeapCalls.reportAll(M, State->Coroutines);
  emitRecord(M, State->Coroutines);

  for (Function &F : M)
    clearMarks(F, {Mark::Unoptimized, Mark::AfterLink, Mark::Temporary,
                   Mark::Frame, Mark::Unplaced, Mark::HeapFlag,
                   Mark::PlacedDestroy, Mark::DrivenDirectly, Mark::Guarded});
  eraseUnusedDeclarations(M);
  checkLoweredModule(M);

  PreservedAnalyses Preserved;
  Preserved.abandon<StateAnalysis>();
  return Preserved;
}
