#include "Optimize/Fuse/HandleWrappers.h"
#include "Model/Header.h"
#include "Optimize/Elide/Budget.h"
#include "Support/Calls.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// In instructions.
static constexpr unsigned MaxWrapperSize = 40;

static bool isHandleWrapper(Function &F) {
  return !F.isPresplitCoroutine() && F.size() <= MaxWrapperSize &&
         F.getInstructionCount() <= MaxWrapperSize &&
         any_of(collect<CallBase>(F), [](CallBase *Call) {
           return matchHeaderCall(*Call).has_value();
         });
}

bool fermata::inlineHandleWrappers(Function &F) {
  std::optional<Function::ProfileCount> Calls = F.getEntryCount();
  if (!Calls || !Calls->getCount() || F.hasOptSize() ||
      !isEnabled(Optimization::Fuse, F))
    return false;
  bool Changed = false;
  for (CallBase *Call : collect<CallBase>(F))
    if (Function *Callee = Call->getCalledFunction();
        Callee && !Call->isNoInline() && isHandleWrapper(*Callee) &&
        canAffordToInline(*Call))
      Changed |= inlineCall(*Call);
  return Changed;
}
