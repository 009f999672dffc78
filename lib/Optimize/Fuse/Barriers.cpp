#include "Optimize/Fuse/Barriers.h"
#include "Support/Barrier.h"
#include "Support/IR.h"

using namespace llvm;
using namespace fermata;

/// All that reads or writes \p Frame, or nothing if its address goes elsewhere.
static SmallVector<Instruction *> findAllAccesses(AllocaInst &Frame) {
  SmallSetVector<Instruction *, 16> Pointers, Accesses;
  Pointers.insert(&Frame);
  for (size_t N = 0; N != Pointers.size(); ++N)
    for (Use &U : Pointers[N]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst>(User))
        Pointers.insert(User);
      else if (isa<LoadInst, MemIntrinsic>(User) || isBarrier(*User) ||
               (isa<StoreInst>(User) &&
                U.getOperandNo() == StoreInst::getPointerOperandIndex()))
        Accesses.insert(User);
      else if (!isa<LifetimeIntrinsic, ICmpInst>(User) && !User->isDroppable())
        return {};
    }
  return to_vector(Accesses);
}

PreservedAnalyses RemoveBarriersPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  MapVector<AllocaInst *, SmallVector<Instruction *>> Barriers;
  for (Instruction &I : make_filter_range(instructions(F), isBarrier))
    if (auto *Frame =
            dyn_cast<AllocaInst>(I.getOperand(0)->stripInBoundsOffsets()))
      Barriers[Frame].push_back(&I);

  bool Changed = false;
  for (auto &[Frame, Own] : Barriers) {
    SmallVector<Instruction *> Accesses = findAllAccesses(*Frame);
    if (Accesses.empty())
      continue;
    for_each(make_pointee_range(Accesses), dropAliasMetadata);
    for (Instruction *Barrier : Own)
      Barrier->eraseFromParent();
    Changed = true;
  }
  return Changed ? PreservedAnalyses::allInSet<CFGAnalyses>()
                 : PreservedAnalyses::all();
}
