// Translates the debug records of an unsplit coroutine into locations in its
// frame. A variable that is declared in an alloca is bound to that alloca's
// field. For other variables, a forward dataflow analysis finds the points at
// which each record is still the current one.

#include "Lower/Debug/Bindings.h"
#include "Support/Host.h"
#include "Support/Options.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

/// Tracking one location costs a step for every other record of its variable,
/// which is quadratic. A variable with more records than this is bound only to
/// spills, and only while they are live.
static constexpr size_t MaxRecordsToFollow = 32;
/// How many instructions to look through in search of an operand in the frame.
static constexpr unsigned MaxSalvageSteps = 4;

SmallVector<DbgVariableRecord *> fermata::findDeclarations(AllocaInst &Local) {
  SmallVector<DbgVariableRecord *> Found = at::getDVRAssignmentMarkers(&Local);
  erase_if(Found,
           [&](DbgVariableRecord *R) { return R->getAddress() != &Local; });
  append_range(Found, findDVRDeclares(&Local));
  return Found;
}

DIExpression *fermata::homeExpression(const DbgVariableRecord &Declaration) {
  if (Declaration.isDbgDeclare())
    return DIExpression::append(Declaration.getExpression(),
                                dwarf::DW_OP_deref);
  SmallVector<uint64_t> Ops(Declaration.getAddressExpression()->getElements());
  Ops.push_back(dwarf::DW_OP_deref);
  if (auto Part = Declaration.getFragment())
    Ops.append(
        {dwarf::DW_OP_LLVM_fragment, Part->OffsetInBits, Part->SizeInBits});
  return DIExpression::get(Declaration.getVariable()->getContext(), Ops);
}

VariableRecords fermata::findOwnRecords(Function &F) {
  VariableRecords Records;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (!Record.getDebugLoc().getInlinedAt())
        Records[Record.getVariable()].push_back(&Record);
  return Records;
}

DILocalVariable *fermata::findPromise(const DISubprogram &Program,
                                      const VariableRecords &Records) {
  SmallVector<DINode *> Candidates(make_first_range(Records));
  for (MDNode *Node : Program.getRetainedNodes())
    Candidates.push_back(cast<DINode>(Node));
  for (DINode *Node : Candidates)
    if (auto *Variable = dyn_cast<DILocalVariable>(Node);
        Variable && Variable->getName() == "__promise")
      return Variable;
  return nullptr;
}

static Range complement(const Range &Points) {
  Range Rest;
  Point From = 0;
  for (Segment S : Points.segments())
    Rest.append({std::exchange(From, S.End), S.Begin});
  Rest.append({From, Range::always().segments().back().End});
  return Rest;
}

/// Whether \p Expression does nothing but read its operand's memory.
static bool isPlainRead(const DIExpression &Expression) {
  return Expression.startsWithDeref() &&
         Expression.getNumElements() == (Expression.isFragment() ? 4 : 1);
}

namespace {
class BindingFinder {
public:
  BindingFinder(const Coroutine &C, const Liveness &Live, const FramePlan &Plan)
      : C(C), Live(Live), Plan(Plan), Shared(Plan.findShared()) {}

  std::vector<Binding> run(const VariableRecords &Records);

private:
  using RecordList = ArrayRef<DbgVariableRecord *>;

  void addHomes(RecordList Records);
  void limitHomes();
  void addValues(RecordList Records);
  void addFact(const Binding &B, RecordList Own, RecordList All);
  std::optional<Binding> bindValue(const DbgVariableRecord &Record,
                                   bool MayOutlive) const;
  void bindObject(Binding &B, const Field &Object) const;
  bool bindSpill(Binding &B, const Field &Spill) const;
  void read(Binding &B, const Field &F) const;
  const Field *findSavedCopy(AllocaInst &Local) const;
  Range untilLastUse(const Field &Spill) const;

