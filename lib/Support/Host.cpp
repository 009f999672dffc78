#include "Support/Host.h"
#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

static constexpr StringLiteral IsInRampName = "llvm.coro.is_in_ramp";

static Function *declareIsInRamp(Module &M) {
  auto *Query = cast<Function>(
      M.getOrInsertFunction(IsInRampName, Type::getInt1Ty(M.getContext()))
          .getCallee());
  Query->setDoesNotAccessMemory();
  Query->setDoesNotThrow();
  return Query;
}

CallInst *IsInRampInst::create(IRBuilderBase &B) {
  return B.CreateCall(declareIsInRamp(*B.GetInsertBlock()->getModule()));
}

bool IsInRampInst::classof(const IntrinsicInst *I) {
#if LLVM_VERSION_MAJOR >= 22
  return I->getIntrinsicID() == Intrinsic::coro_is_in_ramp;
#else
  return I->getIntrinsicID() == Intrinsic::not_intrinsic &&
         I->getCalledOperand()->getName() == IsInRampName;
#endif
}

//   %resumed = call i1 @llvm.coro.end(...)       call i1 @llvm.coro.end(...)
//   br i1 %resumed, label %a, label %b      =>   %in = call i1 @is_in_ramp()
//                                                br i1 %in, label %b, label %a
void fermata::replaceResultOfEnd(CallInst &End) {
  if (End.use_empty())
    return;
  IRBuilder<> B(End.getNextNode());
  B.SetCurrentDebugLocation(End.getDebugLoc());
  Value *InRamp = IsInRampInst::create(B);
  for (User *U : make_early_inc_range(End.users()))
    if (auto *Branch = dyn_cast<BranchInst>(U)) {
      Branch->setCondition(InRamp);
      Branch->swapSuccessors();
    }
  if (!End.use_empty())
    End.replaceAllUsesWith(B.CreateNot(InRamp));
}

void fermata::unifyIntrinsics(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call)
      continue;
    // Before 22, an end returns whether it runs outside the ramp.
    if (isa<AnyCoroEndInst>(Call))
      replaceResultOfEnd(*Call);
    // From 23 on, this tells LLVM's elision where a frame has been destroyed.
    else if (Call->getCalledOperand()->getName() == "llvm.coro.dead")
      Call->eraseFromParent();
  }
}

#if LLVM_VERSION_MAJOR >= 22

bool fermata::marksWholeLocal(const LifetimeIntrinsic &Marker) {
  return isa<AllocaInst>(markedPointer(Marker));
}

void fermata::startLifetime(AllocaInst &Local, BasicBlock::iterator Before) {
  IRBuilder<>(&*Before).CreateLifetimeStart(&Local);
}

void fermata::endLifetime(AllocaInst &Local, BasicBlock::iterator Before) {
  IRBuilder<>(&*Before).CreateLifetimeEnd(&Local);
}

#else

/// Null, which stands for "all", only where the size is no constant:
/// AddressSanitizer ignores such a marker.
static ConstantInt *markedSize(const AllocaInst &Local) {
  std::optional<TypeSize> Size = Local.getAllocationSize(Local.getDataLayout());
  return Size && Size->isFixed()
             ? ConstantInt::get(Type::getInt64Ty(Local.getContext()), *Size)
             : nullptr;
}

bool fermata::marksWholeLocal(const LifetimeIntrinsic &Marker) {
  const auto *Local = dyn_cast<AllocaInst>(markedPointer(Marker));
  const auto *Size = cast<ConstantInt>(Marker.getArgOperand(0));
  const ConstantInt *Whole = Local ? markedSize(*Local) : nullptr;
  return Local && (Size->isMinusOne() ||
                   (Whole && Size->getValue().uge(Whole->getValue())));
}

void fermata::startLifetime(AllocaInst &Local, BasicBlock::iterator Before) {
  IRBuilder<>(&*Before).CreateLifetimeStart(&Local, markedSize(Local));
}

void fermata::endLifetime(AllocaInst &Local, BasicBlock::iterator Before) {
  IRBuilder<>(&*Before).CreateLifetimeEnd(&Local, markedSize(Local));
}

#endif

Triple fermata::tripleOf(const Module &M) {
  return Triple(M.getTargetTriple());
}

bool fermata::isNewerInstrumentation(
    [[maybe_unused]] Attribute::AttrKind Kind) {
#if LLVM_VERSION_MAJOR >= 22
  return Kind == Attribute::SanitizeAllocToken;
#else
  return false;
#endif
}

Attribute fermata::notCaptured(LLVMContext &Context) {
#if LLVM_VERSION_MAJOR >= 21
  return Attribute::getWithCaptureInfo(Context, CaptureInfo::none());
#else
  return Attribute::get(Context, Attribute::NoCapture);
#endif
}

