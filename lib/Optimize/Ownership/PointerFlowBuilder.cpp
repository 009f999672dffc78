#include "Optimize/Ownership/PointerFlowBuilder.h"
#include "Model/Header.h"
#include "Optimize/Ownership/Callees.h"
#include "Support/Barrier.h"
#include "Support/Marks.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include <numeric>

using namespace llvm;
using namespace fermata;

using Flow = PointerFlow;
using Variable = PointerFlow::Variable;

static constexpr unsigned MaxExpandedSize = 500, MaxExpansionDepth = 6;
static constexpr uint64_t MaxTestedAlignment = 64;

static bool isFixed(Variable V) { return V < Flow::FirstVariable; }

static int32_t getStoreSize(Type *T, const DataLayout &DL) {
  TypeSize Size = DL.getTypeStoreSize(T);
  return Size.isScalable() ? Flow::Unbounded
                           : std::min<uint64_t>(Size, Flow::Unbounded);
}

/// Whether \p Call is an operation on std::exception_ptr, which nearly every
/// promise contains. [propagation] gives it the semantics of a pointer, so the
/// runtime library accesses one word and retains no address.
static bool isExceptionPointerOperation(const CallBase &Call) {
  static constexpr StringLiteral Prefixes[] = {
      "_ZNSt13exception_ptr", "_ZNSt15__exception_ptr13exception_ptr",
      "_ZSt17current_exceptionv", "_ZSt17rethrow_exception"};
  const Function *Callee = Call.getCalledFunction();
  return Callee && any_of(Prefixes, [&](StringRef Prefix) {
           return Callee->getName().starts_with(Prefix);
         });
}

namespace {

/// The state that all expansions in one PointerFlow share.
struct BuildContext {
  const Summaries &Coroutines;
  const TargetLibraryInfo &TLI;
  const PointerFlowOptions &Options;
  Callees Resolver;
  FunctionPointerFlow Output{};
};

// NOLINTBEGIN(misc-no-recursion): MaxExpansionDepth bounds it.

/// Translates one activation of one function.
class Translator {
public:
  Translator(BuildContext &Context, Function &F, const Translator *Caller)
      : Context(Context), Out(Context.Output.Flow), F(F), DL(F.getDataLayout()),
        Caller(Caller) {}

  void translateBody(Variable EntryGuard, ArrayRef<Variable> Arguments,
                     Variable Result);

private:
  void emit(Flow::Kind Operation, Variable Target, Variable Source,
            int32_t Bytes = 0, Variable Other = Flow::Empty) {
    Out.Constraints.push_back({Operation, Guard, Target, Source, Other, Bytes});
  }
  Variable emitValue(Flow::Kind Operation, Variable Source = Flow::Empty,
                     int32_t Bytes = 0, Variable Other = Flow::Empty) {
    Variable Target = Out.createVariable();
    emit(Operation, Target, Source, Bytes, Other);
    return Target;
  }
  void emitEscape(Variable Source) {
    if (!isFixed(Source))
      emit(Flow::Escape, Flow::Empty, Source);
  }
  Variable emitLoad(Variable Address, int32_t Bytes) {
    return isFixed(Address) ? Flow::Opaque
                            : emitValue(Flow::Load, Address, Bytes);
  }
  void emitStore(Variable Address, Variable Source, int32_t Bytes) {
    if (isFixed(Address))
      emitEscape(Source);
    else
      emit(Flow::Store, Address, Source, Bytes);
  }
  Variable emitUnion(ArrayRef<Variable> Sources);
  Variable emitArithmetic(User::op_range Operands);
  Variable emitCondition(Flow::Kind Test, Value *Condition);
  Variable emitFrame();

  Variable getVariable(Value *V) const;
  void translateTerminator(Instruction &Term, Variable Result);
  Variable translateInstruction(Instruction &I);
  Variable translateAddress(GetElementPtrInst &GEP);
  Variable translateSelect(SelectInst &Select);
  Variable translateCall(CallBase &Call);
  std::optional<Variable> translateIntrinsic(CallBase &Call);
  Variable translateCalleeOrOpaque(CallBase &Call);
  Variable translateOpaqueCall(CallBase &Call);
  bool shouldExpand(const CallBase &Call, Function &Callee) const;
  Variable expandRamp(CallBase &Call, const Flow &Ramp);

