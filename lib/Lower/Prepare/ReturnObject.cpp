#include "Lower/Prepare/ReturnObject.h"
#include "Lower/Prepare/ExceptionPaths.h"
#include "Lower/Prepare/FailedState.h"
#include "Lower/Prepare/Mismatch.h"
#include "Lower/Prepare/RampObjects.h"
#include "Model/Coroutine.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

namespace {
/// `if (Flag) Destroy(Object);` for an object outside the frame.
struct GuardedCleanup {
  AllocaInst *Flag;
  LoadInst *Test;
  CallBase *Destroy;
};
} // namespace

/// The block that follows \p Call, if nothing else is done on the way there.
static BasicBlock *findJoin(CallBase &Call) {
  Instruction *Next = Call.getNextNode();
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call);
      Invoke && Invoke->getUnwindDest()->phis().empty())
    Next = &Invoke->getNormalDest()->front();
  return isa_and_nonnull<BranchInst>(Next)
             ? Next->getParent()->getSingleSuccessor()
             : nullptr;
}

/// The load of a local flag that \p BB branches on, or null.
static LoadInst *findFlagTest(BasicBlock &BB) {
  auto *Branch = dyn_cast<BranchInst>(BB.getTerminator());
  auto *Test = Branch && Branch->isConditional()
                   ? dyn_cast<LoadInst>(Branch->getCondition())
                   : nullptr;
  return Test && isa<AllocaInst>(Test->getOperand(0)) && Test->hasOneUse() &&
                 Test->getNextNode() == Branch
             ? Test
             : nullptr;
}

/// The call with one argument that \p Action consists of, if \p Join follows.
static CallBase *findDestructorCall(BasicBlock *Action, BasicBlock *Join) {
  auto *Destroy = dyn_cast<CallBase>(&Action->front());
  return Destroy && findJoin(*Destroy) == Join &&
                 isa<GlobalValue>(Destroy->getCalledOperand()) &&
                 !isa<IntrinsicInst>(Destroy) && Destroy->arg_size() == 1
             ? Destroy
             : nullptr;
}

static bool destroysResult(const CallBase &Destroy) {
  const auto *Object = dyn_cast<Argument>(Destroy.getArgOperand(0));
  return Object && Object->hasStructRetAttr();
}

static bool isOnRampStack(const Value *Object) {
  if (const auto *Local = dyn_cast<AllocaInst>(Object))
    return Local->hasMetadata(LLVMContext::MD_coro_outside_frame);
  const auto *Result = dyn_cast<Argument>(Object);
  return Result && Result->hasStructRetAttr();
}

/// The blocks that can run after a suspend, before the coroutine ends.
static BlockSet findResumedBlocks(Function &F) {
  SmallVector<BasicBlock *> Reentries;
  for (SwitchInst *Fork : collect<SwitchInst>(F))
    if (isa<CoroSuspendInst>(Fork->getCondition()))
      for (auto Case : Fork->cases())
        Reentries.push_back(Case.getCaseSuccessor());
  auto Ends = [](BasicBlock *BB) {
    return any_of(*BB, [](Instruction &I) {
      auto *End = dyn_cast<CoroEndInst>(&I);
      return End && End->isFallthrough();
    });
  };
  BlockSet Resumed =
      closure(Reentries, [&](BasicBlock *BB) -> SmallVector<BasicBlock *, 4> {
        if (Ends(BB))
          return {};
        auto *Branch = dyn_cast<BranchInst>(BB->getTerminator());
        if (Branch && Branch->isConditional())
          if (auto *Known = dyn_cast<ConstantInt>(Branch->getCondition()))
            return {successorOn(*Branch, *Known)};
        return resumedSuccessors(BB);
      });
  Resumed.remove_if(Ends);
  return Resumed;
}

static std::optional<GuardedCleanup> matchCleanup(BasicBlock &BB) {
  LoadInst *Test = findFlagTest(BB);
  Instruction *Branch = BB.getTerminator();
  CallBase *Destroy = Test ? findDestructorCall(Branch->getSuccessor(0),
                                                Branch->getSuccessor(1))
                           : nullptr;
  if (!Destroy || !isOnRampStack(Destroy->getArgOperand(0)))
    return std::nullopt;
  return GuardedCleanup{cast<AllocaInst>(Test->getOperand(0)), Test, Destroy};
}

/// If the two types differ only in const, clang builds the object in the result
/// and cleans up with `if (alive) if (!returned) destroy(result)`. But it sets
/// `returned` only after all cleanups. On a normal path it is always true.
static void keepReturnedObject(Function &F) {
  for (BasicBlock &BB : F) {
    LoadInst *Returned = findFlagTest(BB);
    BasicBlock *Before = BB.getSinglePredecessor();
    LoadInst *Alive = Returned && Before ? findFlagTest(*Before) : nullptr;
    Instruction *Branch = BB.getTerminator();
    CallBase *Destroy = Alive ? findDestructorCall(Branch->getSuccessor(1),
                                                   Branch->getSuccessor(0))
                              : nullptr;
    if (!Destroy || !destroysResult(*Destroy) || Returned != &BB.front())
      continue;
    Value *Flag = Returned->getOperand(0);
    replaceAndErase(Alive, ConstantInt::getFalse(F.getContext()));
    replaceAndErase(Returned, ConstantInt::getTrue(F.getContext()));
    if (none_of(Flag->users(), IsaPred<LoadInst>))
      for (User *U : make_early_inc_range(Flag->users()))
        if (auto *Store = dyn_cast<StoreInst>(U))
          Store->eraseFromParent();
  }
}

