#include "Lower/Prepare/Prepare.h"
#include "Lower/Prepare/AddressSpaces.h"
#include "Lower/Prepare/DeclaredValues.h"
#include "Lower/Prepare/EarlyUses.h"
#include "Lower/Prepare/ExceptionPaths.h"
#include "Lower/Prepare/FailedState.h"
#include "Lower/Prepare/HiddenCallees.h"
#include "Lower/Prepare/Mismatch.h"
#include "Lower/Prepare/RampObjects.h"
#include "Lower/Prepare/ReturnObject.h"
#include "Lower/Prepare/ThreadPins.h"
#include "Model/Header.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

/// As an alloca, the promise would seem to die when the ramp returns, and the
/// last stores to it would be deleted. Its place is known, so move it there.
static Error movePromiseIntoFrame(CoroIdInst &Id, CoroBeginInst &Begin) {
  AllocaInst *Promise = Id.getPromise();
  if (!Promise)
    return Error::success();
  Function &F = *Id.getFunction();
  const DataLayout &DL = F.getDataLayout();
  uint64_t Size = Promise->getAllocationSize(DL).value_or(TypeSize::getZero());
  setMark(F, Mark::PromiseSize, utostr(Size));
  setMark(F, Mark::PromiseAlign, utostr(Promise->getAlign().value()));

  Id.setArgOperand(
      1, ConstantPointerNull::get(PointerType::getUnqual(F.getContext())));
  eraseLifetimeMarkers(*Promise);
  at::deleteAssignmentMarkers(Promise);
  DominatorTree Tree(F);
  if (!isRelocatable(*Promise, Begin, Tree) && !hoistBegin(Begin))
    return refuse(Id, "the address of its promise escapes before "
                      "llvm.coro.begin, when the frame does not exist");
  IRBuilder<> B(Begin.getNextNode());
  Value *Address = B.CreatePointerBitCastOrAddrSpaceCast(
      createAddress(B, &Begin, promiseOffset(Promise->getAlign(), DL),
                    "promise"),
      Promise->getType());
  // LLVM folds a cast there and back, and so leaves only generic pointers.
  useGenericPointers(*Promise);

  if (hasEarlyUse(*Promise, Begin, Tree))
    relocateObject(*Promise, Address, B, Tree);
  else
    replaceAndErase(Promise, Address);
  return Error::success();
}

/// Clang gives no lifetime markers to the arguments of a promise's operator
/// new, which end with the allocation. Only they are unused after \p Begin.
static void markAllocatorArguments(CoroBeginInst &Begin) {
  Function &F = *Begin.getFunction();
  if (!comesStraightFromClang(F))
    return;
  DominatorTree DT(F);
  auto IsLate = [&](Use &U) { return DT.dominates(&Begin, U); };
  for (AllocaInst *Local : collect<AllocaInst>(F))
    if (none_of(Local->uses(), IsLate) && !isRelocatable(*Local, Begin, DT))
      markOutsideFrame(*Local);
}

static bool isLibraryCall(User *U, ArrayRef<LibFunc> Wanted,
                          const TargetLibraryInfo &TLI) {
  auto *Call = dyn_cast<CallBase>(U);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  LibFunc Which;
  return Callee && TLI.getLibFunc(*Callee, Which) &&
         is_contained(Wanted, Which);
}

/// The global operator new, if \p F uses that and the global operator delete.
/// Must be asked before inlining: a promise's own allocator that forwards to
/// the global one looks just like it afterwards.
static Function *findGlobalAllocator(Function &F,
                                     const TargetLibraryInfo &TLI) {
  static constexpr LibFunc News[] = {LibFunc_Znwm, LibFunc_Znwj};
  static constexpr LibFunc Deletes[] = {LibFunc_ZdlPv, LibFunc_ZdlPvm,
                                        LibFunc_ZdlPvj};
  Function *OperatorNew = nullptr;
  for (Instruction &I : instructions(F)) {
    if (!isa<CoroSizeInst, CoroFreeInst>(I))
      continue;
    for (User *U : I.users()) {
      if (isLibraryCall(U, News, TLI))
        OperatorNew = cast<CallBase>(U)->getCalledFunction();
      else if (!isLibraryCall(U, Deletes, TLI) && !isa<ICmpInst>(U))
        return nullptr;
    }
  }
  return OperatorNew;
}

/// `coro_only_destroy_when_complete` rules out destruction at any suspend but
/// the final one. Libraries also drop such tasks before they start, which works
/// with LLVM's lowering, so the initial suspend keeps its cleanups.
static void markSuspends(Function &F) {
  bool IsInitial = true;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F))
    for (Instruction &I : *BB) {
      auto *Suspend = dyn_cast<CoroSuspendInst>(&I);
      if (!Suspend || Suspend->isFinal())
        continue;
      if (std::exchange(IsInitial, false))
        setMark(*Suspend, Mark::Initial);
      else if (F.isCoroOnlyDestroyWhenComplete())
        setMark(*Suspend, Mark::NeverDestroyed);
    }
}

