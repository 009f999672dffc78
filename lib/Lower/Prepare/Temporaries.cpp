#include "Lower/Prepare/Temporaries.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

void fermata::markTemporaries(Function &F) {
  for (AllocaInst *Local : collect<AllocaInst>(F))
    setMark(*Local, Mark::Temporary);
}

static void endBeforeSuspends(AllocaInst &Local, Instruction *Start) {
  forEachLater(*Start, [&](Instruction &I) {
    if (isa<CoroSaveInst, AnyCoroSuspendInst>(I)) {
      endLifetime(Local, I.getIterator());
      return false;
    }
    return !isa<LifetimeIntrinsic>(I) || markedPointer(I) != &Local;
  });
}

void fermata::endTemporaries(Function &F) {
  for (LifetimeIntrinsic *Marker : collect<LifetimeIntrinsic>(F)) {
    auto *Local = dyn_cast<AllocaInst>(markedPointer(*Marker));
    if (Local && Marker->getIntrinsicID() == Intrinsic::lifetime_start &&
        hasMark(*Local, Mark::Temporary))
      endBeforeSuspends(*Local, Marker);
  }
  // MemCpyOpt may merge a static alloca with one of the coroutine's own.
  for (AllocaInst *Local : collect<AllocaInst>(F))
    if (Local->isStaticAlloca())
      clearMark(*Local, Mark::Temporary);
}
