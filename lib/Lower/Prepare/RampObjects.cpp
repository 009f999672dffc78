#include "Lower/Prepare/RampObjects.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace fermata;

/// The uses of \p Pointer, and of all that is computed from it in registers.
static SmallVector<Use *> findTransitiveUses(Instruction &Pointer) {
  SmallVector<Use *> Uses;
  SmallSetVector<Instruction *, 8> Derived;
  Derived.insert(&Pointer);
  for (size_t I = 0; I != Derived.size(); ++I)
    for (Use &U : Derived[I]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      Uses.push_back(&U);
      if (!User->mayReadOrWriteMemory())
        Derived.insert(User);
    }
  return Uses;
}

static BasicBlock *blockOf(const Use *U) {
  return cast<Instruction>(U->getUser())->getParent();
}

static bool isOutsideFrame(const AllocaInst &Local) {
  return Local.hasMetadata(LLVMContext::MD_coro_outside_frame);
}

void fermata::markOutsideFrame(AllocaInst &Local) {
  Local.setMetadata(LLVMContext::MD_coro_outside_frame,
                    MDNode::get(Local.getContext(), {}));
}

/// The blocks that only the ramp runs, when resumed code may have run already:
/// those after coro.end, and the cleanups for an exception from the exit code.
static BlockSet findLateBlocks(Function &F) {
  SmallVector<BasicBlock *> Ends, Exits, Pads;
  for (CoroEndInst *End : collect<CoroEndInst>(F))
    if (End->isFallthrough())
      Ends.push_back(End->getParent());
  for (SwitchInst *Fork : collect<SwitchInst>(F))
    if (isa<CoroSuspendInst>(Fork->getCondition()))
      Exits.push_back(Fork->getDefaultDest());
  for (BasicBlock *BB : normallyReachableFrom(Exits))
    if (auto *Invoke = dyn_cast<InvokeInst>(BB->getTerminator()))
      Pads.push_back(Invoke->getUnwindDest());
  BlockSet Late = normallyReachableFrom(Ends);
  insertAll(Late, reachableFrom(Pads));
  return Late;
}

/// The allocas that the ramp has filled before \p FirstSuspend, and that may
/// still matter after it.
static SmallVector<Value *> findRampAllocas(CoroBeginInst &Begin,
                                            Instruction &FirstSuspend,
                                            const DominatorTree &Tree) {
  Function &F = *Begin.getFunction();
  BlockSet Late = findLateBlocks(F);
  auto IsFilled = [&](Use *U) {
    return Tree.dominates(U->getUser(), &FirstSuspend);
  };
  auto IsLate = [&](Use *U) {
    return Late.contains(blockOf(U)) && !isa<LifetimeIntrinsic>(U->getUser());
  };
  auto IsEarly = [&](Use *U) { return !Tree.dominates(&Begin, *U); };
  auto IsPassed = [](Use *U) {
    return isa<CallBase>(U->getUser()) && !isa<IntrinsicInst>(U->getUser());
  };
  SmallVector<Value *> Found;
  for (AllocaInst *Local : collect<AllocaInst>(F)) {
    SmallVector<Use *> Uses = findTransitiveUses(*Local);
    // SROA turns an original parameter that no call sees into values, before
    // any pass forwards a copy.
    bool StaysInMemory = isOutsideFrame(*Local) &&
                         (none_of(Uses, IsEarly) || any_of(Uses, IsPassed));
    if ((StaysInMemory || any_of(Uses, IsLate)) &&
        Tree.dominates(Local, &FirstSuspend) && any_of(Uses, IsFilled))
      Found.push_back(Local);
  }
  return Found;
}

/// Only an object that is constructed in place can keep its own address.
static void hideAddress(AllocaInst &Object) {
  for (Use &U : make_early_inc_range(Object.uses())) {
    auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isArgOperand(&U) ||
        !Call->paramHasAttr(Call->getArgOperandNo(&U), Attribute::StructRet))
      continue;
    IRBuilder<> B(Call);
    Value *Null = ConstantPointerNull::get(B.getPtrTy());
    CallInst *Opaque = B.CreateIntrinsic(
        Intrinsic::ptr_annotation, {Object.getType(), B.getPtrTy()},
        {&Object, Null, Null, B.getInt32(0), Null});
    setMark(*Opaque, Mark::Escape);
    U.set(Opaque);
  }
}

void fermata::escapeRampObjects(CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  SmallVector<CoroSuspendInst *> Suspends = collect<CoroSuspendInst>(F);
  if (Suspends.empty())
    return;
  // The later they escape, the more LLVM still knows of them in the ramp.
  DominatorTree Tree(F);
  Instruction *Latest = Suspends.front();
  for (Instruction *Suspend : Suspends)
    if (!Tree.dominates(Latest, Suspend))
      Latest = Tree.findNearestCommonDominator(Latest, Suspend);

  SmallVector<Value *> Objects = findRampAllocas(Begin, *Latest, Tree);
  for (Argument &A : F.args())
    if (A.hasByValAttr())
      Objects.push_back(&A);
  IRBuilder<> B(Latest);
  for (Value *Object : Objects) {
    setMark(*B.CreateIntrinsic(Intrinsic::fake_use, {}, {Object}),
            Mark::Escape);
    auto *Local = dyn_cast<AllocaInst>(Object);
    if (!Local)
      continue;
    // mem2reg would turn a lone pointer into a value, in spite of that call.
    if (Type *Contents = Local->getAllocatedType(); Contents->isPointerTy())
      Local->setAllocatedType(ArrayType::get(Contents, 1));
    if (isOutsideFrame(*Local))
      hideAddress(*Local);
  }
}

void fermata::unescapeRampObjects(Function &F, const BlockSet &Resumed) {
  for (CallInst *Call : collect<CallInst>(F)) {
    if (!hasMark(*Call, Mark::Escape))
      continue;
    Value *Address = Call->getArgOperand(0);
    if (any_of(findTransitiveUses(*Call),
               [&](Use *U) { return Resumed.contains(blockOf(U)); }))
      Address = IRBuilder<>(Call).CreateFreeze(Address, Address->getName());
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Address);
    Call->eraseFromParent();
  }
}