  const Coroutine &C;
  const Liveness &Live;
  const FramePlan &Plan;
  std::vector<bool> Shared;
  std::vector<Binding> Homes, Values;
  /// One dataflow problem for each of Values. Its solution is the points at
  /// which, on some path, the variable is not at that location.
  std::vector<Timeline::Events> Overridden;
};
} // namespace

static Binding unbound(const DbgVariableRecord &Record, Value *Operand,
                       DIExpression *Expression) {
  return {Record.getVariable(), Record.getDebugLoc(), Operand, Expression,
          Range::always()};
}

void BindingFinder::read(Binding &B, const Field &F) const {
  B.Operand = C.Begin;
  B.Reads = &F;
  B.IsExclusive = !Shared[&F - Plan.Fields.data()] && !shouldPoison();
}

/// Rewrites \p B, whose operand is an alloca, in terms of that alloca's field.
void BindingFinder::bindObject(Binding &B, const Field &Object) const {
  bool IsAddress = !B.Expression->isComplex();
  B.IsInPlace = isPlainRead(*B.Expression);
  B.Expression = DIExpression::prepend(
      B.Expression, IsAddress ? DIExpression::StackValue : 0, Object.Offset);
  B.Operand = C.Begin;
  if (IsAddress)
    return;
  read(B, Object);
  B.Holds = Live.Objects.find(cast<AllocaInst>(Object.Holds))->second.Live;
}

/// Rewrites \p B, whose operand is a spilled value, to read that value's field.
/// Fails if that takes a DWARF load wider than a pointer.
bool BindingFinder::bindSpill(Binding &B, const Field &Spill) const {
  auto Part = B.Expression->getFragmentInfo();
  uint64_t Bits =
      Part ? Part->SizeInBits : B.Variable->getSizeInBits().value_or(0);
  bool IsItself = !B.Expression->isComplex();
  B.IsInPlace = IsItself && Bits == Spill.Size * CHAR_BIT;

  SmallVector<uint64_t> Load;
  DIExpression::appendOffset(Load, Spill.Offset);
  uint64_t Word = C.F.getDataLayout().getPointerSize();
  if (B.IsInPlace || Spill.Size == Word)
    Load.push_back(dwarf::DW_OP_deref);
  else if (Spill.Size < Word)
    Load.append({dwarf::DW_OP_deref_size, Spill.Size});
  else
    return false;
  B.Expression = DIExpression::prependOpcodes(
      B.Expression, Load, /*StackValue=*/IsItself && !B.IsInPlace);
  read(B, Spill);
  return true;
}

/// The live range of \p Spill, extended by one point. The range ends just
/// before the last user runs, but a debugger that stops at that user should
/// still show the value. There is no extension where an alloca takes over the
/// bytes.
Range BindingFinder::untilLastUse(const Field &Spill) const {
  Range Points;
  for (Segment S : Live.Values.find(Spill.Holds)->second.segments()) {
    bool IsTaken = any_of(Plan.Fields, [&](const Field &F) {
      return F.Is == Field::Object && F.Offset < Spill.Offset + Spill.Size &&
             Spill.Offset < F.Offset + F.Size && F.Live.contains(S.End);
    });
    Points.append({S.Begin, S.End + !IsTaken});
  }
  return Points;
}

