#include "Lower/Prepare/Verifier.h"
#include "Support/Diagnostics.h"
#include "Support/IR.h"
#include "Support/Options.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

static Function *functionOperand(const CallBase &Call, unsigned N) {
  return dyn_cast<Function>(Call.getArgOperand(N)->stripPointerCasts());
}

static bool isConstantOperand(const CallBase &Call, unsigned N) {
  return isa<ConstantInt>(Call.getArgOperand(N));
}

static bool isAlignmentOperand(const CallBase &Call, unsigned N) {
  auto *Bytes = dyn_cast<ConstantInt>(Call.getArgOperand(N));
  return Bytes && Bytes->getValue().isPowerOf2();
}

/// The members of a struct, nothing for void, or else the type itself.
static SmallVector<Type *> flatten(Type *T) {
  if (auto *Struct = dyn_cast<StructType>(T))
    return SmallVector<Type *>(Struct->elements());
  return T->isVoidTy() ? SmallVector<Type *>() : SmallVector<Type *>{T};
}

static bool canPass(iterator_range<User::op_iterator> Values,
                    ArrayRef<Type *> Types) {
  return std::ranges::equal(Values, Types, [](Value *V, Type *T) {
    return CastInst::isBitCastable(V->getType(), T) || V->getType() == T;
  });
}

/// Where control goes when the coroutine is destroyed at \p Suspend.
static BasicBlock *destroyTarget(CoroSuspendInst &Suspend) {
  auto *Switch = dyn_cast<SwitchInst>(Suspend.getNextNode());
  if (!Switch || Switch->getCondition() != &Suspend)
    return nullptr;
  return Switch->findCaseValue(IRBuilder<>(Switch).getInt8(1))
      ->getCaseSuccessor();
}

namespace {
class Verifier {
public:
  explicit Verifier(Function &F) : F(F) {}

  Error run() {
    SmallVector<CallBase *> Calls = collect<CallBase>(F);
    for (auto Check : {&Verifier::checkIdentity, &Verifier::checkCall})
      for (CallBase *Call : Calls) {
        Current = Call;
        (this->*Check)(*Call);
        if (!Broken.empty())
          return refuse(*Call, Broken);
      }
    return Error::success();
  }

private:
  /// Records the first rule that does not hold.
  bool require(bool Holds, const Twine &Rule) {
    if (!Holds && Broken.empty())
      Broken = (Intrinsic::getBaseName(Current->getIntrinsicID()) + " " + Rule)
                   .str();
    return Holds;
  }

  void checkIdentity(CallBase &Call);
  void checkCall(CallBase &Call);
  void checkSwitchId(CallBase &Call);
  void checkRetconId(CallBase &Call);
  void checkAsyncId(CallBase &Call);
  bool checkSuspend(bool MatchesAbi);
  void checkSwitchSuspend(CoroSuspendInst &Suspend);
  void checkRetconSuspend(CallBase &Call);
  void checkAsyncSuspend(CallBase &Call);
  void checkTransfer(CallBase &Call, unsigned CalleeOperand);
  void checkWrapper(CallBase &Call, Type *Result, StringRef Spelling);
  void checkEnd(CoroEndInst &End);

  Function &F;
  CallBase *Current = nullptr;
  std::string Broken;
  AnyCoroIdInst *Id = nullptr;
  CoroBeginInst *Begin = nullptr;
  BasicBlock *FinalDestroyTarget = nullptr;
  SmallPtrSet<BasicBlock *, 8> AfterSuspend;
  unsigned Suspends = 0;
};
} // namespace

/// Whether \p Token belongs to a ramp that was split and then inlined.
static bool isSplitId(Value *Token) {
  auto *Id = dyn_cast<CoroIdInst>(Token);
  return Id && !isa<ConstantPointerNull>(Id->getArgOperand(3));
}

