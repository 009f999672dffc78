#include "Lower/Debug/DeadAssignments.h"
#include "Lower/Normalize/AwaitSuspend.h"
#include "Lower/Prepare/HiddenCallees.h"
#include "Lower/Prepare/PromotedCalls.h"
#include "Lower/Prepare/Temporaries.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Optimize/Elide/Devirtualize.h"
#include "Optimize/Elide/DirectCalls.h"
#include "Optimize/Elide/FinishedChildren.h"
#include "Optimize/Elide/GuardedCalls.h"
#include "Optimize/Elide/HeapCalls.h"
#include "Optimize/Elide/KeepLoops.h"
#include "Optimize/Elide/KeepRamps.h"
#include "Optimize/Elide/Placement.h"
#include "Optimize/Fuse/Barriers.h"
#include "Optimize/Fuse/Fuse.h"
#include "Optimize/Fuse/HandleWrappers.h"
#include "Optimize/Resume/HoistWrappers.h"
#include "Optimize/Resume/MergeCleanups.h"
#include "Pipeline/CallGraph.h"
#include "Pipeline/Passes.h"
#include "Pipeline/SplitCoroutine.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace fermata;

/// In instructions.
static constexpr unsigned MaxInlinedTransfer = 30;

/// One run of the pass on one component of the call graph.
class LowerPass::Visit {
public:
  LowerPass &Pass;
  ModuleState &State;
  FunctionAnalysisManager &FAM;
  CallGraphEditor Graph;

  void run();

private:
  void optimizeFunction(Function &F);
  bool optimizeChildren(Function &F, ChildBytes &Bytes);
  void lowerCoroutine(Function &F);
  void optimizeEntries(Function &Ramp, ArrayRef<Function *> Created,
                       const Summary *S);

  bool mayMergeWithUnsplitCoroutine();
  void runPasses(FunctionPassManager &Passes, Function &F);
};

void LowerPass::Visit::runPasses(FunctionPassManager &Passes, Function &F) {
  // Code may have been inlined since the last run.
  if (F.isPresplitCoroutine()) {
    endTemporaries(F);
    pinThreadDependentValues(F);
  }
  FAM.invalidate(F, PreservedAnalyses::none());
  if (!F.hasOptNone())
    Passes.run(F, FAM);
}

/// Returns whether any child was fused.
bool LowerPass::Visit::optimizeChildren(Function &F, ChildBytes &Bytes) {
  if (std::optional<ChildBytes> Placed = placeChildren(
          F, State.Coroutines, FAM.getResult<TargetLibraryAnalysis>(F))) {
    Bytes = *Placed;
    runPasses(Pass.Tidy, F);
  }
  makeCallsDirect(F, State.Coroutines, FAM);
  return fuseChildren(F, State.Coroutines, FAM,
                      [&] { runPasses(Pass.Tidy, F); });
}

/// For any function that is not an unsplit coroutine.
void LowerPass::Visit::optimizeFunction(Function &F) {
  bool Changed = revealSplitCallees(F);
  Changed |= unpinThreadDependentValues(F);
  auto Entry = State.IsColdEntry.find(&F);
  bool IsEntry = Entry != State.IsColdEntry.end();
  bool IsCold = IsEntry && Entry->second;
  if (!IsEntry && callsCoroutine(F, State.Coroutines)) {
    inlineHandleWrappers(F);
    runPasses(Pass.Tidy, F);
    ChildBytes Unused;
    optimizeChildren(F, Unused);
    Changed = true;
  }
  Changed |= expectFinishedChildren(F, State.Coroutines, IsCold);
  Changed |= !RemoveBarriersPass().run(F, FAM).areAllPreserved();
  markTemporaries(F);
  if (Changed)
    Graph.update(F);
}

/// Such a function is made of simplified code, and will be simplified again in
/// its callers. A whole run of the pipeline on it would be wasted.
static bool isOnlyForInlining(Function &Entry, const SwitchEntries &Entries) {
  if (&Entry == Entries.Resume)
    return Entries.Groups.size() > 1;
  return (&Entry == Entries.Start || &Entry == Entries.Finish) &&
         none_of(collect<CallBase>(Entry), [](CallBase *Call) {
           Function *Callee = Call->getCalledFunction();
           return Callee && !Callee->isDeclaration() && !Call->isNoInline();
         });
}

