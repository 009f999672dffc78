#include "Lower/Prepare/EarlyUses.h"
#include "Lower/Prepare/RampObjects.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

bool fermata::hasEarlyUse(const AllocaInst &Object, const Instruction &Begin,
                          const DominatorTree &DT) {
  return any_of(Object.uses(), [&](const Use &U) {
    return !isa<LifetimeIntrinsic>(U.getUser()) && !DT.dominates(&Begin, U);
  });
}

/// Whether a copy of \p I at a later point computes the same function of its
/// operands.
static bool isRepeatable(const Instruction &I) {
  return !isa<PHINode>(I) && !I.mayReadOrWriteMemory() &&
         (isa<BinaryOperator>(I) || isSafeToSpeculativelyExecute(&I));
}

/// Whether \p U accesses memory through its pointer, and does not retain it.
static bool isDereference(const Use &U) {
  if (const auto *Call = dyn_cast<CallBase>(U.getUser()))
    return Call->isDataOperand(&U) &&
           Call->doesNotCapture(Call->getDataOperandNo(&U));
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) &&
         U.getOperandNo() == 0;
}

/// \p Object, and the repeatable instructions before \p Boundary that depend on
/// its address. A comparison of pointers gives the same result at any address.
static SetVector<Instruction *> findEarlyValues(AllocaInst &Object,
                                                const Instruction &Boundary,
                                                const DominatorTree &DT) {
  SetVector<Instruction *> Values;
  Values.insert(&Object);
  for (size_t Index = 0; Index != Values.size(); ++Index)
    for (Use &U : Values[Index]->uses())
      if (auto *User = cast<Instruction>(U.getUser());
          !DT.dominates(&Boundary, U) && isRepeatable(*User) &&
          !(isa<ICmpInst>(User) && U->getType()->isPointerTy()))
        Values.insert(User);
  return Values;
}

bool fermata::isRelocatable(AllocaInst &Object, Instruction &Begin,
                            const DominatorTree &DT) {
  SetVector<Instruction *> Values = findEarlyValues(Object, Begin, DT);
  // The offset of an aligned pointer, for example, depends on the address.
  bool HasInteger = any_of(
      Values, [](Instruction *I) { return !I->getType()->isPointerTy(); });
  BlockSet AfterBegin =
      reachableFrom(SmallVector<BasicBlock *>(successors(Begin.getParent())));
  for (Instruction *Value : Values)
    for (Use &U : Value->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (DT.dominates(&Begin, U) || isa<LifetimeIntrinsic>(User))
        continue;
      // A use that can run on both sides of Begin would need both addresses.
      if (AfterBegin.contains(pointOfUse(U)->getParent()))
        return false;
      if (Values.contains(User))
        continue;
      if (!U->getType()->isPointerTy() ||
          (HasInteger && Value->stripInBoundsConstantOffsets() != &Object) ||
          !(isa<ICmpInst>(User) || isDereference(U)))
        return false;
    }
  return true;
}

void fermata::relocateObject(AllocaInst &Object, Value *Address,
                             IRBuilderBase &B, const DominatorTree &DT) {
  uint64_t Size = Object.getAllocationSize(Object.getDataLayout())
                      .value_or(TypeSize::getZero());
  CallInst *Copy = B.CreateMemCpy(Address, Object.getAlign(), &Object,
                                  Object.getAlign(), Size);
  SmallVector<Instruction *> Values =
      findEarlyValues(Object, *Copy, DT).takeVector();
  erase_if(Values, [&](Instruction *I) {
    return I == &Object || !DT.dominates(I, Copy);
  });
  sort(Values, [&](Instruction *A, Instruction *Later) {
    return A != Later && DT.dominates(A, Later);
  });

  // Each clone is a late user of its operands, and so is redirected too.
  SmallVector<std::pair<Instruction *, Value *>> Replacements{
      {&Object, Address}};
  for (Instruction *I : Values)
    Replacements.emplace_back(I, B.Insert(I->clone(), I->getName()));
  for (auto [Old, New] : Replacements)
    Old->replaceUsesWithIf(New, [&](Use &U) {
      return U.getUser() != Copy && DT.dominates(Copy, U);
    });
  for (Instruction *I : reverse(Values))
    if (I->use_empty())
      I->eraseFromParent();
}

bool fermata::hoistBegin(Instruction &Begin) {
  SetVector<Instruction *> Slice;
  Slice.insert(&Begin);
  for (size_t Index = 0; Index != Slice.size(); ++Index) {
    Instruction *I = Slice[Index];
    if (!I->getParent()->isEntryBlock() ||
        !(isRepeatable(*I) || isNoAliasCall(I) ||
          isa<AnyCoroIdInst, CoroBeginInst, CoroSizeInst, CoroAlignInst>(I)))
      return false;
    for (Value *Operand : I->operands())
      if (auto *Def = dyn_cast<Instruction>(Operand))
        Slice.insert(Def);
  }
  BasicBlock &Entry = *Begin.getParent();
  BasicBlock::iterator InsertPt = Entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &I : make_early_inc_range(make_range(InsertPt, Entry.end())))
    if (I.getIterator() == InsertPt && Slice.contains(&I))
      ++InsertPt;
    else if (Slice.contains(&I))
      I.moveBefore(InsertPt);
  return true;
}

bool fermata::separateEarlyUses(ArrayRef<AllocaInst *> Objects,
                                Instruction &Begin) {
  DominatorTree DT(*Begin.getFunction());
  bool Changed = false;
  for (AllocaInst *Object : Objects) {
    if (!hasEarlyUse(*Object, Begin, DT))
      continue;
    eraseLifetimeMarkers(*Object);
    Instruction *Copy = Object->clone();
    Copy->insertAfter(Object);
    Copy->takeName(Object);
    markOutsideFrame(*Object);
    setMark(*Object, Mark::Relocated);
    IRBuilder<> B(&Begin.getParent()->getSingleSuccessor()->front());
    relocateObject(*Object, Copy, B, DT);
    Changed = true;
  }
  return Changed;
}
