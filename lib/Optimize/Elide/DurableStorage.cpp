#include "Optimize/Elide/DurableStorage.h"
#include "Model/Coroutine.h"
#include "Optimize/Elide/Budget.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace fermata;

/// Whether \p V is the result of malloc, aligned_alloc, the frame cache, or any
/// replaceable form of the global operator new.
static bool isGlobalAllocation(const Value &V, const TargetLibraryInfo &TLI) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee)
    return false;
  if (LibFunc Which; TLI.getLibFunc(*Callee, Which))
    return Which == LibFunc_malloc || Which == LibFunc_aligned_alloc ||
           Callee->getName().starts_with("_Znw");
  return is_contained({nameOf(Mark::CacheNew), nameOf(Mark::CacheNewNoThrow),
                       nameOf(Mark::CacheTryNew)},
                      Callee->getName());
}

/// Whether \p Allocation and the values computed from it are stored nowhere,
/// and passed only to coro.begin.
static bool isUsedOnlyAsFrame(const Value &Allocation) {
  SmallSetVector<const Value *, 8> Pointers;
  Pointers.insert(&Allocation);
  for (size_t Index = 0; Index != Pointers.size(); ++Index)
    for (const Use &U : Pointers[Index]->uses()) {
      const User *User = U.getUser();
      if (isa<GetElementPtrInst, PHINode, SelectInst, CastInst, BinaryOperator>(
              User))
        Pointers.insert(User);
      else if (!isa<CoroBeginInst, ICmpInst, AssumeInst, MemIntrinsic>(User) &&
               !(isa<StoreInst>(User) &&
                 U.getOperandNo() == StoreInst::getPointerOperandIndex()))
        return false;
    }
  return true;
}

bool fermata::hasDurableFrame(Function &F, const TargetLibraryInfo &TLI) {
  if (usesGlobalAllocator(F))
    return true;
  // A custom operator new may be an inlined wrapper of malloc or ::operator
  // new.
  SmallVector<const Value *> Allocations;
  for (CoroBeginInst *Begin : collect<CoroBeginInst>(F))
    getUnderlyingObjects(Begin->getMem(), Allocations);
  return all_of(Allocations, [&](const Value *Allocation) {
    return isa<ConstantPointerNull>(Allocation) ||
           (isGlobalAllocation(*Allocation, TLI) &&
            isUsedOnlyAsFrame(*Allocation));
  });
}

bool fermata::canUseStaticStorage(const Function &F) {
  // After a jump to a context that a caller has saved, F could run again.
  auto SavesContext = [](const Function *Caller) {
    return callsSetjmp(*Caller) ||
           any_of(instructions(Caller), [](const Instruction &I) {
             const auto *Call = dyn_cast<CallBase>(&I);
             return Call &&
                    Call->getCalledOperand()->getName() == "swapcontext";
           });
  };
  std::optional<SmallVector<const Function *>> Callers = findCallersUpToMain(F);
  return Callers && none_of(*Callers, SavesContext);
}

void fermata::moveFramesToStaticStorage(Function &F) {
  for (AllocaInst *Frame : collect<AllocaInst>(F)) {
    if (!hasMark(*Frame, Mark::DurableFrame))
      continue;
    clearMark(*Frame, Mark::DurableFrame);
    if (!mayBeCaptured(Frame))
      continue;
    Type *Bytes = Frame->getAllocatedType();
    auto *Storage = new GlobalVariable(
        *F.getParent(), Bytes, /*isConstant=*/false,
        GlobalValue::InternalLinkage, Constant::getNullValue(Bytes),
        F.getName() + ".frame");
    Storage->setAlignment(Frame->getAlign());
    eraseLifetimeMarkers(*Frame);
    replaceAndErase(Frame,
                    ConstantExpr::getPointerCast(Storage, Frame->getType()));
  }
}
