#include "Optimize/Elide/Storage.h"
#include "Optimize/Elide/Export.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// Whether elision would repeat the ramp of \p F, and not just move it.
static bool elisionAddsCode(Function &F) {
  unsigned Calls = 0;
  for (User *U : F.users()) {
    auto *Call = dyn_cast<CallBase>(U);
    if (Call && Call->hasFnAttr(Attribute::CoroElideSafe))
      return false;
    Calls += !isa<CoroIdInst>(U);
  }
  return Calls > 1 || !F.isDiscardableIfUnused();
}

static bool isCalledInModule(const Function &F) {
  return any_of(F.users(), [](const User *U) {
    return isa<Instruction>(U) && !isa<CoroIdInst>(U);
  });
}

StorageChoice
fermata::chooseStorage(const Coroutine &C, const Summary &Facts,
                       const SplitContext &Context,
                       function_ref<std::optional<FrameEstimate>()> Estimate) {
  StorageChoice Choice;
  // A copy of this body may name symbols that only its own library can link.
  if (C.F.hasAvailableExternallyLinkage()) {
    Choice.Obstacle = HeapReason::ExternTemplate;
    return Choice;
  }
  Choice.Obstacle = Facts.Obstacle;
  // Without a suspend, LLVM's lowering allocates nothing, noinline or not.
  bool IsPlainFunction =
      C.Suspends.empty() && Facts.Obstacle == HeapReason::CalleeNoInline;
  if ((!Choice.Obstacle || IsPlainFunction) && Facts.EndsInRamp &&
      !Context.Escape.EscapesFromRamp) {
    Budgets Allowed = getBudgets();
    if (std::optional<FrameEstimate> Frame = Estimate();
        Frame && Frame->Size <= std::min(Allowed.Reentrant, Allowed.Total)) {
      Choice.Where = SwitchRequest::Stack;
      Choice.Obstacle.reset();
      return Choice;
    }
  }
  if (!Choice.Obstacle && C.F.hasMinSize() && elisionAddsCode(C.F))
    Choice.Obstacle = HeapReason::AddsCode;

  bool MayExport = Context.PrecedesLink && !Choice.Obstacle && canExport(C.F);
  Choice.HasCallers = Context.ServesCallers && !C.F.isInterposable() &&
                      (MayExport || isCalledInModule(C.F));
  if (Choice.HasCallers && !Choice.Obstacle) {
    Choice.Where = SwitchRequest::HeapOrOwner;
    Choice.MayExport = MayExport;
  }
  return Choice;
}
