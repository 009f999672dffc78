#include "Lower/Split.h"
#include "Lower/Check/Checker.h"
#include "Lower/Check/ExitPaths.h"
#include "Lower/Emit/Async.h"
#include "Lower/Emit/Retcon.h"
#include "Lower/Emit/Switch.h"
#include "Lower/Frame/SwitchFrame.h"
#include "Lower/Normalize/FixedAddresses.h"
#include "Lower/Prepare/EarlyUses.h"
#include "Lower/Prepare/Leftovers.h"
#include "Lower/Prepare/Prepare.h"
#include "Lower/Prepare/RampObjects.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

static FrameConstraints findConstraints(const Coroutine &C,
                                        const Liveness &Live,
                                        const SwitchRequest &Request) {
  switch (C.Kind) {
  case Abi::Switch:
    return switchRules(C, Live, Request);
  case Abi::Retcon:
  case Abi::RetconOnce:
    return retconRules(C);
  case Abi::Async:
    return asyncRules(C);
  }
  llvm_unreachable("unknown ABI");
}

static Error check(const Coroutine &C, const FramePlan &Plan) {
  if (C.Kind == Abi::Retcon || C.Kind == Abi::RetconOnce)
    if (Error Failure = checkBuffer(C, Plan))
      return Failure;
  return shouldVerify() ? checkPlan(C, Plan) : Error::success();
}

static SplitResult emit(const Body &Source, const SwitchRequest &Request) {
  SplitResult Result;
  switch (Source.C.Kind) {
  case Abi::Switch:
    Result.Entries = emitSwitch(Source, Request, Result.Created);
    break;
  case Abi::Retcon:
  case Abi::RetconOnce:
    emitRetcon(Source, Result.Created);
    break;
  case Abi::Async:
    emitAsync(Source, Result.Created);
    break;
  }
  for (Function *Entry : Result.Created) {
    foldLeftovers(*Entry);
    dropElideSafe(*Entry);
  }
  return Result;
}

/// Whether \p Object is the copy of a byval argument that only the ramp uses.
/// It has no lifetime markers, but ends when the ramp returns.
static bool isRampArgument(AllocaInst &Object, const Liveness &Live) {
  auto CopiesArgument = [](User *U) {
    auto *Copy = dyn_cast<MemCpyInst>(U);
    auto *Source = Copy ? dyn_cast<Argument>(Copy->getRawSource()) : nullptr;
    return Source && Source->hasByValAttr();
  };
  return !Live.Objects.find(&Object)->second.IsUsedWhenResumed &&
         any_of(Object.users(), CopiesArgument);
}

Expected<bool> fermata::fixEscapedAddresses(const Coroutine &C) {
  DominatorTree DT(C.F);
  SmallVector<AllocaInst *> Objects = collect<AllocaInst>(C.F);
  erase_if(Objects, [&](AllocaInst *Object) {
    return Object->hasMetadata(LLVMContext::MD_coro_outside_frame) ||
           !hasEarlyUse(*Object, *C.Begin, DT) ||
           isRelocatable(*Object, *C.Begin, DT);
  });
  if (Objects.empty())
    return false;
  Expected<Liveness> Live = analyzeLiveness(C);
  if (!Live)
    return Live.takeError();
  erase_if(Objects, [&](AllocaInst *Object) {
    if (Live->Objects.contains(Object) && !isRampArgument(*Object, *Live))
      return false;
    markOutsideFrame(*Object);
    return true;
  });
  if (Objects.empty())
    return false;
  if (Error Failure = assignFixedAddresses(C, Objects))
    return Failure;
  return true;
}

Expected<SplitResult> fermata::split(const Coroutine &C,
                                     const SwitchRequest &Request,
                                     const TargetTransformInfo &Target,
                                     PlanObserver Observe) {
  Expected<Liveness> Live = analyzeLiveness(C);
  // Only liveness tells which objects belong in the frame, and so need this
  // last rewrite. It can push further locals off the stack.
  while (Live && separateEarlyUses(to_vector(make_first_range(Live->Objects)),
                                   *C.Begin))
    Live = analyzeLiveness(C);
  if (!Live)
    return Live.takeError();
  printPhase(Phase::Liveness, C.F,
             [&](raw_ostream &OS) { Live->print(C, OS); });

  Expected<FramePlan> Plan =
      planFrame(C, *Live, findConstraints(C, *Live, Request));
  if (!Plan)
    return Plan.takeError();
  printPhase(Phase::Plan, C.F, [&](raw_ostream &OS) { Plan->print(OS); });

  if (Error Failure = check(C, *Plan))
    return Failure;
  Observe(*Live, *Plan,
          C.Kind == Abi::Switch ? allocationSize(C, *Plan) : Plan->Size);

  clearMarks(C.F, {Mark::DurableFrame, Mark::AwaitSuspend, Mark::Relocated});
  Body Source(C, *Live, *Plan, Target);
  std::optional<ExitPathChecker> Exits;
  if (shouldVerify())
    Exits.emplace(C, *Live, *Plan);
  SplitResult Result = emit(Source, Request);

  SmallVector<Function *> All = Result.Created;
  All.push_back(&C.F);
  for (Function *Emitted : All)
    if (Error Failure = Exits ? Exits->check(*Emitted) : Error::success())
      reportAndDiscard(*Emitted, std::move(Failure));
  return Result;
}

Expected<FrameEstimate> fermata::estimateFrame(const Coroutine &C) {
  Expected<Liveness> Live = analyzeLiveness(C);
  if (!Live)
    return Live.takeError();
  SwitchRequest OnStack;
  OnStack.Where = SwitchRequest::Stack;
  Expected<FramePlan> Plan =
      planFrame(C, *Live, switchRules(C, *Live, OnStack));
  if (!Plan)
    return Plan.takeError();
  return FrameEstimate{Plan->Size, needsRealignment(C, *Live)};
}