  BuildContext &Context;
  Flow &Out;
  Function &F;
  const DataLayout &DL;
  const Translator *Caller;
  /// The guard of the block that is being translated.
  Variable Guard = Flow::Empty;
  DenseMap<const Value *, Variable> Variables;
};

} // namespace

Variable Translator::getVariable(Value *V) const {
  if (isa<Instruction, Argument>(V))
    return Variables.lookup(V);
  if (isa<UndefValue>(V))
    return Flow::Empty;
  if (auto *C = dyn_cast<Constant>(V); C && C->isNullValue())
    return Flow::Zero;
  return isa<ConstantInt>(V) ? Flow::NonZero : Flow::Opaque;
}

Variable Translator::emitUnion(ArrayRef<Variable> Sources) {
  static_assert(Flow::Opaque == (Flow::Zero | Flow::NonZero));
  if (all_of(Sources, isFixed))
    return std::accumulate(Sources.begin(), Sources.end(), Variable{},
                           std::bit_or());
  Variable Target = Out.createVariable();
  for (Variable Source : Sources)
    emit(Flow::Copy, Target, Source);
  return Target;
}

/// The result may be any number, or point into the object of a pointer operand.
/// Arithmetic on an integer can encode an address in any way, also in the path
/// that a program takes, so that address escapes.
Variable Translator::emitArithmetic(User::op_range Operands) {
  SmallVector<Variable> Sources{Flow::Opaque};
  for (Value *Operand : Operands) {
    Variable Source = getVariable(Operand);
    if (!isFixed(Source) && Operand->getType()->isPointerTy())
      Sources.push_back(emitValue(Flow::Offset, Source, Flow::Unbounded));
    else
      emitEscape(Source);
  }
  return emitUnion(Sources);
}

/// Returns the guard of the code that runs if \p Condition passes \p Test.
Variable Translator::emitCondition(Flow::Kind Test, Value *Condition) {
  Variable Source = getVariable(Condition);
  return Source == Flow::Opaque || Source == Flow::Empty
             ? Guard
             : emitValue(Test, Source);
}

/// Returns the handle. The allocator does not learn it: its call may be elided.
Variable Translator::emitFrame() {
  Variable Handle = emitValue(Flow::Frame);
  // The lowering writes all bytes around the promise, and a caller reads them
  // once a split function has been inlined into it.
  auto [PromiseSize, PromiseAlign] = getPromiseLayout(F);
  uint64_t PromiseBegin = promiseOffset(PromiseAlign, DL),
           PromiseEnd = PromiseBegin + PromiseSize;
  emitStore(Handle, Flow::Opaque,
            std::min<uint64_t>(PromiseBegin, Flow::Unbounded));
  emitStore(emitValue(Flow::Offset, Handle,
                      std::min<uint64_t>(PromiseEnd, Flow::Unbounded)),
            Flow::Opaque, Flow::Unbounded);
  for (Argument &Parameter : F.args())
    emit(Flow::Retain, Handle, getVariable(&Parameter));
  emit(Flow::Retain, Handle, Flow::Result);
  return Handle;
}

Variable Translator::translateAddress(GetElementPtrInst &GEP) {
  Variable Base = getVariable(GEP.getPointerOperand());
  for (Value *Index : GEP.indices())
    emitEscape(getVariable(Index));
  if (isFixed(Base))
    return Flow::Opaque;
  APInt Offset(DL.getIndexTypeSizeInBits(GEP.getType()), 0);
  bool IsConstant = !GEP.getType()->isVectorTy() &&
                    GEP.accumulateConstantOffset(DL, Offset) &&
                    Offset.isSignedIntN(24);
  Variable Address = emitValue(
      Flow::Offset, Base, IsConstant ? Offset.getSExtValue() : Flow::Unbounded);
  // Only without inbounds may null have an offset.
  if (!GEP.isInBounds())
    emit(Flow::IfZero, Address, Base);
  return Address;
}

