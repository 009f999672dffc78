#include "Lower/Emit/Retcon.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

FrameConstraints fermata::retconRules(const Coroutine &C) {
  return {{},
          std::min(cast<AnyCoroIdRetconInst>(C.Id)->getStorageAlignment(),
                   defaultAlignment(C.F.getDataLayout()))};
}

static bool fitsBuffer(const AnyCoroIdRetconInst &Id, const FramePlan &Plan) {
  return Plan.Size <= Id.getStorageSize() &&
         Plan.Alignment <= Id.getStorageAlignment();
}

Error fermata::checkBuffer(const Coroutine &C, const FramePlan &Plan) {
  auto &Id = *cast<AnyCoroIdRetconInst>(C.Id);
  if (fitsBuffer(Id, Plan) ||
      Id.getStorageSize() >= C.F.getDataLayout().getPointerSize())
    return Error::success();
  return refuse(Id, "its buffer of " + Twine(Id.getStorageSize()) +
                        " bytes holds neither its frame nor a pointer");
}

/// \p Parts as one value of type \p T: a struct of them, or the only one.
static Value *combine(IRBuilderBase &B, Type *T, ArrayRef<Value *> Parts) {
  auto *Struct = dyn_cast<StructType>(T);
  if (!Struct || (Parts.size() == 1 && Parts.front()->getType() == T))
    return Parts.empty() ? PoisonValue::get(T)
                         : B.CreateBitCast(Parts.front(), T);
  Value *Whole = PoisonValue::get(T);
  for (auto [N, Part] : enumerate(Parts))
    Whole = B.CreateInsertValue(
        Whole, B.CreateBitCast(Part, Struct->getElementType(N)), N);
  return Whole;
}

namespace {
class RetconEmitter {
public:
  explicit RetconEmitter(const Body &Source)
      : Source(Source), C(Source.C), Id(*cast<AnyCoroIdRetconInst>(C.Id)),
        IsInline(fitsBuffer(Id, Source.Plan)),
        Slack(slackFor(Source.Plan.Alignment,
                       defaultAlignment(C.F.getDataLayout()))) {}

  void run(SmallVectorImpl<Function *> &Created);

private:
  Function *declareContinuation(unsigned State);
  void defineContinuation(Function &Continuation, unsigned State);
  void returnAt(AnyCoroSuspendInst &Suspend, Function *Continuation);
  void lowerEnds(Function &Fn, Value *Block);

  Value *frameIn(IRBuilderBase &B, Value *Block) const {
    return !IsInline && Slack ? createAlignUp(B, Block, Source.Plan.Alignment)
                              : Block;
  }

  const Body &Source;
  const Coroutine &C;
  AnyCoroIdRetconInst &Id;
  /// The frame lies in the caller's buffer, which otherwise points to it.
  bool IsInline;
  uint64_t Slack;
};
} // namespace

Function *RetconEmitter::declareContinuation(unsigned State) {
  Function *Prototype = Id.getPrototype();
  LLVMContext &Context = C.F.getContext();
  Function *Continuation = Source.declareEntry(Prototype->getFunctionType(),
                                               ".resume." + Twine(State));
  Continuation->setCallingConv(Prototype->getCallingConv());
  Continuation->setAttributes(Prototype->getAttributes().addFnAttributes(
      Context,
      AttrBuilder(Context, Continuation->getAttributes().getFnAttrs())));
  AttrBuilder Buffer(Context);
  Buffer.addAttribute(Attribute::NonNull)
      .addAttribute(Attribute::NoUndef)
      .addAlignmentAttr(Id.getStorageAlignment())
      .addDereferenceableAttr(Id.getStorageSize());
  // The address of an object in the buffer may be reloaded, or passed back in.
  if (!IsInline || Source.Live.Objects.empty())
    Buffer.addAttribute(Attribute::NoAlias);
  else
    Continuation->removeParamAttr(0, Attribute::NoAlias);
  Continuation->addParamAttrs(0, Buffer);
  return Continuation;
}

