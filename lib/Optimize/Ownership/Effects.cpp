#include "Optimize/Ownership/Effects.h"
#include "llvm/Analysis/ConstantFolding.h"

using namespace llvm;
using namespace fermata;

static Fact compare(ICmpInst &Compare, Fact Left, Fact Right) {
  if (Left.Is == Fact::Number && Right.Is == Fact::Number) {
    // A number may have been stored as a pointer and loaded as an integer.
    auto *A = cast<Constant>(Left.Base), *B = cast<Constant>(Right.Base);
    Constant *Folded =
        A->getType() == B->getType()
            ? ConstantFoldCompareInstOperands(Compare.getPredicate(), A, B,
                                              Compare.getDataLayout())
            : nullptr;
    return isa_and_nonnull<ConstantInt>(Folded) ? Fact::number(Folded) : Fact();
  }
  // This ends the loop that destroys an array.
  if (Left.Is == Fact::Local && Right.Is == Fact::Local &&
      Left.Base == Right.Base && Compare.isEquality())
    return Fact::number(ConstantInt::getBool(
        Compare.getContext(),
        (Left == Right) == (Compare.getPredicate() == ICmpInst::ICMP_EQ)));
  bool IsNullTest = Left.Is == Fact::Handle && Right.Is == Fact::Number &&
                    cast<Constant>(Right.Base)->isNullValue();
  if (!IsNullTest || !Compare.isEquality())
    return {};
  return Fact::number(ConstantInt::getBool(
      Compare.getContext(), Compare.getPredicate() == ICmpInst::ICMP_NE));
}

static Fact load(LoadInst &Load, Fact From, const Facts &Known) {
  const DataLayout &DL = Load.getDataLayout();
  if (From.Is == Fact::Handle && Load.getType()->isPointerTy() &&
      From.Offset >= 0 && uint64_t(From.Offset) < headerSize(DL))
    return {Fact::Entry, nullptr, From.Offset};
  if (From.Is != Fact::Local || !Load.getType()->isIntOrPtrTy())
    return {};
  Fact Loaded =
      Known.load({From.Base, From.Offset}, DL.getTypeStoreSize(Load.getType()));
  return Loaded.Is == Fact::Number && Loaded.Base->getType() != Load.getType()
             ? Fact()
             : Loaded;
}

/// Arithmetic is left out, so that no loop makes ever new facts.
static Fact evaluate(Instruction &I, const Facts &Known) {
  const DataLayout &DL = I.getDataLayout();
  auto Operand = [&](unsigned N) { return Known.valueOf(I.getOperand(N), DL); };
  if (I.getType()->isVectorTy())
    return {};
  switch (I.getOpcode()) {
  case Instruction::Load:
    return load(cast<LoadInst>(I), Operand(0), Known);
  case Instruction::ICmp:
    return compare(cast<ICmpInst>(I), Operand(0), Operand(1));
  case Instruction::Freeze:
    return Operand(0);
  case Instruction::Select:
    if (Fact Condition = Operand(0); Condition.Is == Fact::Number)
      return Operand(cast<Constant>(Condition.Base)->isNullValue() ? 2 : 1);
    return Operand(1) == Operand(2) ? Operand(1) : Fact();
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    return Operand(0).Is == Fact::Handle && cast<CastInst>(I).isNoopCast(DL)
               ? Operand(0)
               : Fact();
  case Instruction::ExtractValue:
    return Known.memberOf(I.getOperand(0),
                          cast<ExtractValueInst>(I).getIndices().front());
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::ZExt:
  case Instruction::Trunc: {
    SmallVector<Constant *, 2> Numbers;
    for (unsigned N = 0; N != I.getNumOperands(); ++N)
      if (Fact Input = Operand(N); Input.Is == Fact::Number)
        Numbers.push_back(cast<Constant>(Input.Base));
    Constant *Folded = Numbers.size() == I.getNumOperands()
                           ? ConstantFoldInstOperands(&I, Numbers, DL)
                           : nullptr;
    return isa_and_nonnull<ConstantInt>(Folded) ? Fact::number(Folded) : Fact();
  }
  default:
    return {};
  }
}

static void store(StoreInst &Store, Facts &Known, EscapeAnalysis &Memory) {
  const DataLayout &DL = Store.getDataLayout();
  Fact To = Known.valueOf(Store.getPointerOperand(), DL);
  TypeSize Size = DL.getTypeStoreSize(Store.getValueOperand()->getType());
  if (!To.pointsToLocal())
    return;
  if (To.Is == Fact::Inside || Size.isScalable())
    return Known.clobber(To.Base);
  // Numbers matter only beside a handle, as the flag of an optional does.
  Fact Stored = Known.valueOf(Store.getValueOperand(), DL);
  bool Matters = Stored.Is != Fact::Number || Known.knowsAnythingIn(To.Base);
  Known.store({To.Base, To.Offset}, Size,
              Stored && Matters && Memory.doesNotEscape(To.Base) ? Stored
                                                                 : Fact());
}

void fermata::apply(Instruction &I, Facts &Known, EscapeAnalysis &Memory) {
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return store(*Store, Known, Memory);

  Known.define(&I, evaluate(I, Known));
  if (auto *Insert = dyn_cast<InsertValueInst>(&I)) {
    Known.copyMembers(Insert, Known, Insert->getAggregateOperand());
    Known.defineMember(Insert, Insert->getIndices().front(),
                       Insert->getNumIndices() == 1
                           ? Known.valueOf(Insert->getInsertedValueOperand(),
                                           I.getDataLayout())
                           : Fact());
  }
}