Variable Translator::translateSelect(SelectInst &Select) {
  Variable IfTrue = getVariable(Select.getTrueValue()),
           IfFalse = getVariable(Select.getFalseValue());
  // A logical operator may test an uninitialized value that does not matter.
  if (!Select.getType()->isIntOrPtrTy() || Select.getType()->isIntegerTy(1))
    return emitUnion({IfTrue, IfFalse});
  Variable Target = Out.createVariable();
  for (auto [Test, Source] :
       {std::pair(Flow::IfNonZero, IfTrue), std::pair(Flow::IfZero, IfFalse)}) {
    Variable Selected = emitCondition(Test, Select.getCondition());
    Out.Constraints.push_back({Flow::Copy, Selected, Target, Source});
  }
  return Target;
}

Variable Translator::translateInstruction(Instruction &I) {
  auto GetOperand = [&](unsigned Index) {
    return getVariable(I.getOperand(Index));
  };
  auto EmitBinary = [&](Flow::Kind Operation) -> Variable {
    return (isFixed(GetOperand(0)) && isFixed(GetOperand(1)))
               ? Flow::Opaque
               : emitValue(Operation, GetOperand(0), 0, GetOperand(1));
  };
  switch (I.getOpcode()) {
  case Instruction::Alloca:
    return emitValue(
        !Caller && Context.Options.IsSuspendedLocal &&
                Context.Options.IsSuspendedLocal(cast<AllocaInst>(I))
            ? Flow::SuspendedLocal
            : Flow::Object);
  case Instruction::Load: {
    Variable Loaded = emitLoad(GetOperand(0), getStoreSize(I.getType(), DL));
    return I.getType()->isIntOrPtrTy() && !I.isVolatile()
               ? Loaded
               : emitUnion({Loaded, Flow::Opaque});
  }
  case Instruction::Store:
    emitStore(GetOperand(1), GetOperand(0),
              getStoreSize(I.getOperand(0)->getType(), DL));
    return Flow::Empty;
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: {
    int32_t Size = getStoreSize(I.getOperand(1)->getType(), DL);
    Variable Value = emitUnion({emitLoad(GetOperand(0), Size), Flow::Opaque,
                                GetOperand(I.getNumOperands() - 1)});
    auto *Update = dyn_cast<AtomicRMWInst>(&I);
    if (Update && Update->getOperation() != AtomicRMWInst::Xchg)
      emitEscape(Value);
    emitStore(GetOperand(0), Value, Size);
    return Value;
  }
  case Instruction::GetElementPtr:
    return translateAddress(cast<GetElementPtrInst>(I));
  case Instruction::Select:
    return translateSelect(cast<SelectInst>(I));
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::ExtractValue:
    return GetOperand(0);
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    if (cast<CastInst>(I).isNoopCast(DL))
      return GetOperand(0);
    [[fallthrough]];
  case Instruction::Trunc:
    return emitUnion({GetOperand(0), Flow::Zero});
  case Instruction::InsertValue:
    return emitUnion({GetOperand(0), GetOperand(1)});
  case Instruction::Freeze:
    return emitUnion({GetOperand(0), Flow::Opaque});
  case Instruction::And:
    // A test of the alignment does not tell the address.
    if (auto *Mask = dyn_cast<ConstantInt>(I.getOperand(1));
        Mask && Mask->getValue().ult(MaxTestedAlignment))
      return Flow::Opaque;
    return emitArithmetic(I.operands());
  case Instruction::Sub:
    return EmitBinary(Flow::Difference);
  case Instruction::ICmp: {
    auto &Compare = cast<ICmpInst>(I);
    if (!Compare.isEquality() && !I.getOperand(0)->getType()->isPointerTy())
      return emitArithmetic(I.operands());
    Variable IsEqual = Compare.isEquality() && !I.getType()->isVectorTy()
                           ? EmitBinary(Flow::Equal)
                           : Flow::Opaque;
    return Compare.getPredicate() == ICmpInst::ICMP_EQ || isFixed(IsEqual)
               ? IsEqual
               : emitValue(Flow::Equal, IsEqual, 0, Flow::Zero);
  }
  default:
    if (auto *Call = dyn_cast<CallBase>(&I))
      return translateCall(*Call);
    if (!I.mayReadOrWriteMemory() && !I.isEHPad() && !isa<ResumeInst>(I))
      return I.isTerminator() ? Flow::Opaque : emitArithmetic(I.operands());
    for (Value *Operand : I.operands())
      emitEscape(getVariable(Operand));
    return Flow::Opaque;
  }
}