void RetconEmitter::returnAt(AnyCoroSuspendInst &Suspend,
                             Function *Continuation) {
  BasicBlock *BB = Suspend.getParent();
  IRBuilder<> B(&Suspend);
  SmallVector<Value *> Parts{Continuation};
  append_range(Parts, Suspend.args());
  Value *Result = combine(B, C.F.getReturnType(), Parts);
  cutBlockAt(&Suspend);
  B.SetInsertPoint(BB);
  B.CreateRet(Result);
}

void RetconEmitter::lowerEnds(Function &Fn, Value *Block) {
  for (CoroEndInst *End : collect<CoroEndInst>(Fn)) {
    SmallVector<OperandBundleDef> Funclet;
    End->getOperandBundlesAsDefs(Funclet);
    IRBuilder<> B(End, nullptr, Funclet);
    if (!IsInline)
      createCall(B, Id.getDeallocFunction(), Block);
    if (End->isUnwind()) {
      End->eraseFromParent();
      continue;
    }

    SmallVector<Value *> Parts;
    CoroEndResults *Results = End->hasResults() ? End->getResults() : nullptr;
    if (C.Kind == Abi::Retcon || &Fn == &C.F)
      Parts.push_back(ConstantPointerNull::get(B.getPtrTy()));
    else if (Results)
      append_range(Parts, Results->args());
    Type *Returned = Fn.getReturnType();
    Value *Result =
        Returned->isVoidTy() ? nullptr : combine(B, Returned, Parts);
    BasicBlock *BB = End->getParent();
    cutBlockAt(End);
    ReturnInst::Create(B.getContext(), Result, BB);
    if (Results && Results->use_empty())
      Results->eraseFromParent();
  }
}

void RetconEmitter::defineContinuation(Function &Continuation, unsigned State) {
  IRBuilder<> B(BasicBlock::Create(C.F.getContext(), "entry", &Continuation));
  Value *Block = Continuation.getArg(0);
  if (!IsInline)
    Block = B.CreateAlignedLoad(B.getPtrTy(), Block, Id.getStorageAlignment(),
                                "frame");
  const Suspend &S = C.Suspends[State];
  // A swifterror parameter is not a value: the slot is bound to it instead.
  SmallVector<Value *> Passed;
  for (Argument &A : drop_begin(Continuation.args()))
    Passed.push_back(A.hasSwiftErrorAttr() ? Constant::getNullValue(A.getType())
                                           : static_cast<Value *>(&A));
  Value *Resumed = S.Result ? combine(B, S.Result->getType(), Passed) : nullptr;
  Source.copyInto(B, frameIn(B, Block), {{State, S.Resume}}, Resumed);

  // A retcon.once coroutine that suspends again has undefined behaviour.
  if (C.Kind == Abi::RetconOnce)
    for (ReturnInst *Return : collect<ReturnInst>(Continuation))
      ReplaceInstWithInst(Return, new UnreachableInst(B.getContext()));
  lowerEnds(Continuation, Block);
}

void RetconEmitter::run(SmallVectorImpl<Function *> &Created) {
  for (auto [State, S] : enumerate(C.Suspends))
    returnAt(*S.Call, Created.emplace_back(declareContinuation(State)));
  for (auto [State, Continuation] : enumerate(Created))
    defineContinuation(*Continuation, State);

  IRBuilder<> B(C.Begin);
  Value *Block = Id.getStorage();
  if (!IsInline) {
    Function *Allocate = Id.getAllocFunction();
    Block = createCall(B, Allocate,
                       ConstantInt::get(Allocate->getArg(0)->getType(),
                                        Source.Plan.Size + Slack));
    B.CreateAlignedStore(Block, Id.getStorage(), Id.getStorageAlignment());
  }
  Value *Frame = frameIn(B, Block);
  lowerEnds(C.F, Block);
  Source.reduceToRamp(Frame);
}

void fermata::emitRetcon(const Body &Source,
                         SmallVectorImpl<Function *> &Created) {
  RetconEmitter(Source).run(Created);
}
