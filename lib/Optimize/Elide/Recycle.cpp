#include "Optimize/Elide/Recycle.h"
#include "Optimize/Elide/FinishedChildren.h"
#include "Optimize/Ownership/Origin.h"
#include "Optimize/Ownership/OwnershipAnalysis.h"
#include "Report/CallSites.h"
#include "Support/Calls.h"
#include "Support/Clone.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

SmallVector<CallBase *>
fermata::findRecyclableCalls(const Coroutine &C, const Summary &Own,
                             const Summaries &Coroutines, Witnesses &RestsOn) {
  Function &F = C.F;
  SmallVector<CallBase *> Sites = collect<CallBase>(F);
  erase_if(Sites,
           [&](CallBase *Call) { return Call->getCalledFunction() != &F; });
  if (Sites.empty() || !isEnabled(Optimization::Recycle, F) || F.hasOptSize() ||
      !usesGlobalAllocator(F) || hasMark(F, Mark::AfterLink) || !Own.NeverFails)
    return {};

  DominatorTree Tree(F);
  // The blocks are allocated elsewhere, so a failure would miss the handler
  // that terminates a noexcept coroutine, or destroys its parameters.
  if (any_of(collect<InvokeInst>(F),
             [&](InvokeInst *Call) { return !Tree.dominates(C.Begin, Call); }))
    return {};

  OwnershipAnalysis Paths(F, Coroutines);
  for (CallBase *Site : Sites) {
    if (C.Ramp.contains(Site->getParent()))
      return {};
    Lifespan Life = Paths.followChild(*Site, Own, Tree, /*OtherSites=*/Sites);
    if (Life.findEscape() || !Life.HoldsResults)
      return {};
  }
  append_range(RestsOn, Paths.witnesses());
  return Sites;
}

unsigned fermata::maxUnusedBlocks(uint64_t FrameSize) {
  return std::min<uint64_t>(getBudgets().Idle / FrameSize, UINT8_MAX - 1);
}

/// Calls the unsized operator delete, which [new.delete.single] allows in place
/// of the sized one.
static void createDelete(IRBuilderBase &B, Value *Block) {
  Module &M = *B.GetInsertBlock()->getModule();
  B.CreateCall(M.getOrInsertFunction("_ZdlPv", B.getVoidTy(), B.getPtrTy()),
               Block)
      ->setDoesNotThrow();
}

/// Defines a function that frees the chain of blocks below a frame. Inlined,
/// its loop would make each level of a recursive destruction save more
/// registers.
static Function *createRelease(Function &Ramp, uint64_t Offset) {
  Function *Release =
      declareCopy(Ramp, entryType(Ramp.getContext()), ".release");
  Release->setDoesNotThrow();
  Release->addFnAttr(Attribute::NoInline);
  Release->setCallingConv(EntryCallingConv);
  IRBuilder<> B(BasicBlock::Create(Ramp.getContext(), "entry", Release));
  B.SetCurrentDebugLocation(artificialLocation(*Release));
  Value *Spare = createAddress(B, Release->getArg(0), Offset);
  Instruction *Clear =
      B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), Spare);
  B.CreateRetVoid();
  createListWalk(Clear, Spare, Offset, createDelete);
  return Release;
}

/// A new frame on the heap has no chain. A reused block keeps the blocks of its
/// own children from one use to the next. Where a frame is given up:
///
///   if (spare) {
///     length = spare->length + 1;
///     if (on_heap || length >= MaxUnused) { release(frame); length = 0; }
///   }
static Function *manageSpareWord(const Coroutine &C, unsigned MaxUnused) {
  uint64_t Offset = spareWordOffset(C.F),
           LengthOffset = Offset + C.F.getDataLayout().getPointerSize();
  IRBuilder<> B(&C.Begin->getParent()->getSingleSuccessor()->front());
  auto If = [&](Value *Condition, MDNode *Weights = nullptr) {
    B.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, B.GetInsertPoint(),
                                               /*Unreachable=*/false, Weights));
  };
  If(B.CreateIntrinsic(Intrinsic::coro_alloc, ArrayRef<Type *>(), {C.Id}));
  B.CreateStore(ConstantPointerNull::get(B.getPtrTy()),
                createAddress(B, C.Begin, Offset));

  Function *Release = createRelease(C.F, Offset);
  for (CoroFreeInst *Free : collect<CoroFreeInst>(C.F)) {
    B.SetInsertPoint(Free);
    Value *Spare =
        B.CreateLoad(B.getPtrTy(), createAddress(B, C.Begin, Offset));
    If(B.CreateIsNotNull(Spare));
    Value *Length = B.CreateAdd(
        B.CreateLoad(B.getInt8Ty(), createAddress(B, Spare, LengthOffset)),
        B.getInt8(1));
    B.CreateStore(Length, createAddress(B, C.Begin, LengthOffset));
    // Asked only once, the answer would take a register across the release, and
    // so stack at each level of a recursive destruction.
    Value *IsFreed = B.CreateIsNotNull(B.Insert(Free->clone()));
    If(B.CreateOr(IsFreed, B.CreateICmpUGE(Length, B.getInt8(MaxUnused))),
       MDBuilder(B.getContext()).createUnlikelyBranchWeights());
    B.CreateStore(B.getInt8(0), createAddress(B, C.Begin, LengthOffset));
    createCall(B, Release, C.Begin);
  }
  return Release;
}