std::optional<Variable> Translator::translateIntrinsic(CallBase &Call) {
  auto GetArgument = [&](unsigned Index) {
    return getVariable(Call.getArgOperand(Index));
  };
  if (isa<MemSetInst, MemTransferInst>(Call)) {
    auto *Length = dyn_cast<ConstantInt>(Call.getArgOperand(2));
    int32_t Size =
        Length ? Length->getLimitedValue(Flow::Unbounded) : Flow::Unbounded;
    if (isa<MemSetInst>(Call))
      emitStore(GetArgument(0), GetArgument(1), Size);
    else if (isFixed(GetArgument(1)))
      emitStore(GetArgument(0), Flow::Opaque, Size);
    else
      emit(Flow::CopyMemory, GetArgument(0), GetArgument(1), Size);
    return Flow::Empty;
  }
  switch (Call.getIntrinsicID()) {
  case Intrinsic::coro_begin:
    return Context.Output.Handle = emitFrame();
  case Intrinsic::coro_await_suspend_void:
  case Intrinsic::coro_await_suspend_bool:
    return translateCalleeOrOpaque(Call);
  case Intrinsic::coro_await_suspend_handle:
    emit(Flow::HeaderCall, Flow::Empty,
         isa<Function>(Call.getArgOperand(2)) ? translateCalleeOrOpaque(Call)
                                              : GetArgument(0));
    return Flow::Empty;
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::ptr_annotation:
    return GetArgument(0);
  case Intrinsic::coro_save:
  case Intrinsic::coro_free:
  case Intrinsic::coro_end:
  case Intrinsic::assume:
  case Intrinsic::fake_use:
  case Intrinsic::sideeffect:
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
  case Intrinsic::invariant_start:
  case Intrinsic::invariant_end:
  case Intrinsic::prefetch:
    return Flow::Opaque;
  default:
    if (isa<IntrinsicInst>(Call) && Call.doesNotAccessMemory())
      return emitArithmetic(Call.args());
    return std::nullopt;
  }
}

Variable Translator::translateOpaqueCall(CallBase &Call) {
  // The standard defines the results of strlen, memchr and similar functions.
  const Function *Callee = Call.getCalledFunction();
  LibFunc Which;
  bool IsLibraryCall = Callee && Context.TLI.getLibFunc(*Callee, Which);
  if (IsLibraryCall && Call.onlyReadsMemory()) {
    Variable Result = emitArithmetic(Call.args());
    return Call.getType()->isPointerTy() ? Result : Flow::Opaque;
  }
  if (getFreedOperand(&Call, &Context.TLI))
    return Flow::Opaque;

  // `noescape` lets a callee publish a pointer for the duration of the call,
  // and the call may be abandoned.
  bool Returns = IsLibraryCall || isa<IntrinsicInst>(Call) ||
                 Call.hasFnAttr(Attribute::WillReturn);
  for (Use &U : Call.data_ops()) {
    Variable Operand = getVariable(U);
    unsigned Index = Call.getDataOperandNo(&U);
    if (isFixed(Operand) || !Call.isArgOperand(&U) ||
        !U->getType()->isPointerTy() || !Call.doesNotCapture(Index) ||
        !(Returns || Call.isByValArgument(Index))) {
      emitEscape(Operand);
      continue;
    }
    Variable Object = emitValue(Flow::Offset, Operand, Flow::Unbounded);
    emitEscape(emitLoad(Object, Flow::Unbounded));
    if (!Call.onlyReadsMemory(Index))
      emitStore(Object, Flow::Opaque, Flow::Unbounded);
  }
  if (!isNoAliasCall(&Call) || !isAllocationFn(&Call, &Context.TLI))
    return Flow::Opaque;
  Variable Allocation = emitValue(Flow::Object);
  if (!isa_and_nonnull<UndefValue>(getInitialValueOfAllocation(
          &Call, &Context.TLI, Type::getInt8Ty(F.getContext()))))
    emitStore(Allocation, Flow::Opaque, Flow::Unbounded);
  return emitUnion({Allocation, Flow::Zero});
}

