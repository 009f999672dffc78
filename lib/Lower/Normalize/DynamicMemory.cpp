#include "Lower/Normalize/DynamicMemory.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace fermata;

static bool reachesSuspend(Instruction &From,
                           function_ref<bool(Instruction &)> Releases) {
  bool Found = false;
  forEachLater(From, [&](Instruction &I) {
    Found |= isa<AnyCoroSuspendInst>(I);
    return !Found && !Releases(I);
  });
  return Found;
}

static void lowerStackBlock(CoroAllocaAllocInst &Block) {
  IRBuilder<> B(&Block);
  Value *Top = B.CreateStackSave();
  AllocaInst *Memory = B.CreateAlloca(B.getInt8Ty(), Block.getSize());
  Memory->setAlignment(Block.getAlignment());
  for (User *U : make_early_inc_range(Block.users())) {
    auto *Call = cast<Instruction>(U);
    if (isa<CoroAllocaGetInst>(Call))
      Call->replaceAllUsesWith(Memory);
    else
      IRBuilder<>(Call).CreateStackRestore(Top);
    Call->eraseFromParent();
  }
  clearTailCalls(*Block.getFunction());
}

static void lowerHeapBlock(CoroAllocaAllocInst &Block,
                           AnyCoroIdRetconInst &Id) {
  IRBuilder<> B(&Block);
  Function *Allocate = Id.getAllocFunction();
  Value *Size =
      B.CreateZExtOrTrunc(Block.getSize(), Allocate->getArg(0)->getType());
  // The allocator is never told the alignment.
  uint64_t Slack =
      slackFor(Block.getAlignment(), defaultAlignment(Block.getDataLayout()));
  if (Slack)
    Size = B.CreateAdd(Size, ConstantInt::get(Size->getType(), Slack));
  Value *Raw = createCall(B, Allocate, Size);
  Value *Memory = Slack ? createAlignUp(B, Raw, Block.getAlignment()) : Raw;
  for (User *U : make_early_inc_range(Block.users())) {
    auto *Call = cast<Instruction>(U);
    B.SetInsertPoint(Call);
    if (isa<CoroAllocaGetInst>(Call))
      Call->replaceAllUsesWith(Memory);
    else
      createCall(B, Id.getDeallocFunction(), Raw);
    Call->eraseFromParent();
  }
}

static Error lowerBlocks(CoroBeginInst &Begin) {
  for (auto *Block : collect<CoroAllocaAllocInst>(*Begin.getFunction())) {
    auto Frees = [&](Instruction &I) {
      return isa<CoroAllocaFreeInst>(I) && I.getOperand(0) == Block;
    };
    if (!reachesSuspend(*Block, Frees))
      lowerStackBlock(*Block);
    else if (auto *Id = dyn_cast<AnyCoroIdRetconInst>(Begin.getId()))
      lowerHeapBlock(*Block, *Id);
    else
      return refuse(*Block,
                    "the token of llvm.coro.alloca.alloc is live across "
                    "a suspend, which only the retcon ABIs allow");
    Block->eraseFromParent();
  }
  return Error::success();
}

/// Calls a function of the C library, also under -fno-builtin.
static CallInst *createLibraryCall(IRBuilderBase &B, StringRef Name,
                                   Type *Result, Value *Argument) {
  CallInst *Call =
      B.CreateCall(B.GetInsertBlock()->getModule()->getOrInsertFunction(
                       Name, Result, Argument->getType()),
                   Argument);
  Call->setDoesNotThrow();
  if (!Call->getDebugLoc())
    Call->setDebugLoc(artificialLocation(*Call->getFunction()));
  return Call;
}

void fermata::createFree(IRBuilderBase &B, Value *Block) {
  createLibraryCall(B, "free", B.getVoidTy(), Block);
}

Expected<SmallVector<Instruction *>>
fermata::moveToHeap(ArrayRef<AllocaInst *> Locals, CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  const DataLayout &DL = F.getDataLayout();
  SmallVector<CoroFreeInst *> Frees = collect<CoroFreeInst>(F);
  if (Frees.empty())
    return refuse(*Locals.front(),
                  "an alloca that cannot be part of the frame is live across a "
                  "suspend, and there is no llvm.coro.free to release it at");

  SmallVector<Instruction *> Blocks;
  IRBuilder<> B(&F.getEntryBlock().front());
  AllocaInst *List = B.CreateAlloca(B.getPtrTy(), nullptr, "blocks");
  B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), List);
  for (AllocaInst *Local : Locals) {
    B.SetInsertPoint(Local);
    Type *Size = DL.getIntPtrType(B.getContext());
    Value *Bytes = B.CreateMul(
        B.CreateZExtOrTrunc(Local->getArraySize(), Size),
        B.CreateTypeSize(Size, DL.getTypeAllocSize(Local->getAllocatedType())));
    Value *Extra =
        ConstantInt::get(Size, DL.getPointerSize() + Local->getAlign().value());
    Value *Block = Blocks.emplace_back(createLibraryCall(
        B, "malloc", B.getPtrTy(), B.CreateAdd(Bytes, Extra)));
    // An alloca has no way to report a failure.
    insertTrapIf(B.CreateIsNull(Block), Local->getIterator());
    B.SetInsertPoint(Local);
    B.CreateStore(B.CreateLoad(B.getPtrTy(), List), Block);
    B.CreateStore(Block, List);
    Value *Memory = createAlignUp(
        B, createAddress(B, Block, DL.getPointerSize()), Local->getAlign());
    eraseLifetimeMarkers(*Local);
    replaceAndErase(Local, Memory);
  }

  for (CoroFreeInst *Before : Frees)
    createListWalk(Before, List, /*LinkOffset=*/0, createFree);
  return Blocks;
}