Function *fermata::prepareRecycling(const Coroutine &C, const Summary &Own,
                                    ArrayRef<CallBase *> Calls,
                                    uint64_t FrameSize,
                                    FunctionAnalysisManager &FAM) {
  FAM.invalidate(C.F, PreservedAnalyses::none());
  auto IsChild = [&](Value *Handle) {
    auto SummaryOf = [&](const CallBase &Call) {
      return is_contained(Calls, &Call) ? &Own : nullptr;
    };
    return findOrigin(Handle, C.F, SummaryOf, FAM).Creator != nullptr;
  };
  for (CallBase *Call : collect<CallBase>(C.F))
    if (matchHeaderCall(*Call) == HeaderWord::Destroy &&
        IsChild(Call->getArgOperand(0)))
      setMark(*Call, Mark::Recycled);

  // The spare word holds the child's handle anyway, so the variable that
  // received it needs no bytes in the frame. The block stays the same for all
  // children.
  SmallVector<LoadInst *> Loads = collect<LoadInst>(C.F);
  erase_if(Loads, [&](LoadInst *Load) {
    return !Load->getType()->isPointerTy() || !IsChild(Load);
  });
  for (LoadInst *Load : Loads) {
    IRBuilder<> B(Load);
    Load->setOperand(0, createAddress(B, C.Begin, spareWordOffset(C.F)));
    Load->setAAMetadata(AAMDNodes());
    Load->setMetadata(LLVMContext::MD_nonnull, MDNode::get(B.getContext(), {}));
  }

  for (CallBase *Call : Calls) {
    noteRecycled(*Call);
    setMark(*Call, Mark::Recycled);
  }
  return manageSpareWord(C, maxUnusedBlocks(FrameSize));
}

/// Defines a ramp whose last parameter is the parent's frame. It starts the
/// child in the parent's spare block, which it allocates the first time.
static Function *createRecyclingRamp(Function &Ramp,
                                     const SwitchEntries &Entries,
                                     uint64_t SpareOffset,
                                     StringRef OperatorNew) {
  Function *Again = declareCopyWithPointer(Ramp, ".again");
  LLVMContext &Context = Ramp.getContext();
  BasicBlock *Entry = BasicBlock::Create(Context, "entry", Again);
  BasicBlock *Allocate = BasicBlock::Create(Context, "allocate", Again);
  BasicBlock *Ready = BasicBlock::Create(Context, "ready", Again);

  IRBuilder<> B(Entry);
  B.SetCurrentDebugLocation(artificialLocation(*Again));
  Value *Slot = createAddress(B, Again->getArg(Ramp.arg_size()), SpareOffset);
  Value *Old = B.CreateLoad(B.getPtrTy(), Slot);
  B.CreateCondBr(B.CreateIsNull(Old), Allocate, Ready,
                 MDBuilder(Context).createUnlikelyBranchWeights());

  B.SetInsertPoint(Allocate);
  Value *Size = ConstantInt::get(B.getIntPtrTy(Ramp.getDataLayout()),
                                 Entries.AllocationSize);
  Value *Fresh = B.CreateCall(Ramp.getParent()->getOrInsertFunction(
                                  OperatorNew, B.getPtrTy(), Size->getType()),
                              Size);
  B.CreateStore(ConstantPointerNull::get(B.getPtrTy()),
                createAddress(B, Fresh, SpareOffset));
  B.CreateStore(
      B.getInt8(0),
      createAddress(B, Fresh,
                    SpareOffset + Ramp.getDataLayout().getPointerSize()));
  B.CreateStore(Fresh, Slot);
  B.CreateBr(Ready);

  B.SetInsertPoint(Ready);
  PHINode *Block = B.CreatePHI(B.getPtrTy(), 2, "block");
  Block->addIncoming(Old, Entry);
  Block->addIncoming(Fresh, Allocate);
  createForwardingCall(B, *Entries.Start, Block);
  return Again;
}

void fermata::finishRecycling(Function &Ramp, const SwitchEntries &Entries,
                              uint64_t SpareOffset, StringRef OperatorNew,
                              SmallVectorImpl<Function *> &Created) {
  Function *Again =
      createRecyclingRamp(Ramp, Entries, SpareOffset, OperatorNew);
  for (Function *Entry : Created)
    for (CallBase *Call : collect<CallBase>(*Entry)) {
      if (!hasMark(*Call, Mark::Recycled))
        continue;
      clearMark(*Call, Mark::Recycled);
      if (Call->getCalledFunction() == &Ramp) {
        replaceCallWithExtra(*Call, Again, Entry->getArg(0));
        continue;
      }
      Call->setCalledFunction(Entries.Destroy);
      if (Entries.Finish && is_contained(Entries.Groups, Entry))
        expectFinished(*Call, Entries);
    }
  Created.insert(std::next(find(Created, Entries.Start)), Again);
}