void Verifier::checkIdentity(CallBase &Call) {
  if (auto *NewId = dyn_cast<AnyCoroIdInst>(&Call)) {
    if (isSplitId(NewId) || !F.isPresplitCoroutine())
      return;
    require(!Id, "is called twice; a coroutine has exactly one");
    Id = NewId;
    if (isa<CoroIdInst>(Id))
      checkSwitchId(Call);
    else if (isa<CoroIdAsyncInst>(Id))
      checkAsyncId(Call);
    else
      checkRetconId(Call);
  }
}

void Verifier::checkSwitchId(CallBase &Call) {
  require(isAlignmentOperand(Call, 0) ||
              Call.getArgOperand(0) == IRBuilder<>(&Call).getInt32(0),
          "needs a constant alignment that is zero or a power of two");
  Value *Promise = Call.getArgOperand(1)->stripPointerCasts();
  auto *Alloca = dyn_cast<AllocaInst>(Promise);
  require(isa<ConstantPointerNull>(Promise) ||
              (Alloca && isa<ConstantInt>(Alloca->getArraySize()) &&
               !Alloca->getAllocatedType()->isScalableTy()),
          "needs a promise that is null or an alloca of fixed size");
}

void Verifier::checkRetconId(CallBase &Call) {
  require(isConstantOperand(Call, 0), "needs a constant buffer size");
  require(isAlignmentOperand(Call, 1),
          "needs a constant buffer alignment that is a power of two");
  auto Takes = [](Function *Fn, bool (Type::*Is)() const) {
    return Fn && !Fn->arg_empty() && (Fn->getArg(0)->getType()->*Is)();
  };
  Function *Prototype = functionOperand(Call, 3);
  if (require(Takes(Prototype, &Type::isPointerTy),
              "needs a prototype whose first parameter is a pointer") &&
      isa<CoroIdRetconInst>(Call))
    require(Prototype->getReturnType() == F.getReturnType(),
            "needs a prototype with the coroutine's return type");
  SmallVector<Type *> Results = flatten(F.getReturnType());
  require(!Results.empty() && Results.front()->isPointerTy(),
          "needs a coroutine whose first result is a pointer");
  Function *Allocate = functionOperand(Call, 4);
  require(Takes(Allocate, &Type::isIntegerTy) && Allocate->arg_size() == 1 &&
              Allocate->getReturnType()->isPointerTy(),
          "needs an allocator that takes an integer and returns a pointer");
  Function *Release = functionOperand(Call, 5);
  require(Takes(Release, &Type::isPointerTy) && Release->arg_size() == 1,
          "needs a deallocator that takes one pointer");
}

static bool isAsyncDescriptor(Value *V) {
  auto *Global = dyn_cast<GlobalVariable>(V->stripPointerCasts());
  auto *Type = Global ? dyn_cast<StructType>(Global->getValueType()) : nullptr;
  return Type && Global->hasInitializer() && Type->getNumElements() >= 2 &&
         Type->getElementType(1)->isIntegerTy();
}

void Verifier::checkAsyncId(CallBase &Call) {
  require(isConstantOperand(Call, 0), "needs a constant context size");
  require(isAlignmentOperand(Call, 1),
          "needs a constant context alignment that is a power of two");
  auto *Index = dyn_cast<ConstantInt>(Call.getArgOperand(2));
  require(Index && Index->getZExtValue() < F.arg_size() &&
              F.getArg(Index->getZExtValue())->getType()->isPointerTy(),
          "needs the constant index of a pointer parameter");
  require(isAsyncDescriptor(Call.getArgOperand(3)),
          "needs an async function pointer: a global with a context size");
  require(F.getReturnType()->isVoidTy(), "needs a coroutine that returns void");
}

bool Verifier::checkSuspend(bool MatchesAbi) {
  if (!Id)
    return require(false, F.isPresplitCoroutine()
                              ? "needs an llvm.coro.id in its function"
                              : "needs a coroutine: a function with "
                                "llvm.coro.id and the presplitcoroutine "
                                "attribute");
  return require(MatchesAbi, "does not belong to this coroutine's ABI") &&
         require(any_of(Id->users(), IsaPred<CoroBeginInst>),
                 "needs an llvm.coro.begin; a coroutine has exactly one") &&
         require(++Suspends <= MaxSuspends,
                 "is called more than " + Twine(MaxSuspends) +
                     " times, the limit for one coroutine");
}

