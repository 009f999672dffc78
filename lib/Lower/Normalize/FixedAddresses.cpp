#include "Lower/Normalize/FixedAddresses.h"
#include "Lower/Normalize/DynamicMemory.h"
#include "Lower/Normalize/Terminators.h"
#include "Lower/Prepare/EarlyUses.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace fermata;

/// The blocks that can run before coro.begin has, or without it.
static BlockSet findEarlyBlocks(const Coroutine &C) {
  return closure(&C.F.getEntryBlock(), [&](BasicBlock *BB) {
    return BB == C.Begin->getParent()
               ? SmallVector<BasicBlock *>()
               : SmallVector<BasicBlock *>(successors(BB));
  });
}

static bool isFunctionExit(BasicBlock *BB) {
  return isa<ReturnInst, ResumeInst>(BB->getTerminator());
}

/// Gives each call before coro.begin that may throw a cleanup that rethrows.
static void makeEarlyUnwindingExplicit(const Coroutine &C) {
  BlockSet AfterBegin =
      reachableFrom(C.Begin->getParent()->getSingleSuccessor());
  SmallVector<CallInst *> Calls = collect<CallInst>(C.F);
  erase_if(Calls, [&](CallInst *Call) {
    return Call->doesNotThrow() || Call->getIntrinsicID() ||
           AfterBegin.contains(Call->getParent());
  });
  if (Calls.empty() || C.F.doesNotThrow())
    return;
  Module &M = *C.F.getParent();
  IRBuilder<> B(BasicBlock::Create(M.getContext(), "unwind", &C.F));
  if (!C.F.hasPersonalityFn())
    C.F.setPersonalityFn(cast<Constant>(
        M.getOrInsertFunction(
             getEHPersonalityName(getDefaultEHPersonality(tripleOf(M))),
             FunctionType::get(B.getInt32Ty(), /*isVarArg=*/true))
            .getCallee()));
  LandingPadInst *Pad =
      B.CreateLandingPad(StructType::get(B.getPtrTy(), B.getInt32Ty()), 0);
  Pad->setCleanup(true);
  B.CreateResume(Pad);
  for (CallInst *Call : Calls)
    changeToInvokeAndSplitBasicBlock(Call, Pad->getParent());
}

static Error allocateOnHeap(const Coroutine &C,
                            ArrayRef<AllocaInst *> Objects) {
  if (any_of(instructions(C.F), IsaPred<FuncletPadInst>))
    return refuse(*C.Begin, "the address of a local that is live across a "
                            "suspend escapes before llvm.coro.begin, which is "
                            "not supported together with funclets");
  makeEarlyUnwindingExplicit(C);
  // moveToHeap() splits the entry block, which must keep the other allocas.
  BasicBlock::iterator Code = C.F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  for (AllocaInst *Object : Objects)
    Object->moveBefore(Code);
  Expected<SmallVector<Instruction *>> Blocks = moveToHeap(Objects, *C.Begin);
  if (!Blocks)
    return Blocks.takeError();

  separateInvokeResults(C.F);

  // A ramp that leaves without a frame never reaches coro.free.
  auto *Null =
      ConstantPointerNull::get(PointerType::getUnqual(C.F.getContext()));
  for (Instruction *Block : *Blocks) {
    SSAUpdater Unowned;
    Unowned.Initialize(Null->getType(), "unowned");
    Unowned.AddAvailableValue(Block->getParent(), Block);
    Unowned.AddAvailableValue(C.Begin->getParent(), Null);
    for (BasicBlock *BB :
         filter_to_vector(findEarlyBlocks(C), isFunctionExit)) {
      IRBuilder<> B(BB->getTerminator());
      createFree(B, Unowned.GetValueAtEndOfBlock(BB));
    }
  }
  return Error::success();
}

/// Whether the ramp may use a retcon buffer before coro.begin overwrites it.
static bool isBufferUsedEarly(const Coroutine &C) {
  auto *Id = dyn_cast<AnyCoroIdRetconInst>(C.Begin->getId());
  if (!Id)
    return false;
  const Value *Buffer = getUnderlyingObject(Id->getStorage(), /*MaxLookup=*/0);
  auto MayUseBuffer = [&](Use &U) {
    if (!U->getType()->isPointerTy())
      return false;
    const Value *Object = getUnderlyingObject(U, /*MaxLookup=*/0);
    bool IsStoredValue = isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0;
    return Object == Buffer || !(IsStoredValue || isIdentifiedObject(Object) ||
                                 isa<ConstantData>(Object));
  };
  return any_of(
      make_range(C.Begin->getParent()->begin(), C.Begin->getIterator()),
      [&](Instruction &I) {
        return &I != Id && I.mayReadOrWriteMemory() &&
               any_of(I.operands(), MayUseBuffer);
      });
}

Error fermata::assignFixedAddresses(const Coroutine &C,
                                    ArrayRef<AllocaInst *> Objects) {
  gatherAllocas(C.F.getEntryBlock());
  if (C.Kind == Abi::Switch)
    return allocateOnHeap(C, Objects);
  if (isBufferUsedEarly(C) || !hoistBegin(*C.Begin))
    return refuse(
        *C.Begin,
        "the address of a local that is live across a suspend escapes "
        "before llvm.coro.begin, which cannot move to the entry");
  C.F.getEntryBlock().splitBasicBlock(C.Begin->getNextNode(), "begun");
  return Error::success();
}
