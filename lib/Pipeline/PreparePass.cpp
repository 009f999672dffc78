#include "Lower/Debug/DeadAssignments.h"
#include "Lower/Prepare/Annotations.h"
#include "Lower/Prepare/ContextSizes.h"
#include "Lower/Prepare/Handles.h"
#include "Lower/Prepare/HiddenCallees.h"
#include "Lower/Prepare/Leftovers.h"
#include "Lower/Prepare/Prepare.h"
#include "Lower/Prepare/SwiftAccessors.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Lower/Prepare/Verifier.h"
#include "Lower/Prepare/Wrappers.h"
#include "Optimize/Cache/Allocation.h"
#include "Pipeline/Passes.h"
#include "Report/Sites.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

/// Unsplit coroutines, and other callers of coroutine intrinsics, in order.
static SmallVector<Function *> findUsers(Module &M) {
  SmallPtrSet<Function *, 16> Callers;
  for (Function &F : M)
    if (isCoroutineIntrinsic(F))
      for (User *U : F.users())
        Callers.insert(cast<Instruction>(U)->getFunction());
  SmallVector<Function *> Users;
  for (Function &F : M)
    if (Callers.contains(&F) || (F.isPresplitCoroutine() && !F.isDeclaration()))
      Users.push_back(&F);
  return Users;
}

/// Only the switch ABI requires front ends to mark their coroutines. What
/// LLVM has split keeps its id, but neither suspends nor ends.
static bool isUnmarkedCoroutine(Function &F) {
  return any_of(instructions(F),
                IsaPred<AnyCoroIdRetconInst, CoroIdAsyncInst>) &&
         any_of(instructions(F), IsaPred<AnyCoroSuspendInst, AnyCoroEndInst>);
}

PreservedAnalyses PreparePass::run(Module &M, ModuleAnalysisManager &MAM) {
  MAM.registerPass([] { return StateAnalysis(); });
  if (MAM.getCachedResult<StateAnalysis>(M))
    return PreservedAnalyses::all();
  markSites(M);
  SmallVector<Function *> Users = findUsers(M);
  if (Users.empty())
    return PreservedAnalyses::all();

  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  letAccessorsCapture(M);
  computeThreadLocalAddresses(M);
  SmallVector<Function *> Unused;
  for (Function *F : Users) {
    // LLVM leaves unreachable suspends in the continuations that it makes.
    if (!F->isPresplitCoroutine())
      EliminateUnreachableBlocks(*F);
    unifyIntrinsics(*F);
    if (isUnmarkedCoroutine(*F))
      F->setPresplitCoroutine();
    if (Error Failure = verifyInput(*F)) {
      reportAndDiscard(*F, std::move(Failure));
      continue;
    }
    append_range(Unused, mergeEqualWrappers(*F));
    lowerHandleOperations(*F);
    replacePrepareIntrinsics(*F);
    foldLeftovers(*F);
    hideContextSizes(*F);
    if (F->isPresplitCoroutine()) {
      if (Error Failure =
              prepareCoroutine(*F, FAM.getResult<TargetLibraryAnalysis>(*F))) {
        reportAndDiscard(*F, std::move(Failure));
        continue;
      }
      endVariablesAtDeadJoins(*F);
      printPhase(Phase::Prepared, *F, [&](raw_ostream &OS) { OS << *F; });
    }
  }
  for (Function *Wrapper : Unused) {
    FAM.clear(*Wrapper, Wrapper->getName());
    Wrapper->eraseFromParent();
  }
  for (Function &F : M)
    if (!F.isPresplitCoroutine())
      dropElideSafe(F);
  pinInCallees(M);
  readAnnotations(M);
  applyBisectLimit(M);
  routeFramesThroughCache(M, FAM);
  eraseUnusedDeclarations(M);
  MAM.getResult<StateAnalysis>(M);
  return PreservedAnalyses::none();
}
