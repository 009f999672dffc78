#include "Lower/Normalize/SuspendEdges.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Model/Coroutine.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace fermata;

bool fermata::isMovable(const Instruction &I) {
  if (isa<PHINode, AllocaInst>(I) || I.isTerminator() || I.isEHPad() ||
      I.mayReadOrWriteMemory() || I.mayHaveSideEffects() ||
      I.getType()->isTokenTy())
    return false;
  const auto *Call = dyn_cast<CallBase>(&I);
  return !Call || (isa<IntrinsicInst>(Call) && !mayDependOnThread(Call) &&
                   !Call->isConvergent());
}

/// The optimizer may have sunk arithmetic to between the save and the suspend,
/// where its result could not be spilled. Moves what it can before the save.
static void isolateSave(CoroSuspendInst &Suspend) {
  IRBuilder<> B(&Suspend);
  if (!Suspend.getCoroSave())
    Suspend.setArgOperand(
        0, B.CreateIntrinsic(Intrinsic::coro_save, {},
                             ConstantPointerNull::get(B.getPtrTy())));
  CoroSaveInst *Save = Suspend.getCoroSave();
  while (isMovable(*Save->getNextNode()) ||
         Save->getNextNode()->isLifetimeStartOrEnd())
    Save->moveAfter(Save->getNextNode());
  BasicBlock *Before = Save->getParent();
  Before->splitBasicBlock(Save, "save");

  BlockSet Publishing = publishingBlocks(Suspend);
  auto IsLate = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    return I && Publishing.contains(I->getParent());
  };
  for (BasicBlock *BB : reverse(Publishing))
    for (Instruction &I : make_early_inc_range(*BB))
      if (isMovable(I) && isSafeToSpeculativelyExecute(&I) &&
          none_of(I.operands(), IsLate)) {
        I.dropUBImplyingAttrsAndMetadata();
        I.moveBefore(Before->getTerminator()->getIterator());
      }
}

/// Makes the uses of \p I past the publishing blocks compute it again in \p
/// Tail, if they come after the suspend.
static void recomputeInTail(Instruction &I, BasicBlock *Tail,
                            const BlockSet &Publishing) {
  SmallVector<Use *> Later;
  for (Use &U : I.uses())
    if (!Publishing.contains(pointOfUse(U)->getParent()))
      Later.push_back(&U);
  if (Later.empty())
    return;
  Instruction *Copy = I.clone();
  Copy->insertBefore(Tail->getFirstInsertionPt());
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  Updater.AddAvailableValue(I.getParent(), &I);
  Updater.AddAvailableValue(Tail, Copy);
  for (Use *U : Later)
    Updater.RewriteUseAfterInsertions(*U);
  for (Instruction *Unused : {Copy, &I})
    if (Unused->use_empty())
      Unused->eraseFromParent();
}

/// Moves what isolateSave() had to leave, to \p Tail, just after the suspend.
static void sinkPastSuspend(CoroSuspendInst &Suspend, BasicBlock *Tail) {
  BlockSet Publishing = publishingBlocks(Suspend);
  for (BasicBlock *BB = Suspend.getParent(); BB && Publishing.contains(BB);
       BB = BB == Suspend.getCoroSave()->getParent()
                ? nullptr
                : BB->getUniquePredecessor())
    for (Instruction &I : make_early_inc_range(reverse(*BB)))
      if (isMovable(I))
        recomputeInTail(I, Tail, Publishing);
}

/// Copies \p Tail to the end of each of its predecessors, and deletes it.
static void duplicateIntoEdges(BasicBlock *Tail, ArrayRef<BasicBlock *> Edges) {
  std::vector<ValueToValueMapTy> Maps(Edges.size());
  for (auto [Edge, Map] : zip(Edges, Maps)) {
    Edge->getTerminator()->eraseFromParent();
    for (Instruction &I : *Tail) {
      if (auto *Phi = dyn_cast<PHINode>(&I)) {
        Map[Phi] = Phi->getIncomingValueForBlock(Edge);
        continue;
      }
      Instruction *Copy = I.clone();
      Copy->insertInto(Edge, Edge->end());
      RemapFlags Local = RF_NoModuleLevelChanges | RF_IgnoreMissingLocals;
      RemapInstruction(Copy, Map, Local);
      RemapDbgRecordRange(Tail->getModule(), Copy->cloneDebugInfoFrom(&I), Map,
                          Local);
      Map[&I] = Copy;
      if (Value *Simple = simplifyInstruction(Copy, Tail->getDataLayout());
          isa_and_nonnull<Constant>(Simple) && !Copy->mayHaveSideEffects())
        replaceAndErase(Copy, Simple);
    }
    for (BasicBlock *Next : successors(Edge))
      for (PHINode &Phi : Next->phis()) {
        Value *Incoming = Phi.getIncomingValueForBlock(Tail);
        Value *Mapped = Map.lookup(Incoming);
        Phi.addIncoming(Mapped ? Mapped : Incoming, Edge);
      }
  }

  for (BasicBlock *Next : successors(Tail))
    Next->removePredecessor(Tail, /*KeepOneInputPHIs=*/true);
  Tail->getTerminator()->eraseFromParent();
  for (Instruction &I : *Tail) {
    SSAUpdater Updater;
    Updater.Initialize(I.getType(), I.getName());
    for (auto [Edge, Map] : zip(Edges, Maps))
      Updater.AddAvailableValue(Edge, Map.lookup(&I));
    for (Use &U : make_early_inc_range(I.uses()))
      if (cast<Instruction>(U.getUser())->getParent() != Tail)
        Updater.RewriteUse(U);
  }
  Tail->dropAllReferences();
  Tail->eraseFromParent();
  for (BasicBlock *Edge : Edges)
    ConstantFoldTerminator(Edge, /*DeleteDeadConditions=*/true);
}

