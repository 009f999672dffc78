#include "Lower/Emit/Async.h"
#include "Lower/Prepare/ContextSizes.h"
#include "Support/Calls.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

FrameConstraints fermata::asyncRules(const Coroutine &C) {
  return {{}, cast<CoroIdAsyncInst>(C.Id)->getStorageAlignment()};
}

namespace {
class AsyncEmitter {
public:
  explicit AsyncEmitter(const Body &Source)
      : Source(Source), C(Source.C), Id(*cast<CoroIdAsyncInst>(C.Id)),
        Offset(
            alignTo(Id.getStorageSize(),
                    std::min(Source.Plan.Alignment, Id.getStorageAlignment()))),
        Slack(slackFor(Source.Plan.Alignment, Id.getStorageAlignment())) {}

  void run(SmallVectorImpl<Function *> &Created);

private:
  struct Continuation {
    Function *Fn, *Project;
    unsigned ContextParameter;
  };

  Continuation declareContinuation(unsigned State);
  void defineContinuation(const Continuation &Next, unsigned State);
  void handOver(CallBase &At, unsigned CalleeOperand);
  void inlineHandOvers(Function &Fn);

  Value *frameIn(IRBuilderBase &B, Value *Context) const {
    Value *Tail = createAddress(B, Context, Offset, "frame");
    return Slack ? createAlignUp(B, Tail, Source.Plan.Alignment) : Tail;
  }

  const Body &Source;
  const Coroutine &C;
  CoroIdAsyncInst &Id;
  uint64_t Offset, Slack;
};
} // namespace

/// Swift's ABI names a continuation after the kind of its projection.
static std::string continuationSuffix(const Function &Project, unsigned State) {
  if (Project.getName() == "__swift_async_resume_project_context")
    return "TQ" + utostr(State) + "_";
  if (Project.getName() == "__swift_async_resume_get_context")
    return "TY" + utostr(State) + "_";
  return ".resume." + utostr(State);
}

AsyncEmitter::Continuation AsyncEmitter::declareContinuation(unsigned State) {
  auto &Suspend = *cast<CoroSuspendAsyncInst>(C.Suspends[State].Call);
  Function *Project = Suspend.getAsyncContextProjectionFunction();
  Function *Fn = Source.declareEntry(
      FunctionType::get(C.F.getReturnType(),
                        cast<StructType>(Suspend.getType())->elements(), false),
      continuationSuffix(*Project, State));
  unsigned Context = Suspend.getStorageArgumentIndex() & 0xff;
  if (C.F.hasParamAttribute(Id.getStorageArgumentIndex(),
                            Attribute::SwiftAsync)) {
    Fn->addParamAttr(Context, Attribute::SwiftAsync);
    if (unsigned Self = Suspend.getStorageArgumentIndex() >> 8)
      Fn->addParamAttr(Self, Attribute::SwiftSelf);
  }
  if (auto *Address = dyn_cast<CoroAsyncResumeInst>(
          Suspend.getArgOperand(CoroSuspendAsyncInst::ResumeFunctionArg)))
    Address->replaceAllUsesWith(Fn);
  return {Fn, Project, Context};
}

/// Ends the function at \p At, after a call of one of its operands with the
/// rest.
void AsyncEmitter::handOver(CallBase &At, unsigned CalleeOperand) {
  IRBuilder<> B(&At);
  if (CalleeOperand < At.arg_size()) {
    auto *Callee =
        cast<Function>(At.getArgOperand(CalleeOperand)->stripPointerCasts());
    SmallVector<Value *> Arguments;
    for (Argument &A : Callee->args())
      Arguments.push_back(B.CreateBitOrPointerCast(
          At.getArgOperand(CalleeOperand + 1 + A.getArgNo()), A.getType()));
    CallInst *Call = createCall(B, Callee, Arguments);
    Call->setAttributes(
        Callee->getAttributes().removeFnAttributes(B.getContext()));
    setMark(*Call, Mark::HandOver);
  }
  BasicBlock *BB = At.getParent();
  cutBlockAt(&At);
  B.SetInsertPoint(BB);
  B.CreateRetVoid();
}

