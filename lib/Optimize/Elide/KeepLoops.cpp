#include "Optimize/Elide/KeepLoops.h"
#include "Model/Coroutine.h"
#include "Support/Options.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace fermata;

void fermata::keepAwaitLoopsRolled(Function &F, const Summaries &Coroutines) {
  if (!isEnabled(Optimization::Elide, F))
    return;
  DominatorTree Tree(F);
  LoopInfo Loops(Tree);
  SmallPtrSet<Loop *, 8> Suspending;
  SmallSetVector<Loop *, 8> Starting;
  for (CallBase *Call : collect<CallBase>(F))
    for (Loop *L = Loops.getLoopFor(Call->getParent()); L;
         L = L->getParentLoop()) {
      if (isa<CoroSuspendInst>(Call))
        Suspending.insert(L);
      else if (Coroutines.find(*Call))
        Starting.insert(L);
    }
  for (Loop *L : Starting)
    if (Suspending.contains(L) && hasUnrollTransformation(L) == TM_Unspecified)
      L->setLoopAlreadyUnrolled();
}