static Error prepareSwitchCoroutine(CoroIdInst &Id, CoroBeginInst &Begin,
                                    const TargetLibraryInfo &TLI) {
  Function &F = *Id.getFunction();
  if (Function *OperatorNew = findGlobalAllocator(F, TLI))
    setMark(F, Mark::GlobalAllocator, OperatorNew->getName());
  escapeRampObjects(Begin);
  if (Error Failure = movePromiseIntoFrame(Id, Begin))
    return Failure;
  markAllocatorArguments(Begin);
  repairExceptionPaths(Begin);
  addFailedStates(F);
  repairReturnObject(F);
  markSuspends(F);

  // LLVM's coro-early would set these, and it must find nothing to change.
  Id.setArgOperand(2, &F);
  for (Instruction &I : instructions(F)) {
    auto *Suspend = dyn_cast<CoroSuspendInst>(&I);
    if (Suspend && Suspend->isFinal())
      Suspend->setCannotDuplicate();
    else if (auto *Free = dyn_cast<CoroFreeInst>(&I))
      Free->setArgOperand(0, &Id);
  }
  return Error::success();
}

/// The tail call that \p At makes through its operand \p Callee also runs every
/// later continuation, and those reach its arguments by other pointers.
static void letArgumentsAlias(CallInst &At, unsigned Callee) {
  if (Callee >= At.arg_size())
    return;
  auto *HandOver =
      cast<Function>(At.getArgOperand(Callee)->stripPointerCasts());
  for (Argument &A : HandOver->args())
    A.removeAttr(Attribute::NoAlias);
  for (CallInst *Call : collect<CallInst>(*HandOver))
    if (Call->isTailCall())
      for (unsigned N = 0; N != Call->arg_size(); ++N)
        Call->removeParamAttr(N, Attribute::NoAlias);
}

/// Swift loads its noncopyable variables before the frame exists, and drops the
/// values. Each would get a stand-in on the stack, which hides it from a
/// debugger.
static void eraseUnusedEarlyLoads(CoroBeginInst &Begin) {
  for (Instruction &I : make_early_inc_range(
           make_range(Begin.getParent()->begin(), Begin.getIterator())))
    if (isa<LoadInst>(I) && isInstructionTriviallyDead(&I))
      I.eraseFromParent();
}

Error fermata::prepareCoroutine(Function &F, const TargetLibraryInfo &TLI) {
  SmallVector<CoroBeginInst *> Begins = collect<CoroBeginInst>(F);
  if (hasMark(F, Mark::Prepared) || Begins.empty())
    return Error::success();
  setMark(F, Mark::Prepared);
  // No analysis sees the path of a longjmp back to its setjmp.
  if (callsSetjmp(F))
    setMark(F, Mark::Unoptimized);
  CoroBeginInst &Begin = *Begins.front();
  Begin.setCannotDuplicate();
  // Other code reaches the frame through its handle, during any suspend.
  Begin.removeRetAttr(Attribute::NoAlias);
  for (CoroFrameInst *Frame : collect<CoroFrameInst>(F))
    replaceAndErase(Frame, &Begin);
  if (auto *Id = dyn_cast<CoroIdInst>(Begin.getId())) {
    if (Error Failure = prepareSwitchCoroutine(*Id, Begin, TLI))
      return Failure;
  } else if (isa<AnyCoroIdRetconInst>(Begin.getId())) {
    hideFromCallers(F);
  } else {
    eraseUnusedEarlyLoads(Begin);
  }
  replaceDeclaredValues(F);
  for (AnyCoroEndInst *End : collect<AnyCoroEndInst>(F))
    if (End->isFallthrough())
      End->setCannotDuplicate();

  // Each of these names one continuation, so neither may be copied alone.
  for (CallInst *Call : collect<CallInst>(F))
    if (isa<CoroAsyncResumeInst, CoroSuspendAsyncInst>(Call))
      Call->setCannotDuplicate();

  // The caller runs while the coroutine is suspended, and may use or free what
  // it has passed.
  for (Argument &A : F.args())
    for (Attribute::AttrKind Untrue :
         {Attribute::NoAlias, Attribute::Dereferenceable,
          Attribute::DereferenceableOrNull})
      A.removeAttr(Untrue);
  for (auto *Suspend : collect<CoroSuspendAsyncInst>(F))
    letArgumentsAlias(*Suspend, CoroSuspendAsyncInst::MustTailCallFuncArg);
  for (auto *End : collect<CoroAsyncEndInst>(F))
    letArgumentsAlias(*End, /*Callee=*/2);
  pinThreadDependentValues(F);
  return Error::success();
}

void fermata::forgetPreparation(Function &F) {
  unpinThreadDependentValues(F);
  unescapeRampObjects(F, {});
  // The ramp may be inlined into another coroutine.
  for (AllocaInst *Local : collect<AllocaInst>(F))
    Local->setMetadata(LLVMContext::MD_coro_outside_frame, nullptr);
  clearMarks(F, {Mark::Prepared, Mark::PromiseSize, Mark::PromiseAlign,
                 Mark::GlobalAllocator, Mark::CacheUse});
  dropElideSafe(F);
  F.removeFnAttr(Attribute::CoroDestroyOnlyWhenComplete);
  F.setSplittedCoroutine();
}

void fermata::dropElideSafe(Function &F) {
  for (CallBase *Call : collect<CallBase>(F))
    if (Call->getAttributes().hasFnAttr(Attribute::CoroElideSafe))
      Call->removeFnAttr(Attribute::CoroElideSafe);
}