/// The callees hold the guaranteed tail calls, which stay so when inlined.
void AsyncEmitter::inlineHandOvers(Function &Fn) {
  for (CallInst *Call : collect<CallInst>(Fn)) {
    if (!hasMark(*Call, Mark::HandOver))
      continue;
    clearMark(*Call, Mark::HandOver);
    Source.makeTailCall(*Call);
    CallingConv::ID Convention = Call->getCallingConv();
    bool IsCompatible = Convention == Fn.getCallingConv() &&
                        (Convention == CallingConv::SwiftTail ||
                         Convention == CallingConv::Tail);
    if (!inlineCall(*Call) && !IsCompatible)
      Call->setTailCall(Call->isMustTailCall());
  }
}

/// Swift's resumed code projects its context too. LLVM would not reuse the
/// first load, because the projection stores the context in a slot of unknown
/// address. But wherever that store goes, the loaded word keeps its value.
static void reuseProjection(LoadInst &Context) {
  Instruction *Next = Context.getNextNode();
  while (Next) {
    Instruction *I = std::exchange(Next, Next->getNextNode());
    auto *Load = dyn_cast<LoadInst>(I);
    auto *Store = dyn_cast<StoreInst>(I);
    auto *Branch = dyn_cast<BranchInst>(I);
    if (Load && Load->isSimple() && Load->isIdenticalToWhenDefined(&Context))
      replaceAndErase(Load, &Context);
    else if (Branch && Branch->isUnconditional() &&
             Branch->getSuccessor(0)->getSinglePredecessor())
      Next = &Branch->getSuccessor(0)->front();
    else if (Store ? !Store->isSimple() || Store->getValueOperand() != &Context
                   : I->mayWriteToMemory() &&
                         intrinsicOf(I) != Intrinsic::swift_async_context_addr)
      return;
  }
}

void AsyncEmitter::defineContinuation(const Continuation &Next,
                                      unsigned State) {
  IRBuilder<> B(BasicBlock::Create(C.F.getContext(), "entry", Next.Fn));
  CallInst *Context =
      createCall(B, Next.Project, Next.Fn->getArg(Next.ContextParameter));
  const Suspend &S = C.Suspends[State];
  Value *Resumed = S.Result ? PoisonValue::get(S.Result->getType()) : nullptr;
  if (Resumed)
    for (Argument &A : Next.Fn->args())
      Resumed = B.CreateInsertValue(Resumed, &A, A.getArgNo());
  Source.copyInto(B, frameIn(B, Context), {{State, S.Resume}}, Resumed);
  for (ExtractValueInst *Part : collect<ExtractValueInst>(*Next.Fn))
    if (Part->getAggregateOperand() == Resumed && Part->getNumIndices() == 1)
      replaceAndErase(Part, Next.Fn->getArg(Part->getIndices().front()));
  WeakTrackingVH Projected = Context;
  inlineCall(*Context);
  if (auto *Load = dyn_cast_or_null<LoadInst>(Projected))
    reuseProjection(*Load);
  inlineHandOvers(*Next.Fn);
}

void AsyncEmitter::run(SmallVectorImpl<Function *> &Created) {
  setContextSize(
      *Id.getAsyncFunctionPointer(),
      alignTo(Offset + Slack + Source.Plan.Size, Id.getStorageAlignment()));
  SmallVector<Continuation> Continuations;
  for (unsigned State = 0; State != C.Suspends.size(); ++State)
    Created.push_back(
        Continuations.emplace_back(declareContinuation(State)).Fn);
  for (const Suspend &S : C.Suspends)
    handOver(*S.Call, CoroSuspendAsyncInst::MustTailCallFuncArg);
  for (AnyCoroEndInst *End : collect<AnyCoroEndInst>(C.F))
    if (End->isFallthrough())
      handOver(*End, isa<CoroAsyncEndInst>(End) ? 2 : End->arg_size());
  for (auto [State, Next] : enumerate(Continuations))
    defineContinuation(Next, State);

  IRBuilder<> B(C.Begin);
  Source.reduceToRamp(frameIn(B, Id.getStorage()));
  inlineHandOvers(C.F);
}

void fermata::emitAsync(const Body &Source,
                        SmallVectorImpl<Function *> &Created) {
  AsyncEmitter(Source).run(Created);
}