bool Translator::shouldExpand(const CallBase &Call, Function &Callee) const {
  unsigned Depth = 0;
  for (const Translator *Active = this; Active; Active = Active->Caller)
    if (&Active->F == &Callee || ++Depth > MaxExpansionDepth)
      return false;
  auto MayBeAddress = [&](Value *Argument) {
    return !isFixed(getVariable(Argument)) &&
           uint64_t(getStoreSize(Argument->getType(), DL)) >=
               DL.getPointerSize();
  };
  return any_of(Call.args(), MayBeAddress) &&
         Out.Constraints.size() < Context.Options.MaxConstraints &&
         Callee.size() <= MaxExpandedSize &&
         Callee.getInstructionCount() <= MaxExpandedSize;
}

Variable Translator::translateCalleeOrOpaque(CallBase &Call) {
  Function *Callee = Context.Resolver.peek(Call);
  if (!Callee || !shouldExpand(Call, *Callee))
    return translateOpaqueCall(Call);

  Flow::Call Models{
      Callee, {}, Guard, Out.createVariable(), Out.createVariable()};
  for (Value *Argument : Call.args())
    Models.Arguments.push_back(getVariable(Argument));
  Out.Calls.push_back(Models);
  Variable Result = Out.createVariable();
  Translator(Context, *Callee, this)
      .translateBody(Models.BodyGuard, Models.Arguments, Result);
  Guard = Models.OpaqueGuard;
  emit(Flow::Copy, Result, translateOpaqueCall(Call));
  Guard = Models.Guard;
  return Result;
}

/// Appends a copy of \p Ramp with new variables.
Variable Translator::expandRamp(CallBase &Call, const Flow &Ramp) {
  Variable Shift = Out.VariableCount - Flow::FirstVariable;
  Out.VariableCount = Ramp.VariableCount + Shift;
  auto Rename = [&](Variable V) { return isFixed(V) ? V : V + Shift; };

  emit(Flow::Copy, Rename(Flow::EntryGuard), Flow::NonZero);
  for (auto [Index, Argument] : enumerate(Call.args()))
    emit(Flow::Copy, Rename(Flow::FirstParameter + Index),
         isa<UndefValue>(Argument) ? Flow::Opaque : getVariable(Argument));
  for (Flow::Constraint C : Ramp.Constraints) {
    if (C.Operation == Flow::SuspendedLocal)
      C.Operation = Flow::CalleeLocal;
    for (Variable *V : {&C.Guard, &C.Target, &C.Source, &C.Other})
      *V = Rename(*V);
    Out.Constraints.push_back(C);
  }
  for (Flow::Call C : Ramp.Calls) {
    for (Variable *V : {&C.Guard, &C.BodyGuard, &C.OpaqueGuard})
      *V = Rename(*V);
    transform(C.Arguments, C.Arguments.begin(), Rename);
    Out.Calls.push_back(std::move(C));
  }
  append_range(Out.Ramps, Ramp.Ramps);
  Out.Ramps.emplace_back(Call.getCalledFunction());
  return Rename(Flow::Result);
}

Variable Translator::translateCall(CallBase &Call) {
  if (std::optional<Variable> Result = translateIntrinsic(Call))
    return *Result;
  if (isBarrier(Call))
    return Flow::Empty;
  if ((Call.arg_size() == 1 && loadedEntry(Call.getCalledOperand())) ||
      matchHeaderCall(Call)) {
    emit(Flow::HeaderCall, Flow::Empty, getVariable(Call.getArgOperand(0)));
    return Flow::Empty;
  }
  if (isExceptionPointerOperation(Call)) {
    SmallVector<Variable> Results{Flow::Opaque};
    for (Value *Argument : Call.args()) {
      Results.push_back(getVariable(Argument));
      emitEscape(emitLoad(Results.back(), DL.getPointerSize()));
      emitStore(Results.back(), Flow::Opaque, DL.getPointerSize());
    }
    return emitUnion(Results);
  }

  const Summary *Ramp = Context.Coroutines.find(Call);
  if (!Ramp || Ramp->IsOnStack)
    return translateCalleeOrOpaque(Call);
  bool Expands = Ramp->Flow && Context.Resolver.hasReliableSummary(Call) &&
                 Out.Constraints.size() < Context.Options.MaxConstraints;
  Variable First = Out.VariableCount;
  Variable Result =
      Expands ? expandRamp(Call, *Ramp->Flow) : translateOpaqueCall(Call);
  if (!Caller)
    Context.Output.RampCalls[&Call] = {First,
                                       Expands ? Out.VariableCount : First};
  return Result;
}

