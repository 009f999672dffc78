#include "Lower/Normalize/Terminators.h"
#include "Support/IR.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

void fermata::lowerComputedGotos(Function &F) {
  IntegerType *Word =
      F.getDataLayout().getIntPtrType(F.getContext(), F.getAddressSpace());
  DenseMap<BasicBlock *, ConstantInt *> Numbers;
  for (BasicBlock &BB : F)
    if (BlockAddress *Address = BlockAddress::lookup(&BB)) {
      ConstantInt *Number = ConstantInt::get(Word, Numbers.size() + 1);
      Numbers[&BB] = Number;
      Address->replaceAllUsesWith(
          ConstantExpr::getIntToPtr(Number, Address->getType()));
      Address->destroyConstant();
    }
  for (IndirectBrInst *Goto : collect<IndirectBrInst>(F)) {
    BasicBlock *Never = BasicBlock::Create(F.getContext(), "never", &F);
    IRBuilder<>(Never).CreateUnreachable();
    IRBuilder<> B(Goto);
    SwitchInst *Switch =
        B.CreateSwitch(B.CreatePtrToInt(Goto->getAddress(), Word), Never);
    for (BasicBlock *To : Goto->successors()) {
      ConstantInt *Number = Numbers.lookup(To);
      if (Number && Switch->findCaseValue(Number) == Switch->case_default())
        Switch->addCase(Number, To);
      else
        To->removePredecessor(Goto->getParent(), /*KeepOneInputPHIs=*/true);
    }
    Goto->eraseFromParent();
  }
}

void fermata::demoteAsmGotoOutputs(Function &F) {
  for (CallBrInst *Goto : collect<CallBrInst>(F)) {
    if (Goto->use_empty())
      continue;
    // A phi that takes an output needs a block of its own to reload it in.
    for (unsigned N = 0; N != Goto->getNumSuccessors(); ++N) {
      SplitCriticalEdge(Goto, N);
      FoldSingleEntryPHINodes(Goto->getSuccessor(N));
    }
    DemoteRegToStack(*Goto);
  }
}

/// A funclet pad and the edges into it have no room for a spill or a reload,
/// so its phis go through memory.
void fermata::demoteFuncletPhis(Function &F) {
  auto HasNoRoom = [](BasicBlock *BB) {
    return isa<CatchSwitchInst>(BB->getTerminator());
  };
  SmallVector<std::pair<PHINode *, AllocaInst *>> Demoted;
  for (PHINode *Phi : collect<PHINode>(F)) {
    if (!Phi->getParent()->isEHPad() || Phi->getParent()->isLandingPad())
      continue;
    AllocaInst *Slot =
        IRBuilder<>(&F.getEntryBlock().front())
            .CreateAlloca(Phi->getType(), nullptr, Phi->getName());
    Demoted.emplace_back(Phi, Slot);
    SmallVector<std::pair<BasicBlock *, Value *>> Pending{
        {Phi->getParent(), Phi}};
    while (!Pending.empty()) {
      auto [BB, Wanted] = Pending.pop_back_val();
      for (BasicBlock *From : predecessors(BB)) {
        Value *Incoming = Wanted->DoPHITranslation(BB, From);
        if (HasNoRoom(From))
          Pending.emplace_back(From, Incoming);
        else
          IRBuilder<>(From->getTerminator()).CreateStore(Incoming, Slot);
      }
    }
  }
  for (auto [Phi, Slot] : Demoted)
    Phi->dropAllReferences();
  for (auto [Phi, Slot] : Demoted) {
    for (Use *U : to_vector(make_pointer_range(Phi->uses())))
      if (U->get() == Phi)
        setUse(*U,
               IRBuilder<>(pointOfUse(*U)).CreateLoad(Phi->getType(), Slot));
    Phi->eraseFromParent();
  }
}

void fermata::separateInvokeResults(Function &F) {
  for (InvokeInst *Invoke : collect<InvokeInst>(F))
    if (!Invoke->use_empty()) {
      SplitCriticalEdge(Invoke, 0);
      FoldSingleEntryPHINodes(Invoke->getNormalDest());
    }
}
