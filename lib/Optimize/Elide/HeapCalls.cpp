#include "Optimize/Elide/HeapCalls.h"
#include "Optimize/Elide/Budget.h"
#include "Support/Calls.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;
using namespace fermata;

static bool isWorthInlining(CallBase &Call, FunctionAnalysisManager &FAM) {
  Function &Caller = *Call.getFunction(), &Ramp = *Call.getCalledFunction();
  InlineParams Params = getInlineParams(
      /*OptLevel=*/2, Caller.hasMinSize() ? 2 : Caller.hasOptSize());
  std::optional<int> Cost =
      getInliningCostEstimate(Call, FAM.getResult<TargetIRAnalysis>(Ramp),
                              [&](Function &F) -> AssumptionCache & {
                                return FAM.getResult<AssumptionAnalysis>(F);
                              });
  return Cost && *Cost < Params.DefaultThreshold;
}

bool fermata::inlineHeapRamps(Function &F, const Summaries &Coroutines,
                              HeapCallReporter &Reporter,
                              FunctionAnalysisManager &FAM) {
  if (!isEnabled(Optimization::Elide, F))
    return false;
  SmallVector<CallBase *> Calls = collect<CallBase>(F);
  erase_if(Calls, [&](CallBase *Call) {
    return !Coroutines.find(*Call) ||
           !hasMark(*Call->getCalledFunction(), Mark::KeptRamp) ||
           Call->getCalledFunction() == &F ||
           hasMark(*Call->getCalledFunction(), Mark::Summary) ||
           Call->getAttributes().hasFnAttr(Attribute::NoInline) ||
           !canAffordToInline(*Call) || !isWorthInlining(*Call, FAM);
  });
  if (Calls.empty())
    return false;
  Reporter.report(Calls, Coroutines);
  for (CallBase *Call : Calls)
    inlineCall(*Call);
  for (CallInst *Call : collect<CallInst>(F))
    if (hasMark(*Call, Mark::KeptEntries) && !is_contained(Call->args(), &F))
      Call->eraseFromParent();
  return true;
}
