// Inserts the debug records that start and end each binding, in the unsplit
// body and in the entries.

#include "Lower/Debug/Variables.h"
#include "Lower/Debug/FrameTypes.h"
#include "Support/Marks.h"
#include "llvm/IR/DIBuilder.h"

using namespace llvm;
using namespace fermata;

/// Describing many variables with long live ranges takes quadratic time, here
/// and in the back end. Past either limit, the remaining variables are shown as
/// optimized out.
static constexpr size_t MaxStarts = 1 << 14;
static constexpr uint64_t MaxDescribedPoints = uint64_t{1} << 24;

static bool describesVariables(const Function &F) {
  const DISubprogram *Program = F.getSubprogram();
  return Program &&
         Program->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

static void insertValue(const Binding &B, Value *Operand,
                        DIExpression *Expression, BasicBlock::iterator At) {
  At->getParent()->insertDbgRecordBefore(
      DbgVariableRecord::createDbgVariableRecord(Operand, B.Variable,
                                                 Expression, B.Where),
      At);
}

/// Inserts a record that locates \p B relative to \p Frame, through a
/// DIArgList. With a plain operand, the back end would tie the location to the
/// register that the frame was passed in, and lose it during the entry's first
/// call.
static void insertInFrame(const Binding &B, Value *Frame,
                          BasicBlock::iterator At) {
  At->getModule()->getOrInsertNamedMetadata(nameOf(Mark::FrameVariables));
  auto *Expression = const_cast<DIExpression *>(
      DIExpression::convertToVariadicExpression(B.Expression));
  At->getParent()->insertDbgRecordBefore(
      new DbgVariableRecord(
          DIArgList::get(Frame->getContext(), ValueAsMetadata::get(Frame)),
          B.Variable, Expression, B.Where),
      At);
}

/// Decides at which instructions the location of a binding starts and ends.
class DebugVariables::RecordPlacer {
public:
  RecordPlacer(DebugVariables &Owner, const Liveness &Live)
      : Owner(Owner), C(Owner.C), Live(Live) {
    for (Instruction &I : instructions(C.F))
      Order.push_back(&I);
    sort(Order, [&](Instruction *A, Instruction *B) {
      return Live.Time.before(*A) < Live.Time.before(*B);
    });
  }

  void describe(const Binding &B);

private:
  void describeRun(const Binding &B, Instruction *First, Instruction *Last);
  void start(const Binding &B, Instruction *At);
  void end(const Binding &B, Instruction *At);

  bool holdsAt(const Binding &B, const Instruction *I) const {
    return B.Holds.contains(Live.Time.during(*I));
  }
  /// The first instruction that runs at \p P or later.
  auto from(Point P) const {
    return partition_point(
        Order, [&](Instruction *I) { return Live.Time.during(*I) < P; });
  }

  DebugVariables &Owner;
  const Coroutine &C;
  const Liveness &Live;
  std::vector<Instruction *> Order;
  uint64_t Work = 0;
};

/// The first instruction of \p BB that a record can precede, if there is one.
static Instruction *firstDescribable(BasicBlock *BB) {
  BasicBlock::iterator First = BB->getFirstInsertionPt();
  return First == BB->end() ? nullptr : &*First;
}

void DebugVariables::RecordPlacer::start(const Binding &B, Instruction *At) {
  // The back end may move a spill's store down, but not past a call. So in the
  // defining block, start the location at the next call or at the terminator.
  auto *Def =
      B.Reads && !B.IsHome ? dyn_cast<Instruction>(B.Reads->Holds) : nullptr;
  bool Waits = Def && Def->getParent() == At->getParent();
  while (isa<LifetimeIntrinsic>(At) ||
         (Waits && !isa<CallBase>(At) && !At->isTerminator())) {
    At = At->getNextNode();
    if (!holdsAt(B, At))
      return;
  }
  Owner.Starts.emplace_back(&B, At);
}

void DebugVariables::RecordPlacer::end(const Binding &B, Instruction *At) {
  if (!At || holdsAt(B, At))
    return;
  SmallVector<uint64_t> Ops;
  if (auto Part = B.Expression->getFragmentInfo())
    Ops = {dwarf::DW_OP_LLVM_fragment, Part->OffsetInBits, Part->SizeInBits};
  // Insert before any records at this instruction, since they may give the
  // variable its next value.
  BasicBlock::iterator Head = At->getIterator();
  Head.setHeadBit(true);
  insertValue(B, PoisonValue::get(B.Operand->getType()),
              DIExpression::get(At->getContext(), Ops), Head);
}

/// Starts and ends the location of \p B, as far as needed, for the instructions
/// from \p First to \p Last. They are in one block, and \p B is valid at them.
void DebugVariables::RecordPlacer::describeRun(const Binding &B,
                                               Instruction *First,
                                               Instruction *Last) {
  BasicBlock *BB = First->getParent();
  Instruction *Top = firstDescribable(BB);
  // In blocks that only the ramp runs, SSA values are still described by their
  // original records. Only allocas that move into the frame need new ones.
  auto IsDescribedIn = [&](BasicBlock *Block) {
    return C.Resumed.contains(Block) ||
           (B.Reads && B.Reads->Is == Field::Object);
  };
  if (!Top || Last->comesBefore(Top) || !IsDescribedIn(BB) ||
      Live.Time.before(*Last) < Live.Time.before(*C.Begin))
    return;
  bool IsReentry = First == &BB->front() &&
                   Live.Reentries.contains(Live.Time.before(*First));
  auto IsNewFrom = [&](BasicBlock *From) {
    return !holdsAt(B, From->getTerminator()) || !IsDescribedIn(From);
  };
  bool IsNew = First != &BB->front() || any_of(predecessors(BB), IsNewFrom);
  if (IsReentry && B.Variable->isParameter() && B.Operand == C.Begin)
    Owner.Parameters[BB].push_back(&B);
  else if (IsReentry || (B.Reads && IsNew))
    start(B, First->comesBefore(Top) ? Top : First);

  if (!B.Reads || (B.IsHome && B.IsExclusive))
    return;
  if (!Last->isTerminator())
    return end(B, Last->getNextNode());
  for (BasicBlock *Next : successors(BB))
    end(B, firstDescribable(Next));
}

void DebugVariables::RecordPlacer::describe(const Binding &B) {
  Point End = Live.Time.after(*Order.back());
  Range Whole;
  Whole.append({0, End});
  uint64_t Cost = (B.Holds & Whole).length();
  if (Owner.Starts.size() > MaxStarts || Work + Cost > MaxDescribedPoints)
    return;
  Work += Cost;
  for (Segment S : B.Holds.segments())
    for (auto Run = from(S.Begin), Stop = from(S.End); Run != Stop;) {
      Point BlockEnd = Live.Time.after((*Run)->getParent()->back());
      auto Next = std::min(from(BlockEnd), Stop);
      describeRun(B, *Run, *std::prev(Next));
      Run = Next;
    }
}

/// Erases those of \p Records that overlap \p Part and lie at \p First or
/// later.
static void eraseRecords(SmallVectorImpl<DbgVariableRecord *> &Records,
                         const DIExpression *Part, Point First,
                         const Liveness &Live) {
  erase_if(Records, [&](DbgVariableRecord *Record) {
    if (!Record->getExpression()->fragmentsOverlap(Part) ||
        Live.Time.before(*Record->getInstruction()) < First)
      return false;
    Record->eraseFromParent();
    return true;
  });
}

/// An alloca that stays on the stack loses its contents at a suspend, so a
/// declaration, which covers a whole entry, would show garbage. Replaces the
/// declaration by a #dbg_value at the alloca's first use in each block.
static void describeAtUses(AllocaInst &Local, VariableRecords &Records,
                           const Liveness &Live) {
  SmallVector<Binding, 1> Homes;
  for (DbgVariableRecord *Record : findDeclarations(Local))
    if (!Record->getDebugLoc().getInlinedAt())
      Homes.push_back({Record->getVariable(), Record->getDebugLoc(), &Local,
                       homeExpression(*Record), Range()});
  MapVector<BasicBlock *, Instruction *> FirstUses;
  for (Use &U : Local.uses()) {
    Instruction *At = pointOfUse(U);
    Instruction *&First = FirstUses[At->getParent()];
    if (!At->isEHPad() && intrinsicOf(At) != Intrinsic::lifetime_end &&
        (!First || At->comesBefore(First)))
      First = At;
  }
  for (const Binding &Home : Homes) {
    eraseRecords(Records[Home.Variable], Home.Expression, 0, Live);
    for (Instruction *At : make_second_range(FirstUses))
      if (At)
        insertValue(Home, &Local, Home.Expression, At->getIterator());
  }
}

DebugVariables::DebugVariables(const Coroutine &C, const Liveness &Live,
                               const FramePlan &Plan)
    : C(C) {
  for (const Suspend &S : C.Suspends)
    SuspendLocations.push_back(S.Call->getDebugLoc());
  if (!describesVariables(C.F))
    return;
  VariableRecords Records = findOwnRecords(C.F);
  DILocalVariable *Promise = nullptr;
  if (Plan.find(Field::Promise))
    Promise = findPromise(*C.F.getSubprogram(), Records);
  if (Promise)
    eraseRecords(Records[Promise], DIExpression::get(C.F.getContext(), {}), 0,
                 Live);

  Bindings = findBindings(C, Live, Plan, Records);
  if (C.Kind == Abi::Switch)
    describeFrame(Live, Plan, Promise);

  // A home replaces the variable's original records. A parameter keeps those up
  // to coro.begin, since it is not in the frame before that.
  for (const Binding &B : Bindings)
    if (B.IsHome)
      eraseRecords(Records[B.Variable], B.Expression,
                   B.Variable->isParameter() ? Live.Time.after(*C.Begin) : 0,
                   Live);
  auto IsResumed = [&](User *U) {
    return C.Resumed.contains(cast<Instruction>(U)->getParent());
  };
  if (!C.F.hasOptNone())
    for (AllocaInst *Local : collect<AllocaInst>(C.F))
      if (!Plan.find(Local) && any_of(Local->users(), IsResumed))
        describeAtUses(*Local, Records, Live);

  RecordPlacer Writer(*this, Live);
  for (const Binding &B : Bindings) {
    if (B.IsHome && C.F.hasOptNone())
      Permanent.push_back(B);
    else
      Writer.describe(B);
  }
}

void DebugVariables::describeFrame(const Liveness &Live, const FramePlan &Plan,
                                   DILocalVariable *Promise) {
  DISubprogram *Program = C.F.getSubprogram();
  FrameTypes Types = createFrameTypes(C, Live, Plan, Bindings,
                                      Promise ? Promise->getType() : nullptr);
  DIBuilder Builder(*C.F.getParent());
  auto Declare = [&](StringRef Name, DIType *Type) {
    return Builder.createAutoVariable(Program, Name, Program->getFile(),
                                      Program->getLine(), Type, false,
                                      DINode::FlagArtificial);
  };
  auto Stand = [&](DILocalVariable *Variable, uint64_t Offset) {
    Permanent.push_back(
        {Variable,
         DILocation::get(C.F.getContext(), Variable->getLine(), 0,
                         Variable->getScope()),
         C.Begin,
         DIExpression::prepend(Builder.createExpression(),
                               DIExpression::DerefAfter, Offset),
         Range::always()});
    retainNodes(*Program, Variable);
  };
  Stand(Declare("__coro_frame", Types.Whole), 0);
  if (Promise)
    Stand(Promise, Plan.find(Field::Promise)->Offset);
  LiveLocals = Declare("__coro_live", Types.LiveLocals);
  Table = Declare("__coro_table", Types.Table);
}

/// The address that \p Read, which ends by reading memory, reads from.
static DIExpression *withoutRead(const DIExpression &Read) {
  SmallVector<uint64_t> Ops(Read.getElements());
  Ops.erase(Ops.end() - (Read.isFragment() ? 4 : 1));
  return DIExpression::get(Read.getContext(), Ops);
}

void DebugVariables::describePermanent(ArrayRef<Binding> List,
                                       Instruction &Before,
                                       Value *Frame) const {
  if (!C.F.hasOptNone()) {
    for (const Binding &B : List)
      insertInFrame(B, Frame, Before.getIterator());
    return;
  }
  if (List.empty())
    return;
  // Without optimization, the back end keeps a location valid only if it is
  // based on a stack slot. So store the frame's address in one.
  AllocaInst *Slot = IRBuilder<>(&Before.getFunction()->front().front())
                         .CreateAlloca(Frame->getType(), nullptr, "frame.addr");
  new StoreInst(Frame, Slot, Before.getIterator());
  for (const Binding &B : List)
    Before.getParent()->insertDbgRecordBefore(
        DbgVariableRecord::createDVRDeclare(
            Slot, B.Variable,
            DIExpression::prepend(withoutRead(*B.Expression),
                                  DIExpression::DerefBefore),
            B.Where),
        Before.getIterator());
}

void DebugVariables::finishBody() const {
  for (auto [B, At] : Starts) {
    if (B->Operand == C.Begin)
      insertInFrame(*B, C.Begin, At->getIterator());
    else
      insertValue(*B, B->Operand, B->Expression, At->getIterator());
  }
  // A variable can be declared only once, and the ramp declares parameters.
  std::vector<Binding> InRamp = Permanent;
  erase_if(InRamp, [](const Binding &B) { return B.Variable->isParameter(); });
  describePermanent(InRamp, *C.Begin->getNextNode(), C.Begin);
}

static Binding mapped(Binding B, DebugInfoMapper &Metadata) {
  B.Variable = Metadata.map(B.Variable);
  B.Where = Metadata.map(B.Where);
  return B;
}

/// Outside the entry block, the back end emits a parameter's location in the
/// frame only after the block has used the frame pointer. So a parameter that
/// has the same location in all states is described before the dispatch. Any
/// other parameter is turned into a local variable, which has no such limit.
void DebugVariables::describeParameters(Instruction &Dispatch, Value *Frame,
                                        ArrayRef<CopiedReentry> Reentries,
                                        DebugInfoMapper &Metadata) const {
  MapVector<const Binding *, SmallVector<BasicBlock *>> Places;
  for (const CopiedReentry &To : Reentries)
    for (const Binding *B : Parameters.lookup(To.Original))
      Places[B].push_back(To.Copy);
  SmallPtrSet<DILocalVariable *, 4> Varying;
  for (const auto &[B, Blocks] : Places)
    if (Blocks.size() != Reentries.size())
      Varying.insert(Metadata.map(B->Variable));

  for (const auto &[Original, Blocks] : Places) {
    Binding B = mapped(*Original, Metadata);
    if (!Varying.contains(B.Variable))
      insertInFrame(B, Frame, Dispatch.getIterator());
    else
      for (BasicBlock *BB : Blocks)
        insertInFrame(B, Frame, BB->getFirstInsertionPt());
  }
  if (!Varying.empty())
    turnIntoLocals(*Dispatch.getFunction(), Varying);
}

static DILabel *addLabel(BasicBlock &Reentry, unsigned State,
                         const DILocation &At) {
  LLVMContext &Context = Reentry.getContext();
  DISubprogram *Program = Reentry.getParent()->getSubprogram();
  DILabel *Label =
      createSuspendLabel(*Program, "__coro_resume_" + utostr(State), At, State);
  DebugLoc Where =
      DILocation::get(Context, At.getLine(), At.getColumn(), Program);
  Reentry.insertDbgRecordBefore(new DbgLabelRecord(Label, Where),
                                Reentry.getFirstInsertionPt());
  return Label;
}

void DebugVariables::describeEntry(Instruction &Dispatch, Value *Frame,
                                   ArrayRef<CopiedReentry> Reentries,
                                   DebugInfoMapper &Metadata) const {
  DISubprogram *Program = Dispatch.getFunction()->getSubprogram();
  if (!Program)
    return;
  SmallVector<Binding, 2> InEntry;
  for (const Binding &B : Permanent)
    InEntry.push_back(mapped(B, Metadata));
  describePermanent(InEntry, Dispatch, Frame);
  describeParameters(Dispatch, Frame, Reentries, Metadata);

  SmallVector<llvm::Metadata *> Kept;
  for (auto [State, Original, Copy] : Reentries) {
    const DILocation *At = SuspendLocations[State];
    if (At && C.Kind != Abi::Switch && At->getFile() == Program->getFile())
      Program->setScopeLine(At->getLine());
    // Code without a line counts as prologue. Swift's debugger expects the
    // projection after that, and would skip the caller in a backtrace.
    if (At && C.Kind == Abi::Async)
      for (Instruction &I : *Dispatch.getParent())
        if (isa<CallInst>(I))
          I.setDebugLoc(Metadata.map(SuspendLocations[State].get()));
    // Assignment tracking drops a record that comes just before a label. That
    // would happen when an entry's only reentry is merged into the entry block,
    // so in that case the label goes into the entry block from the start.
    if (At && LiveLocals)
      Kept.push_back(addLabel(
          Reentries.size() == 1 ? *Dispatch.getParent() : *Copy, State, *At));
    if (LiveLocals && Original == C.Suspends[State].Destroy)
      Kept.append({Metadata.map(LiveLocals), Metadata.map(Table)});
  }
  retainNodes(*Program, Kept);
}
