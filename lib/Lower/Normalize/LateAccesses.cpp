#include "Lower/Normalize/LateAccesses.h"
#include "Lower/Normalize/SuspendEdges.h"
#include "Model/Coroutine.h"
#include "Model/Header.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace fermata;

static bool isLocalMemory(const Value *Pointer) {
  if (!Pointer->getType()->isPointerTy())
    return false;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  return any_of(Objects, isIdentifiedFunctionLocal);
}

/// Whether \p I reads or writes memory that only this function knows.
static bool accessesLocal(const Instruction &I) {
  // The target of a transfer may be a frame that await_suspend has just made.
  bool Transfers = hasMark(I, Mark::Transfer) ||
                   (I.hasOneUse() && loadedEntry(I.user_back()));
  return I.mayReadOrWriteMemory() && !Transfers && !I.isLifetimeStartOrEnd() &&
         !hasMark(I, Mark::Escape) && any_of(I.operand_values(), isLocalMemory);
}

/// Whether LLVM could have moved \p I across an unknown call. The counters of a
/// profile belong where they are, and their stores keep their loads there.
static bool canBeDelayed(const Instruction &I) {
  if (I.isVolatile() || I.isAtomic() || I.isTerminator())
    return false;
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return isLocalMemory(Store->getPointerOperand());
  if (const auto *Write = dyn_cast<MemIntrinsic>(&I))
    return isLocalMemory(Write->getRawDest());
  return isMovable(I) || (I.mayReadFromMemory() && !I.mayHaveSideEffects());
}

/// Replaces \p I by a copy at the start of each of \p Edges. The way to \p Exit
/// leaves the coroutine, so it needs no write.
static void sinkInto(Instruction &I, ArrayRef<BasicBlock *> Edges,
                     BasicBlock *Exit) {
  SSAUpdater Updater;
  Updater.Initialize(I.getType(), I.getName());
  SmallVector<Instruction *> Copies;
  for (BasicBlock *Edge : Edges) {
    if (Edge == Exit && I.mayWriteToMemory())
      continue;
    Copies.push_back(I.clone());
    Copies.back()->insertBefore(Edge->begin());
    Updater.AddAvailableValue(Edge, Copies.back());
  }
  for (Use &U : make_early_inc_range(I.uses()))
    Updater.RewriteUseAfterInsertions(U);
  I.eraseFromParent();
  for (Instruction *Copy : Copies)
    if (Copy->use_empty() && !Copy->mayWriteToMemory())
      Copy->eraseFromParent();
}

/// Gives each edge out of \p Region a block of its own, with no phi.
static SmallVector<BasicBlock *> separateEdges(const BlockSet &Region) {
  SmallVector<BasicBlock *> Edges;
  for (BasicBlock *BB : Region)
    for (unsigned N = 0; N != succ_size(BB); ++N) {
      Instruction *Fork = BB->getTerminator();
      if (Region.contains(Fork->getSuccessor(N)))
        continue;
      if (!Fork->getSuccessor(N)->getSinglePredecessor())
        SplitKnownCriticalEdge(Fork, N);
      Edges.push_back(Fork->getSuccessor(N));
      FoldSingleEntryPHINodes(Edges.back());
    }
  return Edges;
}

/// The blocks from \p First to the suspend.
static BlockSet findRest(BasicBlock *First, const BlockSet &Publishing) {
  return closure(First, [&](BasicBlock *BB) {
    SmallVector<BasicBlock *> Next;
    if (BB != Publishing.front())
      copy_if(successors(BB), std::back_inserter(Next),
              [&](BasicBlock *To) { return Publishing.contains(To); });
    return Next;
  });
}

/// Whether each way out of \p Region has passed its first block, and can take
/// code.
static bool canSinkOutOf(const BlockSet &Region) {
  auto IsInside = [&](BasicBlock *BB) { return Region.contains(BB); };
  return all_of(Region, [&](BasicBlock *BB) {
    return isa<BranchInst, SwitchInst>(BB->getTerminator()) &&
           (BB == Region.front() ? none_of(predecessors(BB), IsInside)
                                 : all_of(predecessors(BB), IsInside));
  });
}

/// Moves what can be delayed out of \p Region, from the end of its first block
/// back to \p Await.
static void sinkOutOf(const BlockSet &Region, CallBase &Await,
                      BasicBlock *Exit) {
  SmallSetVector<Instruction *, 8> Leaving;
  auto Stays = [&](User *U) {
    auto *I = cast<Instruction>(U);
    return Region.contains(I->getParent()) && !Leaving.contains(I);
  };
  for (Instruction &I : reverse(*Region.front())) {
    if (&I == &Await)
      break;
    if (canBeDelayed(I) && none_of(I.users(), Stays))
      Leaving.insert(&I);
  }
  if (all_of(Leaving, [](Instruction *I) { return isMovable(*I); }) ||
      !canSinkOutOf(Region))
    return;
  SmallVector<BasicBlock *> Edges = separateEdges(Region);
  for (Instruction *I : Leaving)
    sinkInto(*I, Edges, Exit);
}

/// LLVM can replace a phi of constants by the result of \p Await, if that
/// selected the path. The result cannot be spilled, so this restores the phi.
static void replaceResultByConstants(CallBase &Await,
                                     const BlockSet &Publishing) {
  SmallVector<Use *> LateUses;
  BranchInst *Branch = nullptr;
  for (Use &U : Await.uses()) {
    if (!Publishing.contains(pointOfUse(U)->getParent()))
      LateUses.push_back(&U);
    else if (isa<BranchInst>(U.getUser()))
      Branch = cast<BranchInst>(U.getUser());
  }
  if (!Branch || LateUses.empty())
    return;
  SSAUpdater Updater;
  Updater.Initialize(Await.getType(), Await.getName());
  Updater.AddAvailableValue(Await.getParent(), &Await);
  for (unsigned Index : {0, 1}) {
    SplitCriticalEdge(Branch, Index);
    Updater.AddAvailableValue(
        Branch->getSuccessor(Index),
        ConstantInt::getBool(Await.getContext(), Index == 0));
  }
  for (Use *U : LateUses)
    Updater.RewriteUseAfterInsertions(*U);
}

static Error sinkPastSuspend(CallBase &Await, CoroSuspendInst &Suspend) {
  replaceResultByConstants(Await, publishingBlocks(Suspend));
  BlockSet Publishing = publishingBlocks(Suspend);
  BasicBlock *Exit = Suspend.getNextNode()->getSuccessor(0);
  BlockSet Late = findRest(Await.getParent(), Publishing);
  for (BasicBlock *BB : reverse(Late))
    sinkOutOf(findRest(BB, Publishing), Await, Exit);
  for (BasicBlock *BB : Late)
    for (Instruction &I : *BB)
      if ((BB != Await.getParent() || Await.comesBefore(&I)) &&
          accessesLocal(I))
        return refuse(I, "it uses a local between await_suspend and the "
                         "suspend, where the frame may be gone");
  return Error::success();
}

Error fermata::sinkLateAccesses(Function &F) {
  for (CoroSuspendInst *Suspend : collect<CoroSuspendInst>(F)) {
    SmallVector<CallBase *, 1> Awaits;
    for (BasicBlock *BB : publishingBlocks(*Suspend))
      for (Instruction &I : *BB)
        if (hasMark(I, Mark::AwaitSuspend))
          Awaits.push_back(cast<CallBase>(&I));
    for (CallBase *Await : Awaits)
      if (Error Failure = sinkPastSuspend(*Await, *Suspend))
        return Failure;
  }
  return Error::success();
}