bool fermata::applyMemoryIntrinsic(CallBase &Call, Facts &Known,
                                   EscapeAnalysis &Memory) {
  auto *Write = dyn_cast<MemIntrinsic>(&Call);
  auto *Length = Write ? dyn_cast<ConstantInt>(Write->getLength()) : nullptr;
  if (!Length || !isa<MemSetInst, MemTransferInst>(Write))
    return false;
  const DataLayout &DL = Call.getDataLayout();
  Fact To = Known.valueOf(Write->getRawDest(), DL);
  if (To.Is != Fact::Local)
    return false;
  Known.clobber({To.Base, To.Offset}, Length->getZExtValue());
  if (auto *Copy = dyn_cast<MemTransferInst>(Write))
    if (Fact From = Known.valueOf(Copy->getRawSource(), DL);
        From.Is == Fact::Local && Memory.doesNotEscape(To.Base))
      Known.copy({To.Base, To.Offset}, {From.Base, From.Offset},
                 Length->getZExtValue());
  return true;
}

void fermata::clobberArguments(CallBase &Call, Facts &Known,
                               EscapeAnalysis &Memory) {
  const DataLayout &DL = Call.getDataLayout();
  for (unsigned N = 0; N != Call.arg_size(); ++N) {
    Fact Passed = Known.valueOf(Call.getArgOperand(N), DL);
    if (!Passed.pointsToLocal() || !Known.knowsAnythingIn(Passed.Base) ||
        Memory.accessBy(Call, N) == Access::Reads)
      continue;
    if (Type *Result = Call.getParamStructRetType(N);
        Result && Passed.Is == Fact::Local && Memory.staysInResult(Call))
      Known.clobber({Passed.Base, Passed.Offset}, DL.getTypeAllocSize(Result));
    else
      Known.clobber(Passed.Base);
  }
}

std::optional<HeaderWord> fermata::entryCalled(CallBase &Call,
                                               const Facts &Known) {
  const DataLayout &DL = Call.getDataLayout();
  if (Call.arg_size() != 1 ||
      Known.valueOf(Call.getArgOperand(0), DL) != Fact::handle())
    return std::nullopt;
  Value *Callee = Call.getCalledOperand();
  for (HeaderWord Word : {HeaderWord::Resume, HeaderWord::Destroy})
    if (Known.valueOf(Callee, DL) ==
        Fact{Fact::Entry, nullptr, int64_t(offsetOf(Word, DL))})
      return Word;
  if (Known.Followed && Callee == Known.Followed->Entries.Destroy)
    return HeaderWord::Destroy;
  if (Known.Followed && Callee == Known.Followed->Entries.Resume)
    return HeaderWord::Resume;
  return std::nullopt;
}

/// The memory that \p At stands for in \p Call, if no other argument points
/// into the same variable. Summaries assume that arguments do not alias.
static std::optional<Location> locate(CallBase &Call, const HandleSlot &At,
                                      const Facts &Known) {
  const DataLayout &DL = Call.getDataLayout();
  Fact Passed = Known.valueOf(Call.getArgOperand(At.Operand), DL);
  auto IsSameVariable = [&](Value *Argument) {
    return Known.valueOf(Argument, DL).Base == Passed.Base;
  };
  if (Passed.Is != Fact::Local || count_if(Call.args(), IsSameVariable) != 1)
    return std::nullopt;
  return Location{Passed.Base, Passed.Offset + At.Position};
}

bool fermata::receiveHandle(CallBase &Call, const Summary &Callee, Facts &Known,
                            EscapeAnalysis &Memory) {
  Known.Followed = &Callee;
  Known.Resumes = 0;
  bool IsReliable = true;
  for (const HandleSlot &Result : Callee.Results) {
    Fact Pointer = Fact::handle(Result.IntoFrame);
    if (Result.Operand == HandleSlot::Result)
      Known.defineMember(&Call, Result.Position, Pointer);
    else if (std::optional<Location> At = locate(Call, Result, Known);
             At && Memory.doesNotEscape(At->Base))
      Known.store(*At, Call.getDataLayout().getPointerSize(), Pointer);
    else
      IsReliable = false;
  }
  return IsReliable;
}

static const HandleSlot *
findHandleIn(CallBase &Call, ArrayRef<HandleSlot> Slots, const Facts &Known) {
  const DataLayout &DL = Call.getDataLayout();
  for (const HandleSlot &Given : Slots) {
    Fact Passed;
    if (Given.Position == HandleSlot::Itself)
      Passed = Known.valueOf(Call.getArgOperand(Given.Operand), DL);
    else if (std::optional<Location> At = locate(Call, Given, Known))
      Passed = Known.load(*At, DL.getPointerSize());
    if (Passed == Fact::handle(Given.IntoFrame))
      return &Given;
  }
  return nullptr;
}

bool fermata::adopts(CallBase &Call, const Summary &Callee,
                     const Facts &Known) {
  // The summary of the adopter could not know what it would be destroying.
  return Callee.NeverFails &&
         !(Known.Followed && Known.Followed->DestroyMayThrow) &&
         findHandleIn(Call, Callee.Adopts, Known);
}

bool fermata::mayAdopt(CallBase &Call, const Summary &Callee,
                       const Facts &Known) {
  return findHandleIn(Call, Callee.MayAdopt, Known);
}

void fermata::forgetUnadopted(CallBase &Call, const Summary &Callee,
                              Facts &Known, EscapeAnalysis &Memory) {
  const HandleSlot &Given = *findHandleIn(Call, Callee.Adopts, Known);
  std::optional<Location> At = locate(Call, Given, Known);
  clobberArguments(Call, Known, Memory);
  if (At && Given.Position != HandleSlot::Itself)
    Known.store(*At, Call.getDataLayout().getPointerSize(),
                Fact::handle(Given.IntoFrame));
}
