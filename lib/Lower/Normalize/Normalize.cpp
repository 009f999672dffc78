#include "Lower/Normalize/Normalize.h"
#include "Lower/Normalize/AwaitSuspend.h"
#include "Lower/Normalize/DynamicMemory.h"
#include "Lower/Normalize/LateAccesses.h"
#include "Lower/Normalize/SuspendEdges.h"
#include "Lower/Normalize/SwiftError.h"
#include "Lower/Normalize/Terminators.h"
#include "Lower/Prepare/AddressSpaces.h"
#include "Lower/Prepare/RampObjects.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace fermata;

/// The caller's copy of a byval argument dies when the ramp returns.
static void copyByValArguments(CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  const DataLayout &DL = F.getDataLayout();
  DominatorTree Tree(F);
  for (Argument &A : F.args()) {
    auto IsLate = [&](Use &U) { return Tree.dominates(&Begin, U); };
    if (!A.hasByValAttr() || A.use_empty())
      continue;
    bool OnlyLate = all_of(A.uses(), IsLate);
    IRBuilder<> B(&F.getEntryBlock().front());
    Type *Contents = A.getParamByValType();
    AllocaInst *Copy = B.CreateAlloca(Contents, nullptr, A.getName() + ".copy");
    Copy->setAlignment(
        A.getParamAlign().value_or(DL.getABITypeAlign(Contents)));
    // Only the original had to escape.
    A.replaceUsesWithIf(
        Copy, [](Use &U) { return !hasMark(*U.getUser(), Mark::Escape); });
    if (OnlyLate)
      B.SetInsertPoint(Begin.getNextNode());
    B.CreateMemCpy(Copy, Copy->getAlign(), &A, A.getParamAlign(),
                   DL.getTypeAllocSize(Contents));
  }
}

/// A retcon frame is freed by coro.end. Moves an unwinding one past the code
/// that prepares to rethrow, which may read locals.
static void sinkUnwindingEnds(Function &F) {
  for (CoroEndInst *End : collect<CoroEndInst>(F)) {
    Instruction *Term = End->getParent()->getTerminator();
    auto Rest = make_range(std::next(End->getIterator()), Term->getIterator());
    if (End->isUnwind() && isa<ResumeInst>(Term) && End->use_empty() &&
        none_of(Rest, [](Instruction &I) { return I.mayHaveSideEffects(); }))
      End->moveBefore(Term->getIterator());
  }
}

/// Unoptimized code keeps an exception in an alloca while it frees the frame.
/// As a value, it is known not to cross a suspend.
static void promoteSurvivors(CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  BlockSet Freed = blocksAfterFree(F);
  if (isa<AnyCoroIdRetconInst>(Begin.getId()))
    for (CoroEndInst *End : collect<CoroEndInst>(F))
      if (End->isUnwind())
        insertAll(Freed, reachableFrom(End->getParent()));
  SmallVector<AllocaInst *> Locals = collect<AllocaInst>(F);
  erase_if(Locals, [&](AllocaInst *Local) {
    return !Local->isStaticAlloca() ||
           Local->hasMetadata(LLVMContext::MD_coro_outside_frame) ||
           !isAllocaPromotable(Local) || none_of(Local->users(), [&](User *U) {
             return isa<LoadInst>(U) &&
                    Freed.contains(cast<LoadInst>(U)->getParent());
           });
  });
  if (Locals.empty())
    return;
  DominatorTree Tree(F);
  PromoteMemToReg(Locals, Tree);
}

/// Removing a block can leave a branch with only one way to go.
static void removeDeadPaths(Function &F) {
  for (bool Again = true; std::exchange(Again, false);) {
    EliminateUnreachableBlocks(F);
    for (BranchInst *Branch : collect<BranchInst>(F))
      if (Branch->isConditional() && isa<ConstantInt>(Branch->getCondition()))
        Again |= ConstantFoldTerminator(Branch->getParent());
  }
}

