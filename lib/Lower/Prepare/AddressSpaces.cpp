#include "Lower/Prepare/AddressSpaces.h"
#include "Support/IR.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

static Value *castToGeneric(Value *Pointer, Instruction *Before) {
  IRBuilder<> B(Before);
  return B.CreateAddrSpaceCast(Pointer, B.getPtrTy());
}

/// Gives the memory intrinsic \p Call the declaration that fits its operands.
static void redeclareForOperands(MemIntrinsic &Call) {
  SmallVector<Type *> Overloads{Call.getRawDest()->getType()};
  if (auto *Copy = dyn_cast<MemTransferInst>(&Call))
    Overloads.push_back(Copy->getRawSource()->getType());
  Overloads.push_back(Call.getLength()->getType());
  Call.setCalledFunction(Intrinsic::getOrInsertDeclaration(
      Call.getModule(), Call.getIntrinsicID(), Overloads));
}

static bool isAddressOfAccess(const Use &U) {
  if (isa<StoreInst>(U.getUser()))
    return U.getOperandNo() == StoreInst::getPointerOperandIndex();
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(U.getUser()) &&
         U.getOperandNo() == 0;
}

void fermata::useGenericPointers(AllocaInst &Local) {
  if (Local.getAddressSpace() == 0)
    return;
  SetVector<Instruction *> Derived;
  Derived.insert(&Local);
  for (size_t I = 0; I != Derived.size(); ++I)
    for (User *U : Derived[I]->users())
      if (isa<GetElementPtrInst, PHINode, SelectInst>(U) &&
          U->getType() == Local.getType())
        Derived.insert(cast<Instruction>(U));

  // Each derived pointer becomes generic. Its inputs are cast, unless they are
  // derived too, and so is its result where a user needs the old type.
  SmallVector<Use *> Inputs, Outputs;
  for (Instruction *I : Derived) {
    for (Use &U : I->operands())
      if (U->getType() == Local.getType() &&
          (U == &Local || !is_contained(Derived, U.get())))
        Inputs.push_back(&U);
    for (Use &U : I->uses())
      if (!Derived.contains(cast<Instruction>(U.getUser())))
        Outputs.push_back(&U);
  }
  for (Instruction *I : drop_begin(Derived))
    I->mutateType(PointerType::getUnqual(Local.getContext()));
  for (Use *U : Inputs)
    setUse(*U, castToGeneric(*U, pointOfUse(*U)));
  for (Use *U : Outputs) {
    auto *User = cast<Instruction>(U->getUser());
    if (isAddressOfAccess(*U) || isa<MemIntrinsic>(User)) {
      U->set(castToGeneric(*U, User));
      if (auto *Bulk = dyn_cast<MemIntrinsic>(User))
        redeclareForOperands(*Bulk);
    } else if (*U != &Local && isa<AddrSpaceCastInst>(User) &&
               User->getType() == (*U)->getType()) {
      replaceAndErase(User, *U);
    } else {
      setUse(
          *U,
          IRBuilder<>(pointOfUse(*U)).CreateAddrSpaceCast(*U, Local.getType()));
    }
  }
}

static bool isCastToGeneric(const User *U) {
  return isa<AddrSpaceCastInst>(U) &&
         U->getType()->getPointerAddressSpace() == 0;
}

bool fermata::hasOnlyGenericUses(const AllocaInst &Local) {
  if (Local.getAddressSpace() == 0)
    return true;
  SetVector<const Value *> Derived;
  Derived.insert(&Local);
  for (size_t I = 0; I != Derived.size(); ++I)
    for (const User *U : Derived[I]->users()) {
      if (I == 0 ? !isCastToGeneric(U) && !isa<LifetimeIntrinsic>(U)
                 : isa<AddrSpaceCastInst>(U))
        return false;
      if (isa<AddrSpaceCastInst, GetElementPtrInst, PHINode, SelectInst>(U))
        Derived.insert(U);
    }
  return true;
}

void fermata::replaceGenericUse(Use &U, Value *Address) {
  if (U->getType() == Address->getType())
    return setUse(U, Address);
  // The plan may refer to the cast, so it stays, as a copy of the address.
  auto *Cast = cast<Instruction>(U.getUser());
  Cast->replaceAllUsesWith(Address);
  U.set(PoisonValue::get(U->getType()));
}