/// Translates \p Record, if its value is available after a suspend. With \p
/// MayOutlive, the binding may extend past the last use of its operand.
std::optional<Binding> BindingFinder::bindValue(const DbgVariableRecord &Record,
                                                bool MayOutlive) const {
  if (Record.hasArgList() || Record.isKillLocation() ||
      Record.getExpression()->isEntryValue())
    return std::nullopt;
  Binding B = unbound(Record, Record.getValue(),
                      Record.isDbgDeclare() ? homeExpression(Record)
                                            : Record.getExpression());
  // A value that is not in the frame may be computable from one that is.
  for (unsigned Step = 0; Step != MaxSalvageSteps; ++Step) {
    auto *Def = dyn_cast<Instruction>(B.Operand);
    if (!Def || Def == C.Begin || Plan.find(Def))
      break;
    SmallVector<uint64_t> Ops;
    SmallVector<Value *> Others;
    B.Operand = salvageDebugInfoImpl(*Def, 0, Ops, Others);
    if (!B.Operand || !Others.empty())
      return std::nullopt;
    B.Expression = DIExpression::prependOpcodes(
        B.Expression, Ops, /*StackValue=*/!B.Expression->isComplex());
  }

  const Field *F = Plan.find(B.Operand);
  if (F && F->Is == Field::Spill) {
    if (!bindSpill(B, *F))
      return std::nullopt;
    if (!MayOutlive || !B.IsExclusive)
      B.Holds = untilLastUse(*F);
    return B;
  }
  if (!MayOutlive || !(F || isa<Constant>(B.Operand) || B.Operand == C.Begin))
    return std::nullopt;
  if (F)
    bindObject(B, *F);
  return B;
}

/// Adds the dataflow problem "B is out of date". That is so at the start of the
/// function and after an overlapping record among \p All, and stops being so at
/// each of B's own records, \p Own.
void BindingFinder::addFact(const Binding &B, RecordList Own, RecordList All) {
  Timeline::Events &Events = Overridden.emplace_back();
  Events.push_back({0, true});
  // When a spilled value is defined again, as in a loop, its field no longer
  // holds what earlier records described. Other records can then be ignored
  // outside B.Holds: a path from there into B.Holds passes the definition.
  bool IsSpill = B.Reads && B.Reads->Is == Field::Spill;
  if (auto *Def = IsSpill ? dyn_cast<Instruction>(B.Reads->Holds) : nullptr)
    Events.push_back({Live.Time.during(*Def), true});
  for (DbgVariableRecord *Record : All) {
    Point At = Live.Time.before(*Record->getInstruction());
    if (!Own.empty() && Record == Own.front()) {
      Events.push_back({At, false});
      takeFront(Own);
    } else if ((!IsSpill || B.Holds.contains(At)) &&
               Record->getExpression()->fragmentsOverlap(B.Expression)) {
      Events.push_back({At, true});
    }
  }
}

/// Makes one binding for each group of \p Records with the same location.
void BindingFinder::addValues(RecordList Records) {
  MapVector<std::pair<Metadata *, DIExpression *>,
            SmallVector<DbgVariableRecord *, 1>>
      Alike;
  for (DbgVariableRecord *Record : Records)
    Alike[{Record->getRawLocation(), Record->getExpression()}].push_back(
        Record);
  for (RecordList Own : make_second_range(Alike))
    if (std::optional<Binding> B =
            bindValue(*Own.front(), Records.size() <= MaxRecordsToFollow)) {
      // A call may have changed the memory since the assignment.
      if (any_of(Own, std::mem_fn(&DbgVariableRecord::isDbgAssign)))
        B->UpToDate = {};
      addFact(*B, Own, Records);
      Values.push_back(std::move(*B));
    }
}

/// Finds a spill that can stand in for \p Local, which is stored to only once
/// and is not in the frame. Unoptimized code treats `this` that way: it loads
/// the alloca in the entry block, and only the loaded value is spilled.
const Field *BindingFinder::findSavedCopy(AllocaInst &Local) const {
  if (count_if(Local.users(), std::not_fn(IsaPred<LoadInst>)) != 1 ||
      none_of(Local.users(), IsaPred<StoreInst>))
    return nullptr;
  for (User *U : Local.users())
    if (const Field *F = Plan.find(U);
        F && cast<Instruction>(U)->getParent()->isEntryBlock())
      return F;
  return nullptr;
}

