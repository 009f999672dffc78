#include "Optimize/Resume/EarlyState.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace fermata;

/// The stores of \p Resume to its own frame at \p Offset.
static SmallVector<StoreInst *> findStores(Function &Resume, int64_t Offset) {
  SmallVector<StoreInst *> Stores = collect<StoreInst>(Resume);
  erase_if(Stores, [&](StoreInst *Store) {
    return locationOf(Store->getPointerOperand(), Resume.getDataLayout()) !=
           Location{Resume.getArg(0), Offset};
  });
  return Stores;
}

void fermata::storeStateEarly(const Function &Ramp,
                              const SwitchEntries &Entries) {
  Function &Resume = *Entries.Groups.front();
  SmallVector<StoreInst *> States = findStores(Resume, Entries.StateOffset),
                           Headers = findStores(Resume, 0);
  if (!isEnabled(Optimization::Lean, Resume) || States.size() != 1 ||
      Headers.size() > 1)
    return;
  // Anyone may ask a running coroutine whether it is done.
  StoreInst *First = Headers.empty() ? States.front() : Headers.front();
  if (!Headers.empty() && (!isa<Function>(First->getValueOperand()) ||
                           First->getParent() != States.front()->getParent()))
    return;
  // An earlier call could leave in the old state, by a throw or a jump.
  DominatorTree Tree(Resume);
  if (any_of(collect<CallBase>(Resume), [&](CallBase *Call) {
        return !Tree.dominates(First, Call) &&
               (isRealCall(*Call) || Call->mayThrow() || Call->doesNotReturn());
      }))
    return;

  remark(RemarkKind::Passed, "SavedEarly", *First, [&] {
    return quotedName(Ramp) + " enters this state as soon as it starts";
  });
  IRBuilder<> B(Resume.front().getTerminator());
  for (StoreInst *Store : concat<StoreInst *>(Headers, States)) {
    int64_t Offset = Store == States.front() ? Entries.StateOffset : 0;
    B.CreateStore(Store->getValueOperand(),
                  createAddress(B, Resume.getArg(0), Offset));
    Store->eraseFromParent();
  }
}