void Verifier::checkSwitchSuspend(CoroSuspendInst &Suspend) {
  Value *Save = Suspend.getArgOperand(0);
  require(isa<ConstantTokenNone>(Save) ||
              (isa<CoroSaveInst>(Save) && Save->hasOneUse()),
          "needs a token that is none or from an llvm.coro.save of its own");
  if (!require(isConstantOperand(Suspend, 1), "needs a constant final flag") ||
      !Suspend.isFinal())
    return;
  BasicBlock *Target = destroyTarget(Suspend);
  require(!Target || !FinalDestroyTarget || Target == FinalDestroyTarget,
          "is final twice, with destroy edges that lead to different blocks");
  FinalDestroyTarget = Target;
}

void Verifier::checkRetconSuspend(CallBase &Call) {
  require(
      canPass(Call.args(), ArrayRef(flatten(F.getReturnType())).drop_front()),
      "must yield the types that the coroutine returns");
  ArrayRef<Type *> Resumed =
      functionOperand(*Id, 3)->getFunctionType()->params().drop_front();
  require(Resumed == ArrayRef(flatten(Call.getType())) ||
              Resumed == ArrayRef(Call.getType()),
          "must return the types that the prototype takes");
  if (!isa<CoroIdRetconOnceInst>(Id))
    return;
  // A second suspend that a branch may avoid is wrong only if it is reached.
  auto IsOtherSuspend = [&](Instruction &I) {
    return &I != &Call && isa<CoroSuspendRetconInst>(I);
  };
  for (BasicBlock *BB = Call.getParent(); BB && AfterSuspend.insert(BB).second;
       BB = BB->getUniqueSuccessor())
    require(none_of(*BB, IsOtherSuspend),
            "is reached twice; a retcon.once coroutine suspends exactly once");
}

void Verifier::checkTransfer(CallBase &Call, unsigned CalleeOperand) {
  Function *Callee = functionOperand(Call, CalleeOperand);
  require(Callee && Callee->arg_size() == Call.arg_size() - CalleeOperand - 1 &&
              all_of(Callee->args(),
                     [&](Argument &A) {
                       Type *Given =
                           Call.getArgOperand(CalleeOperand + 1 + A.getArgNo())
                               ->getType();
                       return Given == A.getType() ||
                              CastInst::isBitOrNoopPointerCastable(
                                  Given, A.getType(), F.getDataLayout());
                     }),
          "needs a function to call, followed by its arguments");
}

void Verifier::checkAsyncSuspend(CallBase &Call) {
  auto *Results = dyn_cast<StructType>(Call.getType());
  auto *Indices = dyn_cast<ConstantInt>(Call.getArgOperand(0));
  auto IsPointerResult = [&](uint64_t N) {
    return N < Results->getNumElements() &&
           Results->getElementType(N)->isPointerTy();
  };
  require(Results && Indices &&
              IsPointerResult(Indices->getZExtValue() & 0xff) &&
              Indices->getZExtValue() >> 8 < Results->getNumElements(),
          "needs the constant index of the context among its results");
  Function *Project = functionOperand(Call, 2);
  require(Project && Project->getReturnType()->isPointerTy() &&
              Project->arg_size() == 1 &&
              Project->getArg(0)->getType()->isPointerTy(),
          "needs a context projection function of type ptr (ptr)");
  if (require(Call.arg_size() > 3, "needs a function to call"))
    checkTransfer(Call, 3);
}

void Verifier::checkWrapper(CallBase &Call, Type *Result, StringRef Spelling) {
  Type *Ptr = PointerType::getUnqual(F.getContext());
  auto *Wrapper = dyn_cast<Function>(Call.getArgOperand(2));
  require(Wrapper && Wrapper->getFunctionType() ==
                         FunctionType::get(Result, {Ptr, Ptr}, false),
          "needs a wrapper of type " + Spelling + " (ptr, ptr)");
}

