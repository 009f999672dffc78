#include "Lower/Prepare/ExceptionPaths.h"
#include "Lower/Prepare/FailedState.h"
#include "Lower/Prepare/Handles.h"
#include "Lower/Prepare/Mismatch.h"
#include "Model/Header.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace fermata;

static bool callsFunction(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledOperand()->getName() == Name;
}

bool fermata::isTerminateHandler(BasicBlock *Pad) {
  return any_of(*Pad, [](Instruction &I) {
    return callsFunction(I, "__clang_call_terminate");
  });
}

static bool beginsCatch(BasicBlock *BB) {
  return any_of(*BB, [](Instruction &I) {
    return callsFunction(I, "__cxa_begin_catch");
  });
}

static bool pointsToPromise(const Value *V) {
  return isa<CoroBeginInst>(V->stripInBoundsOffsets());
}

/// Distinguishes that call, which may be virtual, from the calls that evaluate
/// its default arguments.
static bool callsUnhandledException(const CallBase &Call) {
  return Call.isIndirectCall() ? any_of(Call.args(), pointsToPromise)
                               : Call.getCalledOperand()->getName().contains(
                                     "19unhandled_exception");
}

/// The calls of unhandled_exception() that may throw. Each is in a handler that
/// no other encloses: one for the body, and one for the initial await_resume().
static SmallVector<InvokeInst *> findUnhandledExceptionCalls(Function &F) {
  SmallSetVector<InvokeInst *, 2> Calls;
  for (CallInst *Catch : collect<CallInst>(F))
    if (callsFunction(*Catch, "__cxa_begin_catch"))
      forEachLater(*Catch, [&](Instruction &I) {
        if (callsFunction(I, "__cxa_end_catch"))
          return false;
        auto *Call = dyn_cast<InvokeInst>(&I);
        if (!Call || !callsUnhandledException(*Call))
          return true;
        if (none_of(normallyReachableFrom(Call->getUnwindDest()), beginsCatch))
          Calls.insert(Call);
        return false;
      });
  return to_vector(Calls);
}

/// The return object is destroyed between the exception from \p Call and the
/// release of the frame. It finds the coroutine done, and cannot destroy it.
static void markDoneInRamp(InvokeInst &Call, CoroBeginInst &Begin) {
  IRBuilder<> B(&*Call.getUnwindDest()->getFirstInsertionPt());
  Value *InRamp = IsInRampInst::create(B);
  B.SetInsertPoint(SplitBlockAndInsertIfThen(InRamp, B.GetInsertPoint(),
                                             /*Unreachable=*/false));
  B.CreateStore(ConstantPointerNull::get(B.getPtrTy()), &Begin);
  B.CreateStore(
      getNoopFunction(*Call.getModule()),
      createAddress(B, &Begin,
                    offsetOf(HeaderWord::Destroy, Call.getDataLayout())));
}

/// The instructions that destroy the default arguments of \p Call after it has
/// returned. Clang omits them from a path that ends in std::terminate.
static std::optional<SmallVector<Instruction *>>
findArgumentCleanups(InvokeInst &Call) {
  if (!Call.use_empty())
    return std::nullopt;
  Value *Result = Call.getArgOperandWithAttribute(Attribute::StructRet);
  bool HasDefaultArguments = any_of(Call.args(), [&](Value *Argument) {
    return Argument != Result && !pointsToPromise(Argument);
  });
  SmallVector<Instruction *> Cleanups;
  for (Instruction &I : *Call.getNormalDest()) {
    if (callsFunction(I, "__cxa_end_catch") ||
        (isa<UnreachableInst>(I) && !HasDefaultArguments))
      return Cleanups;
    // The result was not constructed.
    if (!is_contained(I.operand_values(), Result))
      Cleanups.push_back(&I);
  }
  return std::nullopt;
}

