#include "Lower/Prepare/FailedState.h"
#include "Lower/Prepare/Mismatch.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace fermata;

static BranchInst *findRampTest(CoroEndInst &End) {
  auto *Test = dyn_cast<BranchInst>(End.getParent()->getTerminator());
  if (End.hasOperandBundles() || !Test || !Test->isConditional() ||
      Test->getSuccessor(0) == Test->getSuccessor(1))
    return nullptr;
  auto *InRamp = dyn_cast<IsInRampInst>(Test->getCondition());
  return InRamp && InRamp == End.getNextNode() && InRamp->getNextNode() == Test
             ? Test
             : nullptr;
}

BasicBlock *fermata::findBlockAfterFree(BasicBlock *Start) {
  using namespace PatternMatch;
  BasicBlock *After = nullptr;
  for (BasicBlock *BB : reachableFrom(Start))
    for (Instruction &Free : make_filter_range(*BB, IsaPred<CoroFreeInst>)) {
      CmpPredicate Test;
      BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
      if (After ||
          !match(BB->getTerminator(),
                 m_Br(m_ICmp(Test, m_Specific(&Free), m_Zero()), IfTrue,
                      IfFalse)) ||
          !ICmpInst::isEquality(Test))
        return nullptr;
      After = Test == ICmpInst::ICMP_EQ ? IfTrue : IfFalse;
    }
  return After;
}

/// The blocks from \p Start until \p End. Empty unless every path gets there,
/// or ends the program.
static BlockSet findCleanups(BasicBlock *Start, BasicBlock *End) {
  BlockSet Cleanups = closure(Start, [&](BasicBlock *BB) {
    return make_filter_range(successors(BB),
                             [&](BasicBlock *Next) { return Next != End; });
  });
  bool Leaves = any_of(Cleanups, [](BasicBlock *BB) {
    return any_of(
        *BB,
        IsaPred<AnyCoroSuspendInst, AnyCoroEndInst, ReturnInst, ResumeInst>);
  });
  return Leaves ? BlockSet() : Cleanups;
}

/// Copies \p Cleanups, which \p From enters, for entry from \p NewFrom. The
/// copy ends the coroutine where the original goes on to \p End.
static BasicBlock *copyCleanups(const BlockSet &Cleanups, BasicBlock *From,
                                BasicBlock *NewFrom, BasicBlock *End) {
  Function *F = From->getParent();
  ValueToValueMapTy Map;
  Map[From] = NewFrom;
  SmallVector<BasicBlock *> Copies;
  for (BasicBlock *BB : Cleanups) {
    Copies.push_back(CloneBasicBlock(BB, Map, ".late", F));
    Map[BB] = Copies.back();
    for (PHINode &Phi : Copies.back()->phis())
      Phi.removeIncomingValueIf(
          [&](unsigned I) {
            BasicBlock *Source = Phi.getIncomingBlock(I);
            return Source != From && !Cleanups.contains(Source);
          },
          /*DeletePHIIfEmpty=*/false);
  }

  IRBuilder<> B(BasicBlock::Create(F->getContext(), "destroyed", F));
  B.SetCurrentDebugLocation(End->getTerminator()->getDebugLoc());
  B.CreateIntrinsic(Intrinsic::coro_end, {},
                    {ConstantPointerNull::get(B.getPtrTy()), B.getFalse(),
                     ConstantTokenNone::get(B.getContext())});
  B.CreateUnreachable();
  Map[End] = B.GetInsertBlock();
  remapInstructionsInBlocks(Copies, Map);
  return Copies.front();
}