/// Returns the end of a new block that only the ramp runs, just before \p I.
static Instruction *insertRampOnlyBlock(Instruction *I) {
  IRBuilder<> B(I);
  return SplitBlockAndInsertIfThen(IsInRampInst::create(B), I,
                                   /*Unreachable=*/false);
}

/// Inserts the cleanup before \p I, for the ramp alone and at most once.
static CallInst *insertCleanup(const GuardedCleanup &Model, Instruction *I) {
  IRBuilder<> B(insertRampOnlyBlock(I));
  Value *Pending = B.CreateLoad(B.getInt1Ty(), Model.Flag);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Pending, B.GetInsertPoint(),
                                             /*Unreachable=*/false));
  B.CreateStore(B.getFalse(), Model.Flag);
  auto *Invoke = dyn_cast<InvokeInst>(Model.Destroy);
  CallInst *Destroy = Invoke ? createCallMatchingInvoke(Invoke)
                             : cast<CallInst>(Model.Destroy->clone());
  Destroy->insertBefore(B.GetInsertPoint());
  return Destroy;
}

/// The landing pad for an exception from \p Destroy, if that call is repeated
/// where the ramp returns. The frame is not the ramp's to clean up there.
static BasicBlock *createPadAtReturn(InvokeInst &Destroy) {
  BasicBlock *Pad = Destroy.getUnwindDest();
  if (isTerminateHandler(Pad))
    return Pad;
  BasicBlock *Freed = findBlockAfterFree(Pad);
  if (!Freed || !Freed->phis().empty() || !Pad->getSingleSuccessor())
    return nullptr;
  ValueToValueMapTy Map;
  BasicBlock *Copy = CloneBasicBlock(Pad, Map, ".return", Pad->getParent());
  remapInstructionsInBlocks(Copy, Map);
  Copy->getTerminator()->setSuccessor(0, Freed);
  return Copy;
}

static void moveCleanupsToRamp(Function &F, const BlockSet &Resumed) {
  SmallVector<GuardedCleanup> Cleanups;
  for (BasicBlock &BB : F)
    if (std::optional<GuardedCleanup> Cleanup = matchCleanup(BB))
      Cleanups.push_back(*Cleanup);
  if (none_of(Cleanups, [&](const GuardedCleanup &C) {
        return Resumed.contains(C.Test->getParent());
      }))
    return;

  // Leave alone a flag that is read by anything but the cleanups found.
  const GuardedCleanup &Model = Cleanups.front();
  auto IsSame = [&](const GuardedCleanup &C) {
    return C.Flag == Model.Flag &&
           C.Destroy->getArgOperand(0) == Model.Destroy->getArgOperand(0) &&
           C.Destroy->getCalledOperand() == Model.Destroy->getCalledOperand();
  };
  size_t Readers = count_if(Model.Flag->users(), [](User *U) {
    return !isa<StoreInst>(U) && !hasMark(*U, Mark::Escape);
  });
  if (!all_of(Cleanups, IsSame) || Readers != Cleanups.size())
    return;

  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.CreateStore(B.getFalse(), Model.Flag);
  markOutsideFrame(*Model.Flag);
  BlockSet Normal = normallyReachableFrom(&F.getEntryBlock());
  auto *Throwing = find_if(Cleanups, [&](const GuardedCleanup &C) {
    return isa<InvokeInst>(C.Destroy) && Normal.contains(C.Test->getParent());
  });
  for (CoroEndInst *End : collect<CoroEndInst>(F)) {
    if (!End->isFallthrough() || destroysResult(*Model.Destroy))
      continue;
    CallInst *Destroy = insertCleanup(Model, End);
    if (Throwing != Cleanups.end())
      if (BasicBlock *Pad =
              createPadAtReturn(*cast<InvokeInst>(Throwing->Destroy)))
        changeToInvokeAndSplitBasicBlock(Destroy, Pad);
  }
  for (const GuardedCleanup &Cleanup : Cleanups) {
    CallInst *Moved = insertCleanup(Cleanup, Cleanup.Test);
    CallBase *Old = Cleanup.Destroy;
    if (auto *Invoke = dyn_cast<InvokeInst>(Old)) {
      changeToInvokeAndSplitBasicBlock(Moved, Invoke->getUnwindDest());
      Old = changeToCall(Invoke);
    }
    replaceAndErase(Cleanup.Test, B.getFalse());
    Old->eraseFromParent();
  }
}

/// A call in resumed code that is given an object of the ramp, or null.
static CallBase *findResumedUse(Function &F) {
  for (BasicBlock *BB : findResumedBlocks(F))
    for (Instruction &I : *BB)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !isa<IntrinsicInst>(Call) &&
          any_of(Call->args(), isOnRampStack))
        return Call;
  return nullptr;
}

void fermata::repairReturnObject(Function &F) {
  keepReturnedObject(F);
  if (!findResumedUse(F))
    return;
  moveCleanupsToRamp(F, findResumedBlocks(F));
  if (CallBase *Left = findResumedUse(F))
    reportMismatch(*Left, "the cleanup of the return object",
                   "it may run after the first call has returned");
}