/// The calls of llvm.stackrestore that release \p Local: those that go back to
/// a save from before it. A save that runs again after it does not count.
static SmallPtrSet<const Instruction *, 4>
findRestores(AllocaInst &Local, const DominatorTree &Tree, bool PastEHPads) {
  SmallPtrSet<const Instruction *, 4> Restores;
  SmallPtrSet<const Value *, 32> RunsAgain;
  auto IsStale = [&](const Instruction *Restore) {
    return RunsAgain.contains(Restore->getOperand(0));
  };
  do {
    Restores.clear();
    forEachLater(Local, [&](Instruction &I) {
      RunsAgain.insert(&I);
      if (intrinsicOf(&I) != Intrinsic::stackrestore || IsStale(&I) ||
          !Tree.dominates(I.getOperand(0), &Local))
        return PastEHPads || !I.isEHPad();
      Restores.insert(&I);
      return false;
    });
  } while (any_of(Restores, IsStale));
  return Restores;
}

/// Whether the memory of \p Local may be accessed after a suspend, before
/// \p Local runs again and so yields another block.
static bool isUsedAfterSuspend(AllocaInst &Local) {
  SmallSetVector<Instruction *, 8> Pointers;
  SmallPtrSet<Instruction *, 16> Users;
  Pointers.insert(&Local);
  for (size_t Index = 0; Index != Pointers.size(); ++Index)
    for (User *U : Pointers[Index]->users()) {
      // A phi or a call could yield the block of an earlier iteration.
      if (isa<GetElementPtrInst>(U))
        Pointers.insert(cast<Instruction>(U));
      else if (U->getType()->isPointerTy() && !isa<LoadInst>(U))
        return true;
      Users.insert(cast<Instruction>(U));
    }
  if (mayBeCaptured(&Local))
    return true;

  // One search from each suspend would take quadratic time.
  SmallVector<Instruction *> Worklist;
  SmallPtrSet<Instruction *, 32> Visited;
  forEachLater(Local, [&](Instruction &I) {
    if (isa<CoroSaveInst, AnyCoroSuspendInst>(I))
      Worklist.push_back(&I);
    return !isa<CoroSaveInst, AnyCoroSuspendInst>(I);
  });
  bool IsUsed = false;
  for (Instruction *Suspend : Worklist)
    forEachLater(*Suspend, [&](Instruction &I) {
      IsUsed |= Users.contains(&I);
      return &I != &Local && Visited.insert(&I).second;
    });
  return IsUsed;
}

/// Whether the dynamic alloca \p Local is still allocated at some suspend.
static bool crossesSuspend(AllocaInst &Local, const DominatorTree &Tree) {
  if (hasMark(Local, Mark::Temporary))
    return false;
  // The inliner restores the stack where the callee returns, but not where it
  // unwinds. The memory is dead there all the same.
  auto Restores = findRestores(Local, Tree, /*PastEHPads=*/false);
  bool PastEHPads = Restores.empty();
  if (PastEHPads)
    Restores = findRestores(Local, Tree, PastEHPads);
  return reachesSuspend(Local, [&](Instruction &I) {
    return Restores.contains(&I) || (!PastEHPads && I.isEHPad());
  });
}

Error fermata::lowerDynamicMemory(CoroBeginInst &Begin) {
  if (Error Failure = lowerBlocks(Begin))
    return Failure;

  Function &F = *Begin.getFunction();
  DominatorTree Tree(F);
  SmallVector<AllocaInst *> Crossing;
  for (AllocaInst *Local : collect<AllocaInst>(F)) {
    if (Local->isStaticAlloca() || !crossesSuspend(*Local, Tree) ||
        !isUsedAfterSuspend(*Local))
      continue;
    bool Repeats = false;
    forEachLater(*Local,
                 [&](Instruction &I) { return !(Repeats |= &I == Local); });
    if (isa<ConstantInt>(Local->getArraySize()) && !Repeats)
      Local->moveBefore(F.getEntryBlock().begin());
    else
      Crossing.push_back(Local);
  }
  return Crossing.empty() ? Error::success()
                          : moveToHeap(Crossing, Begin).takeError();
}