/// Replaces each coro.async.resume whose suspend has been deleted by null.
static void foldOrphanedContinuations(Function &F) {
  SmallPtrSet<const Value *, 8> Continuations;
  for (auto *Suspend : collect<CoroSuspendAsyncInst>(F))
    Continuations.insert(Suspend->getResumeFunction());
  for (auto *Resume : collect<CoroAsyncResumeInst>(F))
    if (!Continuations.contains(Resume))
      replaceAndErase(Resume, Constant::getNullValue(Resume->getType()));
}

/// Ends a block after coro.begin and each coro.end, and starts one at each
/// coro.free, so that the frame exists for whole blocks.
static void isolateIntrinsics(Function &F) {
  for (IntrinsicInst *Call : collect<IntrinsicInst>(F)) {
    if (isa<CoroBeginInst, AnyCoroEndInst>(Call))
      Call->getParent()->splitBasicBlock(
          Call->getNextNode(), isa<CoroBeginInst>(Call) ? "begun" : "ended");
    else if (isa<CoroFreeInst>(Call))
      Call->getParent()->splitBasicBlock(Call, "free");
  }
}

/// Whether each use of \p I is better off with a copy of its own than with a
/// spill: addresses at a constant offset, and what the lowering will replace.
static bool belongsAtUses(const Instruction &I) {
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return GEP->hasAllConstantIndices();
  if (isa<PtrToIntInst>(I))
    return isa<AllocaInst>(I.getOperand(0));
  if (isa<AddrSpaceCastInst, BitCastInst>(I))
    return I.getType()->isPointerTy();
  return isa<IsInRampInst, CoroSizeInst, CoroAlignInst, CoroEndResults>(I);
}

static void sinkToUses(Function &F) {
  for (BasicBlock *BB : post_order(&F))
    for (Instruction &I : make_early_inc_range(reverse(*BB)))
      if (belongsAtUses(I))
        copyToUses(I);
}

/// Liveness takes a marker to speak of one whole local. A local that has any
/// other kind of marker does without them.
static void erasePartialLifetimes(Function &F) {
  SmallVector<const Value *> Objects;
  for (LifetimeIntrinsic *Marker : collect<LifetimeIntrinsic>(F))
    if (!marksWholeLocal(*Marker)) {
      getUnderlyingObjects(markedPointer(*Marker), Objects, /*LI=*/nullptr,
                           /*MaxLookup=*/0);
      Marker->eraseFromParent();
    }
  for (const Value *Object : Objects)
    if (const auto *Local = dyn_cast<AllocaInst>(Object))
      eraseLifetimeMarkers(*const_cast<AllocaInst *>(Local));
}

Expected<Coroutine> fermata::normalize(Function &F) {
  CoroBeginInst &Begin = *collect<CoroBeginInst>(F).front();
  unpinThreadDependentValues(F);

  lowerComputedGotos(F);
  demoteAsmGotoOutputs(F);

  // Memory.
  erasePartialLifetimes(F);
  gatherAllocas(F.getEntryBlock());
  if (Error Failure = lowerDynamicMemory(Begin))
    return Failure;
  copyByValArguments(Begin);
  carrySwiftErrors(F);
  if (isa<AnyCoroIdRetconInst>(Begin.getId()))
    sinkUnwindingEnds(F);
  promoteSurvivors(Begin);
  for (AllocaInst *Local : collect<AllocaInst>(F))
    useGenericPointers(*Local);

  // Control flow.
  lowerAwaitSuspends(F);
  separateSuspendEdges(F);
  removeDeadPaths(F);
  foldOrphanedContinuations(F);
  if (Error Failure = sinkLateAccesses(F))
    return Failure;
  demoteFuncletPhis(F);
  isolateIntrinsics(F);
  separateInvokeResults(F);

  sinkToUses(F);
  Coroutine C = recognize(F);
  unescapeRampObjects(F, C.Resumed);
  return C;
}
