#include "Support/IR.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

Location fermata::locationOf(Value *Pointer, const DataLayout &DL) {
  Location Result{Pointer};
  while (auto *GEP = dyn_cast<GEPOperator>(Result.Base)) {
    APInt Step(DL.getIndexTypeSizeInBits(GEP->getType()), 0);
    // Longer steps could overflow the sum, and stay within no frame.
    if (GEP->getType()->isVectorTy() ||
        !GEP->accumulateConstantOffset(DL, Step) || !Step.isSignedIntN(32))
      break;
    Result = {GEP->getPointerOperand(), Result.Offset + Step.getSExtValue()};
  }
  return Result;
}

BlockSet fermata::reachableFrom(ArrayRef<BasicBlock *> Starts) {
  return closure(Starts, [](BasicBlock *BB) { return successors(BB); });
}

BlockSet fermata::normallyReachableFrom(ArrayRef<BasicBlock *> Starts) {
  return closure(Starts, [](BasicBlock *BB) {
    return make_filter_range(successors(BB),
                             [](BasicBlock *Next) { return !Next->isEHPad(); });
  });
}

void fermata::forEachLater(Instruction &From,
                           function_ref<bool(Instruction &)> Visit) {
  SmallVector<Instruction *> Pending;
  SmallPtrSet<BasicBlock *, 16> Seen;
  auto Pass = [&](Instruction *I) {
    if (!I->isTerminator())
      return Pending.push_back(I->getNextNode());
    for (BasicBlock *Next : successors(I))
      if (Seen.insert(Next).second)
        Pending.push_back(&Next->front());
  };
  for (Pass(&From); !Pending.empty();)
    if (Instruction *I = Pending.pop_back_val(); Visit(*I))
      Pass(I);
}

Instruction *fermata::pointOfUse(const Use &U) {
  if (auto *Phi = dyn_cast<PHINode>(U.getUser()))
    return Phi->getIncomingBlock(U)->getTerminator();
  return cast<Instruction>(U.getUser());
}

void fermata::setUse(Use &U, Value *New) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  if (Phi && !Phi->getIncomingBlock(U)->getSingleSuccessor())
    Phi->setIncomingValueForBlock(Phi->getIncomingBlock(U), New);
  else
    U.set(New);
}

void fermata::copyToUses(Instruction &I) {
  for (Use *U : to_vector(make_pointer_range(I.uses()))) {
    Instruction *User = pointOfUse(*U);
    if (U->get() != &I || User->getParent() == I.getParent() || User->isEHPad())
      continue;
    Instruction *Copy = I.clone();
    Copy->setName(I.getName());
    Copy->insertBefore(User->getIterator());
    Copy->setDebugLoc(User->getDebugLoc());
    setUse(*U, Copy);
  }
  if (I.use_empty()) {
    salvageDebugInfo(I);
    I.eraseFromParent();
  }
}

BasicBlock *fermata::successorOn(Instruction &Fork,
                                 const ConstantInt &Condition) {
  if (auto *Switch = dyn_cast<SwitchInst>(&Fork))
    return Switch->findCaseValue(&Condition)->getCaseSuccessor();
  return Fork.getSuccessor(Condition.isZero());
}

void fermata::replaceAndErase(Instruction *Old, Value *New) {
  Old->replaceAllUsesWith(New);
  Old->eraseFromParent();
}

void fermata::eraseLifetimeMarkers(AllocaInst &Local) {
  for (User *U : make_early_inc_range(Local.users()))
    if (auto *Marker = dyn_cast<LifetimeIntrinsic>(U))
      Marker->eraseFromParent();
}

Value *fermata::createAddress(IRBuilderBase &B, Value *Base, int64_t Offset,
                              const Twine &Name) {
  if (Offset == 0)
    return Base;
  Type *Index =
      B.GetInsertBlock()->getDataLayout().getIndexType(Base->getType());
  return B.CreateInBoundsPtrAdd(Base, ConstantInt::getSigned(Index, Offset),
                                Name);
}

void fermata::insertTrapIf(Value *Condition, BasicBlock::iterator Before) {
  IRBuilder<>(
      SplitBlockAndInsertIfThen(Condition, Before, /*Unreachable=*/true))
      .CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
}

Value *fermata::createAlignUp(IRBuilderBase &B, Value *Pointer, Align Wanted) {
  Type *Index =
      B.GetInsertBlock()->getDataLayout().getIndexType(Pointer->getType());
  Value *Gap = B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Pointer, Index)),
                           Wanted.value() - 1);
  return B.CreateInBoundsPtrAdd(Pointer, Gap, "aligned");
}

void fermata::createListWalk(
    Instruction *Before, Value *Head, uint64_t LinkOffset,
    function_ref<void(IRBuilderBase &, Value *)> Body) {
  IRBuilder<> B(Before);
  Value *First = B.CreateLoad(B.getPtrTy(), Head);
  BasicBlock *Entry = Before->getParent();
  Instruction *Latch = SplitBlockAndInsertIfThen(B.CreateIsNotNull(First),
                                                 Before, /*Unreachable=*/false);
  BasicBlock *Loop = Latch->getParent();
  B.SetInsertPoint(Latch);
  PHINode *Node = B.CreatePHI(B.getPtrTy(), 2, "node");
  Value *Next = B.CreateLoad(
      B.getPtrTy(), B.CreateConstGEP1_64(B.getInt8Ty(), Node, LinkOffset));
  Node->addIncoming(First, Entry);
  Node->addIncoming(Next, Loop);
  Body(B, Node);
  B.CreateCondBr(B.CreateIsNotNull(Next), Loop, Before->getParent());
  Latch->eraseFromParent();
}

DebugLoc fermata::artificialLocation(const Function &F) {
  if (DISubprogram *Scope = F.getSubprogram())
    return DILocation::get(F.getContext(), 0, 0, Scope);
  return {};
}

bool fermata::isSanitized(const Function &F) {
  return F.hasFnAttribute(Attribute::SanitizeAddress) ||
         F.hasFnAttribute(Attribute::SanitizeHWAddress) ||
         F.hasFnAttribute(Attribute::SanitizeMemory) ||
         F.hasFnAttribute(Attribute::SanitizeThread);
}

void fermata::gatherAllocas(BasicBlock &Entry) {
  BasicBlock::iterator Code = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(Code, Entry.end())))
    if (auto *Local = dyn_cast<AllocaInst>(&I);
        Local && Local->isStaticAlloca())
      Local->moveBefore(Code);
}
