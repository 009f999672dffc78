#include "Optimize/Resume/Peepholes.h"
#include "Support/Calls.h"

using namespace llvm;
using namespace fermata;

/// SimplifyCFG merges the stores of different states into one store of a phi,
/// which costs each suspend a move and a jump.
static void separateSuspendTails(Function &F) {
  for (StoreInst *Store : collect<StoreInst>(F)) {
    auto *State = dyn_cast<PHINode>(Store->getValueOperand());
    BasicBlock *Tail = Store->getParent();
    auto *Address = dyn_cast<GetElementPtrInst>(Store->getPointerOperand());
    if (!State || !Address || !isa<ReturnInst>(Tail->getTerminator()) ||
        State->getParent() != Tail || !State->hasOneUse() ||
        !Address->hasAllConstantIndices() ||
        !isa<Argument>(Address->getPointerOperand()) ||
        !all_of(State->incoming_values(), IsaPred<ConstantInt>) ||
        any_of(make_range(Tail->begin(), Store->getIterator()),
               [](Instruction &I) {
                 return I.mayReadOrWriteMemory() || I.mayHaveSideEffects();
               }) ||
        any_of(predecessors(Tail), [](BasicBlock *From) {
          return !isa<BranchInst>(From->getTerminator()) ||
                 !From->getSingleSuccessor();
        }))
      continue;
    for (auto [From, Number] : zip(State->blocks(), State->incoming_values())) {
      IRBuilder<> B(From->getTerminator());
      B.SetCurrentDebugLocation(Store->getDebugLoc());
      Value *Slot = B.Insert(Address->clone());
      Instruction *Copy = B.Insert(Store->clone());
      Copy->setOperand(0, Number);
      Copy->setOperand(1, Slot);
    }
    Store->eraseFromParent();
    State->eraseFromParent();
  }
}

/// The handle of a transfer replaces the frame in its register. Loaded while
/// the frame is still needed, it would take another one, and a move.
static void loadTargetsLast(Function &F, AAResults &AA) {
  for (BasicBlock &BB : F) {
    CallInst *Transfer = BB.getTerminatingMustTailCall();
    auto *Handle =
        Transfer ? dyn_cast<LoadInst>(Transfer->getArgOperand(0)) : nullptr;
    if (!Handle || !Handle->isSimple() || Handle->getParent() != &BB)
      continue;
    Instruction *Next = Handle->getNextNode();
    while (!is_contained(Next->operands(), Handle) && isSimpleStep(*Next) &&
           !isModSet(AA.getModRefInfo(Next, bytesOf(*Handle))))
      Next = Next->getNextNode();
    Handle->moveBefore(Next->getIterator());
  }
}

/// An address in the frame is free as part of an access. Kept from one block to
/// another, it takes an instruction and a register.
static void sinkAddresses(Function &F) {
  for (GetElementPtrInst *Address : collect<GetElementPtrInst>(F))
    if (Address->hasAllConstantIndices() &&
        isa<Argument>(Address->getPointerOperand()))
      copyToUses(*Address);
}

void fermata::applyPeepholes(Function &F, AAResults &AA) {
  separateSuspendTails(F);
  loadTargetsLast(F, AA);
  sinkAddresses(F);
}