void BindingFinder::addHomes(RecordList Records) {
  bool OnlyDeclared =
      all_of(Records, std::mem_fn(&DbgVariableRecord::isDbgDeclare));
  size_t First = Homes.size();
  // A parameter is declared twice. Prefer the later declaration, which is the
  // coroutine's own copy.
  for (DbgVariableRecord *Record : reverse(Records)) {
    auto *Local = dyn_cast_or_null<AllocaInst>(Record->getAddress());
    if (!Local || Record->isDbgValue() ||
        (Record->isDbgDeclare() && !OnlyDeclared) ||
        !is_contained(findDeclarations(*Local), Record) ||
        any_of(drop_begin(Homes, First), [&](const Binding &Later) {
          return Later.Expression->fragmentsOverlap(Record->getExpression());
        }))
      continue;
    Binding B = unbound(*Record, Local, homeExpression(*Record));
    if (const Field *Object = Plan.find(Local)) {
      bindObject(B, *Object);
    } else {
      const Field *Copy = C.F.hasOptNone() ? findSavedCopy(*Local) : nullptr;
      B.Expression = Record->getExpression();
      if (!Copy || !bindSpill(B, *Copy) || !B.IsInPlace)
        continue;
    }
    B.IsHome = true;
    Homes.push_back(std::move(B));
  }
}

/// The points from which \p Local is sure to hold the value of its variable.
/// Unoptimized, that is once it has been written. The optimizer drops a store
/// that the function will not read, and often leaves no trace of it; so there
/// it is once other code has the address.
static Timeline::Events findCompletions(AllocaInst &Local,
                                        const Timeline &Time) {
  bool IsOptimized = !Local.getFunction()->hasOptNone();
  Timeline::Events Events;
  for (DbgVariableRecord *Record : findDeclarations(Local))
    if (!IsOptimized && !Record->getVariable()->isParameter())
      Events.push_back({Time.before(*Record->getInstruction()), false});
  SetVector<Value *> Derived;
  Derived.insert(&Local);
  for (size_t N = 0; N != Derived.size(); ++N)
    for (Use &U : Derived[N]->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Call = dyn_cast<CallBase>(I);
      bool Captures = Call
                          ? Call->isArgOperand(&U) && !Call->getIntrinsicID() &&
                                !Call->doesNotCapture(U.getOperandNo())
                          : isa<StoreInst>(I) && U.getOperandNo() == 0;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(I))
        Derived.insert(I);
      else if (Captures || (!IsOptimized && I->mayWriteToMemory() &&
                            !I->isLifetimeStartOrEnd()))
        Events.push_back({Time.during(*I), true});
    }
  return Events;
}

void BindingFinder::limitHomes() {
  SmallVector<Binding *> Objects;
  std::vector<Timeline::Events> Completions;
  for (Binding &B : Homes)
    if (B.Reads && B.Reads->Is == Field::Object) {
      Objects.push_back(&B);
      Completions.push_back(
          findCompletions(cast<AllocaInst>(*B.Reads->Holds), Live.Time));
    }
  std::vector<Range> Complete =
      Live.Time.spread(Completions, Timeline::Direction::Forward);
  for (auto [B, Points] : zip(Objects, Complete))
    B->UpToDate = std::move(Points);
}

std::vector<Binding> BindingFinder::run(const VariableRecords &Records) {
  for (RecordList All : make_second_range(Records)) {
    size_t First = Homes.size();
    addHomes(All);
    SmallVector<DbgVariableRecord *> Rest(All);
    for (const Binding &Home : drop_begin(Homes, First))
      erase_if(Rest, [&](DbgVariableRecord *Record) {
        return Record->getExpression()->fragmentsOverlap(Home.Expression);
      });
    addValues(Rest);
  }
  limitHomes();
  std::vector<Range> Stale =
      Live.Time.spread(Overridden, Timeline::Direction::Forward);
  for (auto [B, Points] : zip(Values, Stale)) {
    B.Holds = B.Holds & complement(Points);
    if (!B.Holds.empty())
      Homes.push_back(std::move(B));
  }
  return std::move(Homes);
}

std::vector<Binding> fermata::findBindings(const Coroutine &C,
                                           const Liveness &Live,
                                           const FramePlan &Plan,
                                           const VariableRecords &Records) {
  return BindingFinder(C, Live, Plan).run(Records);
}
