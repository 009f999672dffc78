#include "Optimize/Ownership/Origin.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Analysis/MemorySSA.h"

using namespace llvm;
using namespace fermata;

/// Whether \p Ramp can reach the variable \p Result through one argument only.
/// Its summary knows of no other write to it.
static bool hasOneWayTo(CallBase &Ramp, Value *Result,
                        FunctionAnalysisManager &FAM) {
  Function &F = *Ramp.getFunction();
  auto MayReach = [&](Value *Argument) {
    return Argument->getType()->isPointerTy() &&
           !FAM.getResult<AAManager>(F).isNoAlias(Argument, Result);
  };
  return count_if(Ramp.args(), MayReach) == 1 &&
         !mayBeCapturedBefore(Result, Ramp,
                              FAM.getResult<DominatorTreeAnalysis>(F));
}

/// The call that is all that ever writes \p Variable, if there is one.
static CallBase *findOnlyWriter(AllocaInst &Variable) {
  CallBase *Writer = nullptr;
  for (User *U : Variable.users()) {
    if (isa<LoadInst, LifetimeIntrinsic>(U))
      continue;
    if (Writer || !isa<CallBase>(U))
      return nullptr;
    Writer = cast<CallBase>(U);
  }
  return Writer;
}

/// The call that has returned, and was the last to write what \p Load reads.
static CallBase *findWriter(LoadInst &Load, AllocaInst &Variable,
                            FunctionAnalysisManager &FAM) {
  Function &F = *Load.getFunction();
  CallBase *Writer = findOnlyWriter(Variable);
  if (!Writer) {
    MemorySSA &Memory = FAM.getResult<MemorySSAAnalysis>(F).getMSSA();
    if (auto *Clobber = dyn_cast<MemoryDef>(
            Memory.getWalker()->getClobberingMemoryAccess(&Load)))
      Writer = dyn_cast_or_null<CallBase>(Clobber->getMemoryInst());
  }
  return Writer && FAM.getResult<DominatorTreeAnalysis>(F).dominates(Writer,
                                                                     &Load)
             ? Writer
             : nullptr;
}

Origin fermata::findOrigin(Value *Handle, Function &F, SummaryLookup SummaryOf,
                           FunctionAnalysisManager &FAM) {
  const DataLayout &DL = F.getDataLayout();
  Location At = locationOf(Handle, DL);
  if (isa<AllocaInst>(At.Base))
    return {At.Offset == 0 ? placedCoroutine(At.Base) : nullptr};

  auto *Creator = dyn_cast<CallBase>(At.Base);
  auto *Load = dyn_cast<LoadInst>(At.Base);
  Location Slot = Load ? locationOf(Load->getPointerOperand(), DL) : Location();
  if (auto *Variable = dyn_cast_or_null<AllocaInst>(Slot.Base);
      Variable && Load->isSimple())
    Creator = findWriter(*Load, *Variable, FAM);
  const Summary *Callee = Creator ? SummaryOf(*Creator) : nullptr;
  if (!Callee || !Callee->NeverFails ||
      (Load && !hasOneWayTo(*Creator, Slot.Base, FAM)))
    return {};

  auto IsHandle = [&](const HandleSlot &Result) {
    if (Result.IntoFrame + At.Offset != 0)
      return false;
    if (Result.Operand == HandleSlot::Result)
      return !Load && Result.Position == HandleSlot::Itself;
    // Nothing but the ramp may write the variable, now or later.
    return Callee->Arguments[Result.Operand] != Access::Escapes &&
           Slot == locationOf(Creator->getArgOperand(Result.Operand), DL) +
                       Result.Position;
  };
  return any_of(Callee->Results, IsHandle)
             ? Origin{Creator->getCalledFunction(), Creator}
             : Origin();
}