bool fermata::mayBeCaptured(const Value *Pointer) {
#if LLVM_VERSION_MAJOR >= 21
  return PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true);
#else
  return PointerMayBeCaptured(Pointer, /*ReturnCaptures=*/true,
                              /*StoreCaptures=*/true);
#endif
}

bool fermata::mayBeCapturedBefore(const Value *Pointer, const Instruction &At,
                                  const DominatorTree &Tree) {
#if LLVM_VERSION_MAJOR >= 21
  return PointerMayBeCapturedBefore(Pointer, /*ReturnCaptures=*/false, &At,
                                    &Tree);
#else
  return PointerMayBeCapturedBefore(Pointer, /*ReturnCaptures=*/false,
                                    /*StoreCaptures=*/true, &At, &Tree);
#endif
}

void fermata::setScaledWeights(Instruction &Fork, ArrayRef<uint64_t> Weights) {
#if LLVM_VERSION_MAJOR >= 22
  setFittedBranchWeights(Fork, Weights, /*IsExpected=*/false);
#else
  int Excess = std::max(llvm::bit_width(*max_element(Weights)) - 32, 0);
  SmallVector<uint32_t> Scaled;
  for (uint64_t Weight : Weights)
    Scaled.push_back(Weight >> Excess);
  setBranchWeights(Fork, Scaled, /*IsExpected=*/false);
#endif
}

SmallVector<DbgVariableRecord *> fermata::findDebugRecords(Value *V) {
  SmallVector<DbgVariableRecord *> Records;
#if LLVM_VERSION_MAJOR >= 22
  findDbgUsers(V, Records);
#else
  SmallVector<DbgVariableIntrinsic *> Intrinsics;
  findDbgUsers(Intrinsics, V, &Records);
#endif
  return Records;
}

bool fermata::declaresValue([[maybe_unused]] const DbgVariableRecord &Record) {
#if LLVM_VERSION_MAJOR >= 22
  return Record.isDbgDeclareValue();
#else
  return false;
#endif
}

TempDILocation fermata::copyLocation(const DILocation &Old, DILocalScope *Scope,
                                     DILocation *InlinedAt) {
#if LLVM_VERSION_MAJOR >= 21
  return DILocation::getTemporary(
      Old.getContext(), Old.getLine(), Old.getColumn(), Scope, InlinedAt,
      Old.isImplicitCode(), Old.getAtomGroup(), Old.getAtomRank());
#else
  return DILocation::getTemporary(Old.getContext(), Old.getLine(),
                                  Old.getColumn(), Scope, InlinedAt,
                                  Old.isImplicitCode());
#endif
}

DILabel *fermata::createSuspendLabel(DISubprogram &Program, StringRef Name,
                                     const DILocation &At,
                                     [[maybe_unused]] unsigned State) {
#if LLVM_VERSION_MAJOR >= 21
  return DILabel::get(At.getContext(), &Program, Name, At.getFile(),
                      At.getLine(), At.getColumn(), /*IsArtificial=*/true,
                      State);
#else
  return DILabel::get(At.getContext(), &Program, Name, At.getFile(),
                      At.getLine());
#endif
}

SmallVector<Constant *> fermata::discriminantsOf(LLVMContext &Context,
                                                 ArrayRef<uint64_t> Bounds) {
  // LLVM takes an array of zeros for no list, and so for the default variant.
  if (LLVM_VERSION_MAJOR >= 21 && Bounds.front() != Bounds.back())
    return {ConstantDataArray::get(Context, Bounds)};
  constexpr size_t MaxVariants = 64;
  SmallVector<Constant *> States;
  for (size_t I = 0; I != Bounds.size(); I += 2)
    for (uint64_t N = Bounds[I];
         N <= Bounds[I + 1] && States.size() != MaxVariants; ++N)
      States.push_back(ConstantInt::get(Context, APInt(64, N)));
  return States;
}

bool fermata::isSwift(const DICompileUnit &Unit) {
#if LLVM_VERSION_MAJOR >= 22
  DISourceLanguageName Language = Unit.getSourceLanguage();
  return !Language.hasVersionedName() &&
         Language.getName() == dwarf::DW_LANG_Swift;
#else
  return Unit.getSourceLanguage() == dwarf::DW_LANG_Swift;
#endif
}

void fermata::exitWithError(const Twine &Message) {
#if LLVM_VERSION_MAJOR >= 21
  reportFatalUsageError(Message);
#else
  report_fatal_error(Message, /*gen_crash_diag=*/false);
#endif
}