/// The blocks that destroy() runs in sequence from \p Suspend, up to a branch
/// whose condition is not known.
static SmallVector<CleanupEntry> followDestroyPath(CoroSuspendInst &Suspend) {
  DenseMap<Value *, Value *> Constants{
      {&Suspend, ConstantInt::get(Suspend.getType(), 1)}};
  auto Evaluate = [&](Value *V) {
    if (isa<IsInRampInst>(V))
      return ConstantInt::getFalse(V->getContext());
    return dyn_cast_or_null<ConstantInt>(
        isa<Constant>(V) ? V : Constants.lookup(V));
  };
  SmallVector<CleanupEntry> Path;
  SmallPtrSet<BasicBlock *, 8> Visited;
  for (BasicBlock *BB = Suspend.getParent(); Visited.insert(BB).second;) {
    Instruction *Term = BB->getTerminator();
    BasicBlock *Next = isa<InvokeInst>(Term) ? Term->getSuccessor(0)
                                             : BB->getSingleSuccessor();
    if (!Next && isa<BranchInst, SwitchInst>(Term))
      if (ConstantInt *Condition = Evaluate(Term->getOperand(0)))
        Next = successorOn(*Term, *Condition);
    // A conditional cleanup is one block, which rejoins the path.
    if (!Next && isa<BranchInst>(Term) &&
        Term->getSuccessor(0)->getSingleSuccessor() == Term->getSuccessor(1))
      Next = Term->getSuccessor(1);
    if (!Next)
      break;
    Path.push_back({Next});
    for (PHINode &Phi : Next->phis()) {
      Value *Input = Evaluate(Phi.getIncomingValueForBlock(BB));
      Path.back().PhiInputs.push_back(Constants[&Phi] = Input);
    }
    BB = Next;
  }
  return Path;
}

/// Those are the cleanups of the initial suspend, less the ones that have run.
std::optional<CleanupEntry> fermata::findRemainingCleanups(Instruction &Point) {
  Function &F = *Point.getFunction();
  if (!comesStraightFromClang(F))
    return std::nullopt;
  DominatorTree DT(F);
  SmallVector<CleanupEntry> Path =
      followDestroyPath(*collect<CoroSuspendInst>(F).front());
  auto *Next = find_if(reverse(Path), [&](const CleanupEntry &Entry) {
                 return DT.dominates(Entry.Block, Point.getParent());
               }).base();
  if (Next == Path.end() || is_contained(Next->PhiInputs, nullptr))
    return std::nullopt;
  return std::move(*Next);
}

/// The cleanups of destroy() once the awaiter of the final suspend is gone.
static std::optional<CleanupEntry> findFinalCleanups(Function &F) {
  for (CoroSuspendInst *Suspend : collect<CoroSuspendInst>(F))
    if (Suspend->isFinal() && !hasMark(*Suspend, Mark::Failed))
      return findRemainingCleanups(*Suspend);
  return std::nullopt;
}

void fermata::createFailedSuspend(IRBuilderBase &B, BasicBlock *Exit,
                                  const CleanupEntry &Destroy) {
  CallInst *Suspend =
      B.CreateIntrinsic(Intrinsic::coro_suspend, {},
                        {ConstantTokenNone::get(B.getContext()), B.getTrue()});
  setMark(*Suspend, Mark::Failed);
  Suspend->setCannotMerge();
  B.CreateSwitch(Suspend, Exit)->addCase(B.getInt8(1), Destroy.Block);
  for (auto [Phi, Input] : zip(Destroy.Block->phis(), Destroy.PhiInputs))
    Phi.addIncoming(Input, B.GetInsertBlock());
}

void fermata::addFailedStates(Function &F) {
  for (CoroEndInst *End : collect<CoroEndInst>(F)) {
    if (!End->isUnwind())
      continue;
    BranchInst *Test = findRampTest(*End);
    BasicBlock *Freed =
        Test ? findBlockAfterFree(Test->getSuccessor(0)) : nullptr;
    BlockSet Cleanups =
        Freed ? findCleanups(Test->getSuccessor(0), Freed) : BlockSet();
    if (Cleanups.empty()) {
      reportMismatch(*End, "the cleanups for an exception",
                     "to destroy the coroutine after one has left it runs "
                     "those of the final suspend");
      continue;
    }

    std::optional<CleanupEntry> Destroy;
    if (any_of(Cleanups, [](BasicBlock *BB) { return BB->isEHPad(); }))
      Destroy = findFinalCleanups(F);
    BasicBlock *From = Test->getParent(), *Leave = Test->getSuccessor(1);
    BasicBlock *Failed =
        BasicBlock::Create(F.getContext(), "failed", &F, Leave);
    if (!Destroy)
      Destroy = {copyCleanups(Cleanups, From, Failed, Freed)};
    Test->setSuccessor(1, Failed);
    Leave->replacePhiUsesWith(From, Failed);

    IRBuilder<> B(Failed);
    B.SetCurrentDebugLocation(End->getDebugLoc());
    createFailedSuspend(B, Leave, *Destroy);
    End->eraseFromParent();
  }
}