/// Inlining the start of a child saves a few instructions, whatever its size,
/// and a chain of awaits would be repeated at each of its links.
static void limitTransferInlining(Function &Entry) {
  ptrdiff_t Limit = Entry.hasOptSize() ? 0 : MaxInlinedTransfer;
  auto Counts = [](Instruction &I) {
    return !isa<GetElementPtrInst>(I) && !loadedEntry(&I);
  };
  for (CallInst *Call : collect<CallInst>(Entry))
    if (Function *Target = Call->getCalledFunction();
        Target && Call->isMustTailCall() &&
        count_if(instructions(Target), Counts) > Limit)
      Call->setIsNoInline();
}

/// \p S is null in the ABIs that have no summary.
void LowerPass::Visit::optimizeEntries(Function &Ramp,
                                       ArrayRef<Function *> Created,
                                       const Summary *S) {
  State.IsColdEntry[&Ramp] = false;
  for (Function *Entry : Created) {
    bool IsDestroy = S && Entry == S->Entries.Destroy;
    State.IsColdEntry[Entry] = IsDestroy;
    runPasses(Pass.Tidy, *Entry);
    if (IsDestroy && mergeEqualCleanups(*Entry))
      runPasses(Pass.Tidy, *Entry);
    markTemporaries(*Entry);
  }
  if (!S)
    return;
  for (Function *Entry : S->Entries.Groups) {
    limitTransferInlining(*Entry);
    if (isEnabled(Optimization::Lean, *Entry))
      setMark(*Entry, Mark::Tune);
  }
  if (S->HasCallers)
    keepRamp(Ramp, Created);
}

void LowerPass::Visit::lowerCoroutine(Function &F) {
  revealSplitCallees(F);
  inlineHandleWrappers(F);
  isolateIncompatibleWrappers(F, FAM.getResult<TargetIRAnalysis>(F));
  hoistSimpleWrappers(F);
  endVariablesAtDeadJoins(F);
  keepAwaitLoopsRolled(F, State.Coroutines);
  runPasses(Pass.Simplify, F);
  SplitContext Context{/*ServesCallers=*/true, Pass.PrecedesLink};
  Context.Escape = analyzeFrameEscape(F, State.Coroutines,
                                      FAM.getResult<TargetLibraryAnalysis>(F));
  if (callsCoroutine(F, State.Coroutines)) {
    bool Changed = optimizeChildren(F, Context.Children);
    Changed |= guardDestroyCalls(F, State.Coroutines);
    Changed |= inlineHeapRamps(F, State.Coroutines, State.HeapCalls, FAM);
    if (Changed)
      runPasses(Pass.Simplify, F);
  }
  printPhase(Phase::Placed, F, [&](raw_ostream &OS) { OS << F; });

  SmallVector<Function *> Created =
      splitCoroutine(F, State.Coroutines, Context, FAM);
  const Summary *S = State.Coroutines.find(&F);
  optimizeEntries(F, Created, S);

  Graph.addSplitFunctions(F, Created);
  // The last one in is the first one out.
  Graph.visitNext(F);
  for (Function *Entry : reverse(Created))
    if (!S || !isOnlyForInlining(*Entry, S->Entries))
      Graph.visitNext(*Entry);
}

/// When a call becomes direct, components of the graph may merge, but only
/// within the part whose functions all refer to each other.
bool LowerPass::Visit::mayMergeWithUnsplitCoroutine() {
  LazyCallGraph::RefSCC &Outer = Graph.component().getOuterRefSCC();
  if (&Outer == State.FullySplit)
    return false;
  for (LazyCallGraph::SCC &Component : reverse(Outer))
    for (LazyCallGraph::Node &N : Component)
      if (N.getFunction().isPresplitCoroutine())
        return true;
  State.FullySplit = &Outer;
  return false;
}

