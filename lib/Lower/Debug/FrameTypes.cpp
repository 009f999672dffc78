// Turns bindings into the members and variants of the frame's debug-info types.

#include "Lower/Debug/FrameTypes.h"
#include "Model/Header.h"
#include "Model/Summary.h"
#include "Support/DebugInfo.h"
#include "Support/Marks.h"
#include "llvm/IR/DIBuilder.h"

using namespace llvm;
using namespace fermata;

/// \p Type without its typedefs and qualifiers, which have no size.
static DIType *underlyingType(DIType *Type) {
  while (isa_and_nonnull<DIDerivedType>(Type) && !Type->getSizeInBits())
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

std::string fermata::nameWithoutArguments(DIType *Type) {
  std::string Name;
  for (const DIScope *Scope = underlyingType(Type);
       isa_and_nonnull<DIType, DINamespace>(Scope); Scope = Scope->getScope())
    Name.insert(0, Scope->getName().split('<').first.str() +
                       (Name.empty() ? "" : "::"));
  return Name;
}

static uint64_t bitsOf(DIType *Type) {
  Type = underlyingType(Type);
  return Type ? Type->getSizeInBits() : 0;
}

/// The member or base of \p Type that all of \p Part lies in.
static DIDerivedType *findMember(DIType *Type, DbgVariableFragmentInfo Part) {
  auto *Class = dyn_cast_or_null<DICompositeType>(underlyingType(Type));
  if (!Class || Class->getTag() == dwarf::DW_TAG_union_type)
    return nullptr;
  for (DINode *Element : Class->getElements()) {
    auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
    if (Member &&
        is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance},
                     Member->getTag()) &&
        !Member->isStaticMember() && !Member->isBitField() &&
        !Member->isVirtual() &&
        Member->getOffsetInBits() <= Part.startInBits() &&
        Part.endInBits() <=
            Member->getOffsetInBits() + bitsOf(Member->getBaseType()))
      return Member;
  }
  return nullptr;
}

SourcePart fermata::findSourcePart(const DILocalVariable &Variable,
                                   const DIExpression &Expression) {
  SourcePart Found{Variable.getName().str(), Variable.getType()};
  std::optional<DbgVariableFragmentInfo> Part = Expression.getFragmentInfo();
  while (Part && Part->SizeInBits != bitsOf(Found.Type)) {
    DIDerivedType *Member = findMember(Found.Type, *Part);
    if (!Member)
      return {Found.Name + " (bytes " + utostr(Part->startInBits() / CHAR_BIT) +
                  "-" + utostr((Part->endInBits() - 1) / CHAR_BIT) + ")",
              nullptr};
    if (!Member->getName().empty())
      Found.Name += ("." + Member->getName()).str();
    Found.Type = Member->getBaseType();
    Part->OffsetInBits -= Member->getOffsetInBits();
  }
  return Found;
}

/// Whether \p B computes a value of at most 64 bits, from a constant or from
/// the frame, as opposed to naming the memory that holds the value.
static bool hasFormula(const Binding &B) {
  DIType *Type = findSourcePart(*B.Variable, *B.Expression).Type;
  auto *Number = dyn_cast<ConstantInt>(B.Operand);
  if (!Type || bitsOf(Type) > 64 || (Number && Number->getBitWidth() > 64))
    return false;
  return Number ? !B.Expression->isComplex()
                : isa<CoroBeginInst>(B.Operand) && B.Expression->isImplicit();
}

/// DWARF cannot describe a member whose value is computed. So the computation
/// is appended to the member's name, for debugger scripts to evaluate. It is a
/// list of DWARF operations, which start from the frame's address.
static std::string formulaOf(const Binding &B) {
  if (auto *Number = dyn_cast<ConstantInt>(B.Operand))
    return " constu," + utostr(Number->getZExtValue());
  std::string Text;
  for (DIExpression::ExprOperand Op : B.Expression->expr_ops()) {
    if (Op.getOp() == dwarf::DW_OP_stack_value)
      break;
    StringRef Name = dwarf::OperationEncodingString(Op.getOp());
    Text += (" " + Name.drop_front(strlen("DW_OP_"))).str();
    for (unsigned N = 0; N != Op.getNumArgs(); ++N)
      Text += "," + utostr(Op.getArg(N));
  }
  return Text;
}

static bool isInScope(const DILocalVariable &Variable, const Suspend &S) {
  const DILocation *At = S.Call->getDebugLoc();
  const DIScope *Scope = At ? At->getScope() : Variable.getScope();
  while (isa<DILexicalBlockBase>(Scope) && Scope != Variable.getScope())
    Scope = Scope->getScope();
  return Scope == Variable.getScope();
}