void Translator::translateTerminator(Instruction &Term, Variable Result) {
  if (auto *Return = dyn_cast<ReturnInst>(&Term);
      Return && Return->getReturnValue())
    emit(Flow::Copy, Result, getVariable(Return->getReturnValue()));

  auto *Branch = dyn_cast<BranchInst>(&Term);
  auto *Switch = dyn_cast<SwitchInst>(&Term);
  BasicBlock *IfZero = nullptr;
  if (Branch && Branch->isConditional())
    IfZero = Branch->getSuccessor(1);
  else if (Switch)
    IfZero = successorOn(
        Term, *ConstantInt::get(
                  cast<IntegerType>(Switch->getCondition()->getType()), 0));

  auto EmitEdge = [&](Variable EdgeGuard, BasicBlock *To) {
    if (!Variables.contains(To))
      return;
    Out.Constraints.push_back(
        {Flow::Copy, EdgeGuard, Variables[To], Flow::NonZero});
    for (PHINode &Phi : To->phis())
      Out.Constraints.push_back(
          {Flow::Copy, EdgeGuard, Variables[&Phi],
           getVariable(Phi.getIncomingValueForBlock(Term.getParent()))});
  };
  if (IfZero)
    EmitEdge(emitCondition(Flow::IfZero, Term.getOperand(0)), IfZero);
  Variable Otherwise =
      IfZero ? emitCondition(Flow::IfNonZero, Term.getOperand(0)) : Guard;
  for (auto [Index, To] : enumerate(successors(&Term)))
    if (!Branch || Index == 0)
      EmitEdge(Otherwise, To);
}

void Translator::translateBody(Variable EntryGuard,
                               ArrayRef<Variable> Arguments, Variable Result) {
  // The variable of a block is its guard.
  const BlockSet *Filter = Caller ? nullptr : Context.Options.Blocks;
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    if (Filter && !Filter->contains(BB))
      continue;
    Blocks.push_back(BB);
    Variables[BB] = BB->isEntryBlock() ? EntryGuard : Out.createVariable();
    for (PHINode &Phi : BB->phis())
      Variables[&Phi] = Out.createVariable();
  }

  Guard = EntryGuard;
  for (auto [Parameter, Argument] : zip(F.args(), Arguments)) {
    Variables[&Parameter] = Argument;
    if (Type *Contents = Parameter.getParamByValType()) {
      // The lowering copies it into the frame.
      Variables[&Parameter] = emitValue(
          !Caller && Context.Options.IsSuspendedLocal ? Flow::SuspendedLocal
                                                      : Flow::Object);
      emit(Flow::CopyMemory, Variables[&Parameter], Argument,
           getStoreSize(Contents, DL));
    }
  }
  for (BasicBlock *BB : Blocks) {
    Guard = Variables[BB];
    for (Instruction &I : make_range(BB->getFirstNonPHIIt(), BB->end())) {
      Variable Value = translateInstruction(I);
      Variables[&I] = Value;
    }
    translateTerminator(*BB->getTerminator(), Result);
  }
}

// NOLINTEND(misc-no-recursion)

FunctionPointerFlow
fermata::buildPointerFlow(Function &F, const Summaries &Coroutines,
                          const TargetLibraryInfo &TLI,
                          const PointerFlowOptions &Options) {
  BuildContext Context{Coroutines, TLI, Options, Callees(Coroutines)};
  SmallVector<Variable> Parameters;
  while (Parameters.size() != F.arg_size())
    Parameters.push_back(Context.Output.Flow.createVariable());
  Translator(Context, F, nullptr)
      .translateBody(Flow::EntryGuard, Parameters, Flow::Result);
  return std::move(Context.Output);
}