/// LLVM simplifies the component after this pass, and then runs coro-split on
/// it. If simplifying merged it with an unsplit coroutine, LLVM would split
/// that one. Where this can happen, we simplify here, lower whatever has
/// joined, and tell LLVM that nothing is left to simplify.
void LowerPass::Visit::run() {
  SmallPtrSet<Function *, 4> Done;
  SmallVector<Function *> Simplified;
  // A function that leaves the component is visited again with its new one.
  for (bool Again = true; std::exchange(Again, false);)
    for (LazyCallGraph::Node *N :
         to_vector(make_pointer_range(Graph.component()))) {
      Function &F = N->getFunction();
      if (!Graph.contains(F) || !Done.insert(&F).second)
        continue;
      Again = true;
      repairPromotedCalls(F);
      if (F.isPresplitCoroutine())
        lowerCoroutine(F);
      else
        optimizeFunction(F);
      if (mayMergeWithUnsplitCoroutine() &&
          !FAM.getCachedResult<ShouldNotRunFunctionPassesAnalysis>(F)) {
        runPasses(Pass.Simplify, F);
        Graph.update(F);
        Simplified.push_back(&F);
      }
    }
  for (Function *F : Simplified)
    FAM.getResult<ShouldNotRunFunctionPassesAnalysis>(*F);
}

/// No LowerPass will visit these, but LLVM's own cleanup would. Most are dead,
/// but the graph also misses what only the resolver of an ifunc refers to.
static void splitOutsideGraph(Module &M, Summaries &Coroutines,
                              LazyCallGraph &Graph,
                              FunctionAnalysisManager &FAM) {
  for (Function *F : to_vector(make_pointer_range(M)))
    if (F->isPresplitCoroutine() && !F->isDeclaration() && !Graph.lookup(*F)) {
      splitCoroutine(*F, Coroutines, {}, FAM);
      FAM.clear(*F, F->getName());
    }
}

FunctionPassManager fermata::buildTidyPipeline() {
  FunctionPassManager Tidy;
  Tidy.addPass(RemoveBarriersPass());
  Tidy.addPass(SROAPass(SROAOptions::ModifyCFG));
  Tidy.addPass(EarlyCSEPass(/*UseMemorySSA=*/true));
  Tidy.addPass(InstCombinePass());
  Tidy.addPass(DevirtualizePass());
  // A branch on the state of a fused child must stay one, for jump threading.
  Tidy.addPass(SimplifyCFGPass(SimplifyCFGOptions().speculateBlocks(false)));
  return Tidy;
}

LowerPass::LowerPass(std::string Spelling, FunctionPassManager Simplify,
                     bool PrecedesLink)
    : LoweringPass(std::move(Spelling)), Simplify(std::move(Simplify)),
      Tidy(buildTidyPipeline()), PrecedesLink(PrecedesLink) {}

PreservedAnalyses LowerPass::run(LazyCallGraph::SCC &Component,
                                 CGSCCAnalysisManager &AM, LazyCallGraph &Graph,
                                 CGSCCUpdateResult &Update) {
  Module &M = *Component.begin()->getFunction().getParent();
  StateAnalysis::Result *Cached =
      AM.getResult<ModuleAnalysisManagerCGSCCProxy>(Component, Graph)
          .getCachedResult<StateAnalysis>(M);
  if (!Cached) {
    for (LazyCallGraph::Node &N : Component)
      if (N.getFunction().isPresplitCoroutine())
        M.getContext().emitError(
            "fermata-lower needs fermata-prepare to run before it");
    return PreservedAnalyses::all();
  }
  auto &FAM = AM.getResult<FunctionAnalysisManagerCGSCCProxy>(Component, Graph)
                  .getManager();
  if (!std::exchange(Cached->State->HasSplitOutsideGraph, true))
    splitOutsideGraph(M, Cached->State->Coroutines, Graph, FAM);
  Visit{*this, *Cached->State, FAM, {Component, Graph, AM, FAM, Update}}.run();

  // The analyses of each function that changed are invalidated already.
  PreservedAnalyses Preserved =
      PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  Preserved.preserve<FunctionAnalysisManagerCGSCCProxy>();
  return Preserved;
}