void Verifier::checkEnd(CoroEndInst &End) {
  require(isConstantOperand(End, 1), "needs a constant unwind flag");
  if (!End.hasResults())
    return;
  auto *Results = dyn_cast<CoroEndResults>(End.getArgOperand(2));
  if (require(Results && isa_and_nonnull<CoroIdRetconOnceInst>(Id),
              "takes llvm.coro.end.results only in a retcon.once coroutine")) {
    Type *Returned = functionOperand(*Id, 3)->getReturnType();
    require(canPass(Results->args(), flatten(Returned)),
            "needs the results that the prototype returns");
  }
}

void Verifier::checkCall(CallBase &Call) {
  LLVMContext &Context = F.getContext();
  switch (Call.getIntrinsicID()) {
  case Intrinsic::coro_begin_custom_abi:
    require(false, "names a custom ABI, which only LLVM's own passes can host");
    break;
  case Intrinsic::coro_begin:
    if (require(isa<AnyCoroIdInst>(Call.getArgOperand(0)),
                "needs the token of an llvm.coro.id") &&
        Call.getArgOperand(0) == Id)
      require(!std::exchange(Begin, cast<CoroBeginInst>(&Call)),
              "is called twice; a coroutine has exactly one");
    break;
  case Intrinsic::coro_alloc:
    require(!isa<AnyCoroIdRetconInst, CoroIdAsyncInst>(Call.getArgOperand(0)),
            "is supported only in a switched-resume coroutine");
    break;
  case Intrinsic::coro_suspend:
    if (checkSuspend(isa_and_nonnull<CoroIdInst>(Id)))
      checkSwitchSuspend(cast<CoroSuspendInst>(Call));
    break;
  case Intrinsic::coro_suspend_retcon:
    if (checkSuspend(isa_and_nonnull<AnyCoroIdRetconInst>(Id)))
      checkRetconSuspend(Call);
    break;
  case Intrinsic::coro_suspend_async:
    if (checkSuspend(isa_and_nonnull<CoroIdAsyncInst>(Id)))
      checkAsyncSuspend(Call);
    break;
  case Intrinsic::coro_await_suspend_void:
    checkWrapper(Call, Type::getVoidTy(Context), "void");
    break;
  case Intrinsic::coro_await_suspend_bool:
    checkWrapper(Call, Type::getInt1Ty(Context), "i1");
    break;
  case Intrinsic::coro_await_suspend_handle:
    checkWrapper(Call, PointerType::getUnqual(Context), "ptr");
    break;
  case Intrinsic::coro_end:
    checkEnd(cast<CoroEndInst>(Call));
    break;
  case Intrinsic::coro_end_async:
    require(isConstantOperand(Call, 1), "needs a constant unwind flag");
    if (Call.arg_size() > 2)
      checkTransfer(Call, 2);
    break;
  case Intrinsic::coro_promise:
    require(isAlignmentOperand(Call, 1),
            "needs a constant alignment that is a power of two");
    require(isConstantOperand(Call, 2), "needs a constant direction");
    break;
  case Intrinsic::coro_subfn_addr:
    require(isConstantOperand(Call, 1), "needs a constant index");
    break;
  case Intrinsic::coro_async_size_replace:
    require(isAsyncDescriptor(Call.getArgOperand(0)) &&
                isAsyncDescriptor(Call.getArgOperand(1)),
            "needs two async function pointers");
    break;
  case Intrinsic::coro_alloca_alloc:
    require(isAlignmentOperand(Call, 1),
            "needs a constant alignment that is a power of two");
    break;
  case Intrinsic::coro_alloca_get:
  case Intrinsic::coro_alloca_free:
    require(isa<CoroAllocaAllocInst>(Call.getArgOperand(0)),
            "needs the token of an llvm.coro.alloca.alloc");
    break;
  default:
    break;
  }
}

Error fermata::verifyInput(Function &F) { return Verifier(F).run(); }
