// Turns each swifterror slot into an ordinary alloca (a "carrier"), copies it
// to and from one real slot where needed, and promotes the carriers to SSA.

#include "Lower/Normalize/SwiftError.h"
#include "Support/Calls.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace fermata;

static Argument *findErrorParameter(Function &F) {
  auto *Found =
      find_if(F.args(), [](Argument &A) { return A.hasSwiftErrorAttr(); });
  return Found == F.arg_end() ? nullptr : Found;
}

static void copyError(BasicBlock::iterator Where, Value *To, Value *From) {
  IRBuilder<> B(Where->getParent(), Where);
  Value *Error = B.CreateLoad(B.getPtrTy(), From);
  // The freeze hides the copy from MemCpyOpt. Once the frame is an alloca of a
  // caller, spilling the load itself would be a copy between two allocas, and
  // MemCpyOpt would merge them and so remove the swifterror slot.
  B.CreateStore(From->isSwiftError() ? B.CreateFreeze(Error) : Error, To);
}

void fermata::carrySwiftErrors(Function &F) {
  SmallVector<AllocaInst *> Carriers;
  for (AllocaInst *Local : collect<AllocaInst>(F))
    if (Local->isSwiftError())
      Carriers.push_back(Local);
  Argument *Parameter = findErrorParameter(F);
  if (Carriers.empty() && !Parameter)
    return;

  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *Slot = B.CreateAlloca(B.getPtrTy(), nullptr, "error.slot");
  Slot->setSwiftError(true);
  if (Parameter) {
    AllocaInst *Carrier = B.CreateAlloca(B.getPtrTy(), nullptr, "error");
    Parameter->replaceAllUsesWith(Carrier);
    B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), Carrier);
    Carriers.push_back(Carrier);
    for (IntrinsicInst *Call : collect<IntrinsicInst>(F)) {
      if (isa<AnyCoroSuspendInst, AnyCoroEndInst>(Call))
        copyError(Call->getIterator(), Slot, Carrier);
      if (isa<AnyCoroSuspendInst>(Call))
        copyError(afterCall(Call), Carrier, Slot);
    }
  }

  for (AllocaInst *Carrier : Carriers) {
    Carrier->setSwiftError(false);
    eraseLifetimeMarkers(*Carrier);
    for (User *U : SmallVector<User *>(Carrier->users()))
      if (auto *Call = dyn_cast<CallBase>(U)) {
        Call->replaceUsesOfWith(Carrier, Slot);
        copyError(Call->getIterator(), Slot, Carrier);
        copyError(afterCall(Call), Carrier, Slot);
      }
  }
  erase_if(Carriers, [](AllocaInst *A) { return !isAllocaPromotable(A); });
  DominatorTree Tree(F);
  PromoteMemToReg(Carriers, Tree);
}

void fermata::bindSwiftErrorSlot(Function &F) {
  if (Argument *Parameter = findErrorParameter(F))
    for (AllocaInst *Local : collect<AllocaInst>(F))
      if (Local->isSwiftError())
        replaceAndErase(Local, Parameter);
}