/// Replaces the call of std::terminate for an exception from \p Call by
///
///   if (in_ramp) std::terminate();
///   __cxa_end_catch(); <suspend in the failed state>; rethrow;
static void rethrowToResumer(InvokeInst &Call) {
  Function &F = *Call.getFunction();
  BasicBlock *Terminate = Call.getUnwindDest();
  auto CreateBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  std::optional<CleanupEntry> Cleanups = findRemainingCleanups(Call);
  auto ArgumentCleanups = findArgumentCleanups(Call);
  if (!Cleanups || !ArgumentCleanups)
    return reportMismatch(Call,
                          Cleanups ? "the cleanups of default arguments"
                                   : "the cleanups of a suspend",
                          "an exception from unhandled_exception terminates "
                          "the program in a resumption too");

  BasicBlock *Pad = CreateBlock("rethrow"), *InRamp = CreateBlock("in.ramp"),
             *EndCatch = CreateBlock("end.catch"),
             *Failed = CreateBlock("failed"), *Exit = CreateBlock("unwind");
  Call.setUnwindDest(Pad);
  IRBuilder<> B(Pad);
  B.SetCurrentDebugLocation(Call.getDebugLoc());
  LandingPadInst *Exception =
      B.CreateLandingPad(Terminate->getLandingPadInst()->getType(), 0);
  Exception->setCleanup(true);
  B.CreateCondBr(IsInRampInst::create(B), InRamp, EndCatch);

  B.SetInsertPoint(InRamp);
  Value *Thrown = B.CreateExtractValue(Exception, 0);
  B.Insert(Terminate->getTerminator()->getPrevNode()->clone())
      ->setOperand(0, Thrown);
  B.CreateUnreachable();

  B.SetInsertPoint(EndCatch);
  ValueToValueMapTy Clones;
  for (Instruction *I : *ArgumentCleanups) {
    Instruction *Clone = B.Insert(I->clone());
    Clones[I] = Clone;
    RemapInstruction(Clone, Clones,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
  }
  B.CreateInvoke(
      F.getParent()->getOrInsertFunction("__cxa_end_catch", B.getVoidTy()),
      Failed, Terminate);
  B.SetInsertPoint(Failed);
  createFailedSuspend(B, Exit, *Cleanups);
  B.SetInsertPoint(Exit);
  B.CreateResume(Exception);
}

/// After the frame is freed, an exception path destroys the arguments. A
/// destructor that throws in a later call takes that path too.
static void destroyArgumentsOnlyInRamp(Function &F) {
  SmallVector<ResumeInst *> Resumes = collect<ResumeInst>(F);
  if (Resumes.size() != 1)
    return;
  BasicBlock *Rethrow = Resumes.front()->getParent();
  for (CoroFreeInst *Free : collect<CoroFreeInst>(F)) {
    BasicBlock *Freed = findBlockAfterFree(Free->getParent());
    BlockSet Rest = Freed ? normallyReachableFrom(Freed) : BlockSet();
    if (!Rest.contains(Rethrow) || Freed == Rethrow ||
        !Rethrow->phis().empty() ||
        none_of(Rest, [](BasicBlock *BB) { return any_of(*BB, isRealCall); }))
      continue;
    BasicBlock *InRamp = Freed->splitBasicBlock(Freed->getFirstNonPHIIt());
    IRBuilder<> B(Freed->getTerminator());
    ReplaceInstWithInst(
        Freed->getTerminator(),
        BranchInst::Create(InRamp, Rethrow, IsInRampInst::create(B)));
  }
}

void fermata::repairExceptionPaths(CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  if (!comesStraightFromClang(F))
    return;
  destroyArgumentsOnlyInRamp(F);
  for (InvokeInst *Call : findUnhandledExceptionCalls(F)) {
    if (isTerminateHandler(Call->getUnwindDest()))
      rethrowToResumer(*Call);
    else
      markDoneInRamp(*Call, Begin);
  }
}