/// The suspends among \p Points at which \p Variable is in scope.
static Range findStates(const DILocalVariable &Variable, const Range &Points,
                        const Coroutine &C, const Timeline &Time) {
  Range States;
  for (auto [N, S] : enumerate(C.Suspends))
    if (Points.contains(Time.during(*S.Call)) && isInScope(Variable, S))
      States.append({Point(N), Point(N + 1)});
  return States;
}

namespace {
/// Builds one of the struct types in FrameTypes.
class FrameType {
public:
  FrameType(const Coroutine &C, const FramePlan &Plan)
      : C(C), Plan(Plan), Builder(*C.F.getParent()) {}

  void addHeader(DIType *Promise);
  void addIndex();
  /// If \p States is not null, the local exists only in those.
  void addLocal(const Binding &B, const Range *States);
  /// A member whose name is a row of FrameTypes::Table.
  void addRow(const Twine &Row, uint64_t Offset = 0, uint64_t Size = 1);
  void addRow(const Binding &B, const Range &States);
  DIType *finish(const Twine &Name);

private:
  /// The name and the type of the member for \p B.
  SourcePart describe(const Binding &B);
  DIType *bytesType(int64_t Size) {
    Metadata *Count = Builder.getOrCreateSubrange(0, Size);
    return Builder.createArrayType(Size * CHAR_BIT, 0, unsignedType(1),
                                   Builder.getOrCreateArray(Count));
  }
  DIDerivedType *member(StringRef Name, DIType *Type, uint64_t Offset) {
    return Builder.createMemberType(nullptr, Name, nullptr, 0, bitsOf(Type), 0,
                                    Offset * CHAR_BIT, DINode::FlagZero, Type);
  }
  DIType *unsignedType(uint64_t Size) {
    return Builder.createBasicType("__uint" + utostr(Size * CHAR_BIT),
                                   Size * CHAR_BIT, dwarf::DW_ATE_unsigned);
  }

  const Coroutine &C;
  const FramePlan &Plan;
  DIBuilder Builder;
  SmallVector<Metadata *> Members;
  DIDerivedType *Index = nullptr;
};
} // namespace

void FrameType::addHeader(DIType *Promise) {
  const DataLayout &DL = C.F.getDataLayout();
  DIType *Word = Builder.createPointerType(nullptr, DL.getPointerSizeInBits());
  Members = {member("__resume_fn", Word, offsetOf(HeaderWord::Resume, DL)),
             member("__destroy_fn", Word, offsetOf(HeaderWord::Destroy, DL))};
  if (Promise)
    Members.push_back(
        member("__promise", Promise, Plan.find(Field::Promise)->Offset));
}

void FrameType::addIndex() {
  // Variants refer to this member as their discriminant. It must be distinct,
  // or LLVM would unique it with the equal member of another frame type.
  const Field &State = *Plan.find(Field::State);
  Index = MDNode::replaceWithDistinct(
      member("__coro_index", unsignedType(State.Size), State.Offset)->clone());
  Members.push_back(Index);
}

SourcePart FrameType::describe(const Binding &B) {
  SourcePart Part = findSourcePart(*B.Variable, *B.Expression);
  if (!Part.Type)
    Part.Type = bytesType(B.Reads->Size);
  if (!B.IsInPlace)
    Part.Name += " =" + formulaOf(B);
  return Part;
}

static uint64_t offsetOf(const Binding &B) {
  return B.IsInPlace ? B.Reads->Offset : 0;
}

/// As in "0-2,5-5".
static std::string listStates(const Range &States) {
  return join(map_range(States.segments(),
                        [](Segment S) {
                          return utostr(S.Begin) + "-" + utostr(S.End - 1);
                        }),
              ",");
}

void FrameType::addRow(const Twine &Row, uint64_t Offset, uint64_t Size) {
  Members.push_back(member(Row.str(), bytesType(Size), Offset));
}

void FrameType::addRow(const Binding &B, const Range &States) {
  auto [Name, Type] = describe(B);
  Members.push_back(
      member("local " + listStates(States) + " " + Name, Type, offsetOf(B)));
}

void FrameType::addLocal(const Binding &B, const Range *States) {
  auto [Name, Type] = describe(B);
  if (!States)
    return Members.push_back(member(Name, Type, offsetOf(B)));

  SmallVector<uint64_t> Bounds;
  for (Segment S : States->segments())
    Bounds.append({S.Begin, S.End - 1});
  SmallVector<Metadata *> Variants;
  for (Constant *Selector : discriminantsOf(C.F.getContext(), Bounds))
    Variants.push_back(Builder.createVariantMemberType(
        nullptr, Name, nullptr, 0, bitsOf(Type), 0, offsetOf(B) * CHAR_BIT,
        Selector, DINode::FlagZero, Type));
  Members.push_back(
      Builder.createVariantPart(nullptr, "", nullptr, 0, 0, 0, DINode::FlagZero,
                                Index, Builder.getOrCreateArray(Variants)));
}