static bool canDuplicate(BasicBlock *Tail) {
  return isa<BranchInst, SwitchInst>(Tail->getTerminator()) &&
         none_of(*Tail, [](Instruction &I) {
           auto *Call = dyn_cast<CallBase>(&I);
           return I.getType()->isTokenTy() || isa<AnyCoroSuspendInst>(I) ||
                  (Call && Call->cannotDuplicate());
         });
}

using EdgeWeights = SmallDenseMap<BasicBlock *, uint64_t>;

static EdgeWeights findWeights(Instruction &Branch) {
  EdgeWeights ByTarget;
  if (SmallVector<uint32_t> Weights; extractBranchWeights(Branch, Weights))
    for (auto [Target, Weight] : zip(successors(&Branch), Weights))
      ByTarget[Target] += Weight;
  return ByTarget;
}

/// Gives each edge of \p Fork the weight of the block that it leads on to.
static void copyWeights(EdgeWeights ByTarget, SwitchInst &Fork) {
  if (ByTarget.empty())
    return;
  // Where ways share a block, the weight goes to resuming rather than leaving.
  SmallVector<uint64_t, 3> Weights(3);
  for (unsigned N : {1, 2, 0})
    Weights[N] =
        std::exchange(ByTarget[Fork.getSuccessor(N)->getSingleSuccessor()], 0);
  setScaledWeights(Fork, Weights);
}

/// Makes \p Edge unreachable.
static void forbid(BasicBlock *Edge, bool Trap) {
  changeToUnreachable(&Edge->front());
  if (Trap)
    IRBuilder<>(&Edge->front())
        .CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
}

static void separateSwitchEdges(CoroSuspendInst &Suspend) {
  isolateSave(Suspend);
  BasicBlock *Head = Suspend.getParent();
  Function &F = *Head->getParent();
  BasicBlock *Tail = Head->splitBasicBlock(Suspend.getNextNode());
  sinkPastSuspend(Suspend, Tail);

  IRBuilder<> B(Tail, Tail->begin());
  PHINode *Way = B.CreatePHI(Suspend.getType(), 3);
  Suspend.replaceAllUsesWith(Way);
  B.SetCurrentDebugLocation(Suspend.getDebugLoc());
  auto AddEdge = [&](StringRef Name, int8_t Result) {
    B.SetInsertPoint(BasicBlock::Create(F.getContext(), Name, &F, Tail));
    B.CreateBr(Tail);
    Way->addIncoming(ConstantInt::getSigned(Way->getType(), Result),
                     B.GetInsertBlock());
    return B.GetInsertBlock();
  };
  BasicBlock *Exit = AddEdge("exit", -1);
  BasicBlock *Resume = AddEdge("resume", 0);
  BasicBlock *Destroy = AddEdge("destroy", 1);
  Head->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Head);
  SwitchInst *Fork = B.CreateSwitch(&Suspend, Exit);
  Fork->addCase(B.getInt8(0), Resume);
  Fork->addCase(B.getInt8(1), Destroy);

  if (canDuplicate(Tail)) {
    EdgeWeights Weights = findWeights(*Tail->getTerminator());
    duplicateIntoEdges(Tail, {Exit, Resume, Destroy});
    copyWeights(Weights, *Fork);
  }
  if (Suspend.isFinal())
    forbid(Resume, /*Trap=*/false);
  else if (hasMark(Suspend, Mark::NeverDestroyed))
    forbid(Destroy, /*Trap=*/shouldVerify());
}

static void separateContinuation(AnyCoroSuspendInst &Suspend) {
  BasicBlock *Resume =
      Suspend.getParent()->splitBasicBlock(Suspend.getNextNode(), "resume");
  if (Suspend.use_empty())
    return;
  auto *Result = new FreezeInst(&Suspend, "resumed", Resume->begin());
  Suspend.replaceAllUsesWith(Result);
  Result->setOperand(0, &Suspend);
}

void fermata::separateSuspendEdges(Function &F) {
  for (AnyCoroSuspendInst *Suspend : collect<AnyCoroSuspendInst>(F)) {
    if (auto *Switched = dyn_cast<CoroSuspendInst>(Suspend))
      separateSwitchEdges(*Switched);
    else
      separateContinuation(*Suspend);
  }
}
