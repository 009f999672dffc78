#include "Lower/Emit/WideAccesses.h"
#include "Support/IR.h"

using namespace llvm;
using namespace fermata;

// NOLINTBEGIN(misc-no-recursion): the nesting of a type bounds it.

static bool needsWidening(Type *T, const DataLayout &DL) {
  if (!T->isAggregateType())
    return !T->isScalableTy() && !DL.typeSizeEqualsStoreSize(T);
  return any_of(T->subtypes(),
                [&](Type *Member) { return needsWidening(Member, DL); });
}

/// Calls \p Visit with the index, address and alignment of each member of the
/// aggregate of type \p T that \p Access loads or stores.
static void forEachMember(IRBuilderBase &B, Type *T, Instruction &Access,
                          function_ref<void(unsigned, Value *, Align)> Visit) {
  unsigned MemberCount =
      T->isArrayTy() ? T->getArrayNumElements() : T->getStructNumElements();
  for (unsigned Index = 0; Index != MemberCount; ++Index) {
    int64_t Offset = Access.getDataLayout().getIndexedOffsetInType(
        T, {B.getInt32(0), B.getInt32(Index)});
    Visit(Index, createAddress(B, getLoadStorePointerOperand(&Access), Offset),
          commonAlignment(getLoadStoreAlignment(&Access), Offset));
  }
}

/// Returns the value that replaces \p Load.
static Value *widenLoad(LoadInst &Load) {
  Type *T = Load.getType();
  const DataLayout &DL = Load.getDataLayout();
  if (!needsWidening(T, DL))
    return &Load;
  IRBuilder<> B(&Load);
  Value *Result = PoisonValue::get(T);
  if (T->isAggregateType()) {
    forEachMember(B, T, Load, [&](unsigned Index, Value *Address, Align A) {
      LoadInst *Member =
          B.CreateAlignedLoad(ExtractValueInst::getIndexedType(T, Index),
                              Address, A, Load.isVolatile());
      Result = B.CreateInsertValue(Result, widenLoad(*Member), Index);
    });
  } else {
    Value *Bytes = B.CreateAlignedLoad(
        B.getIntNTy(DL.getTypeStoreSizeInBits(T)), Load.getPointerOperand(),
        Load.getAlign(), Load.isVolatile());
    Result = B.CreateBitCast(
        B.CreateTrunc(Bytes, B.getIntNTy(DL.getTypeSizeInBits(T))), T);
  }
  Result->takeName(&Load);
  replaceAndErase(&Load, Result);
  return Result;
}

static void widenStore(StoreInst &Store) {
  Value *Stored = Store.getValueOperand();
  Type *T = Stored->getType();
  const DataLayout &DL = Store.getDataLayout();
  if (!needsWidening(T, DL))
    return;
  IRBuilder<> B(&Store);
  if (!T->isAggregateType()) {
    Value *Bits = B.CreateBitCast(Stored, B.getIntNTy(DL.getTypeSizeInBits(T)));
    Store.setOperand(
        0, B.CreateZExt(Bits, B.getIntNTy(DL.getTypeStoreSizeInBits(T))));
    return;
  }
  forEachMember(B, T, Store, [&](unsigned Index, Value *Address, Align A) {
    widenStore(*B.CreateAlignedStore(B.CreateExtractValue(Stored, Index),
                                     Address, A, Store.isVolatile()));
  });
  Store.eraseFromParent();
}

// NOLINTEND(misc-no-recursion)

void fermata::widenAccesses(Value &Frame) {
  SetVector<Value *> Pointers, Accesses;
  Pointers.insert(&Frame);
  for (size_t Index = 0; Index != Pointers.size(); ++Index)
    for (User *U : Pointers[Index]->users()) {
      if (isa<LoadInst, StoreInst>(U))
        Accesses.insert(U);
      else if (U->getType()->isPointerTy())
        Pointers.insert(U);
    }
  for (Value *Access : Accesses) {
    if (auto *Load = dyn_cast<LoadInst>(Access))
      widenLoad(*Load);
    else
      widenStore(*cast<StoreInst>(Access));
  }
}