DIType *FrameType::finish(const Twine &Name) {
  const DISubprogram &Program = *C.F.getSubprogram();
  return Builder.createStructType(
      Program.getUnit(), Name.str(), Program.getFile(), Program.getLine(),
      Plan.Size * CHAR_BIT, Plan.Alignment.value() * CHAR_BIT,
      DINode::FlagArtificial, nullptr, Builder.getOrCreateArray(Members));
}

static void addSuspendRows(FrameType &Table, const Coroutine &C) {
  const DIFile *Last = nullptr;
  for (auto [N, S] : enumerate(C.Suspends)) {
    const DILocation *At = S.Call->getDebugLoc();
    const DIFile *File = At ? At->getFile() : C.F.getSubprogram()->getFile();
    if (File && std::exchange(Last, File) != File)
      Table.addRow("file " + fullPath(*File));
    Table.addRow("suspend " + Twine(N) + " " + Twine(At ? At->getLine() : 0));
  }
}

static void addFieldRows(FrameType &Table, const Coroutine &C,
                         const Liveness &Live, const FramePlan &Plan) {
  if (hasMark(C.F, Mark::GlobalAllocator))
    Table.addRow("global");
  for (const Field &F : Plan.Fields) {
    if (F.Is == Field::State)
      Table.addRow("state", F.Offset, F.Size);
    if (F.Is == Field::Promise && F.Size)
      Table.addRow("promise", F.Offset, F.Size);
    // A recycled frame has a block of its own, though it does not free it.
    if (F.Is == Field::OnHeap && !Plan.find(Field::Spare))
      Table.addRow("heap", F.Offset, F.Size);
    if (F.Is != Field::Object || !placedCoroutine(F.Holds))
      continue;
    const Range &Points =
        Live.Objects.find(cast<AllocaInst>(F.Holds))->second.Live;
    Range States;
    for (auto [N, S] : enumerate(C.Suspends))
      if (Points.contains(Live.Time.during(*S.Call)))
        States.append({Point(N), Point(N + 1)});
    if (!States.empty())
      Table.addRow("child " + listStates(States), F.Offset, F.Size);
  }
}

FrameTypes fermata::createFrameTypes(const Coroutine &C, const Liveness &Live,
                                     const FramePlan &Plan,
                                     ArrayRef<Binding> Bindings,
                                     DIType *Promise) {
  FrameType Whole(C, Plan), LiveLocals(C, Plan), Table(C, Plan);
  Whole.addHeader(Promise);
  Whole.addIndex();
  LiveLocals.addIndex();
  if (Promise)
    Table.addRow("family " + nameWithoutArguments(Promise));
  addSuspendRows(Table, C);
  addFieldRows(Table, C, Live, Plan);

  auto PartOf = [](const Binding &B) {
    return DebugVariable(B.Variable, B.Expression, nullptr);
  };
  DenseMap<DebugVariable, unsigned> Places;
  for (const Binding &B : Bindings)
    ++Places[PartOf(B)];
  for (const Binding &B : Bindings) {
    if (B.Variable->getName().empty() || !(B.IsInPlace || hasFormula(B)))
      continue;
    Range States = findStates(*B.Variable, B.Holds, C, Live.Time);
    if (States.empty())
      continue;
    if (Range Exact =
            findStates(*B.Variable, B.Holds & B.UpToDate, C, Live.Time);
        !Exact.empty()) {
      LiveLocals.addLocal(B, &Exact);
      Table.addRow(B, Exact);
    }
    // lldb ignores variants, so use a plain member for a local that has only
    // one location and does not share it.
    bool StaysPut = B.IsExclusive && Places[PartOf(B)] == 1;
    if (B.IsInPlace)
      Whole.addLocal(B, StaysPut ? nullptr : &States);
  }
  auto PointerTo = [&](DIType *Type) {
    return DIBuilder(*C.F.getParent())
        .createPointerType(Type, C.F.getDataLayout().getPointerSizeInBits());
  };
  // gdb can look up only a name that C++ could have.
  StringRef Symbol = C.F.getName();
  std::string Word = Symbol.str();
  std::ranges::replace_if(
      Word, [](char Letter) { return !isAlnum(Letter); }, '_');
  return {Whole.finish(Symbol + ".coro_frame_ty"),
          PointerTo(LiveLocals.finish(Symbol + ".coro_live_ty")),
          PointerTo(Table.finish("__coro_table_" + Word))};
}
