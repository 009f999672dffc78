// Copies the part of a body that one entry can reach. A use gets the value's
// own definition where that has run in the same call, and a reload otherwise:
//
//   %x = call @make()                 resume:
//   store %x, %frame.24                 %x = load %frame.24
//   suspend                     =>      call @use(%x)
//   call @use(%x)

#include "Lower/Emit/Body.h"
#include "Lower/Emit/WideAccesses.h"
#include "Lower/Normalize/SwiftError.h"
#include "Support/Calls.h"
#include "Support/DebugInfo.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace fermata;

static constexpr unsigned MaxReloadDistance = 48;

namespace {
class EntryCopier {
public:
  EntryCopier(const Body &Source, Function &Entry, Value *Frame, Value *Resumed)
      : Source(Source), Entry(Entry), Frame(Frame), Resumed(Resumed),
        Metadata(Source.C.F, Entry) {}

  void run(IRBuilderBase &B, ArrayRef<Body::Reentry> Reentries);

private:
  void copyBlock(BasicBlock *Original);
  void endBlock(BasicBlock *Original, BasicBlock *Copy);
  void dispatch(IRBuilderBase &B, ArrayRef<Body::Reentry> Reentries);
  void connectPhi(PHINode &Phi);
  void resolveOperands();
  void resolveDebugRecords();
  Value *findAvailable(Value *V, const Instruction *At);
  Value *findRecentReload(Value *V, Instruction *At) const;
  Value *findOrLoad(Value *V, Instruction *Before);
  Value *reload(Value *V, Instruction *Before);
  void reloadAhead(Value *V, ArrayRef<Use *> Uses);

  bool isOriginal(const Value *V) const {
    if (const auto *I = dyn_cast<Instruction>(V))
      return I->getFunction() == &Source.C.F;
    return isa<Argument>(V) && cast<Argument>(V)->getParent() == &Source.C.F;
  }

  const Body &Source;
  Function &Entry;
  Value *Frame, *Resumed;
  DebugInfoMapper Metadata;
  DenseMap<const BasicBlock *, BasicBlock *> Blocks;
  DenseMap<const Value *, Instruction *> Copies;
  DenseMap<const Instruction *, Value *> Reloaded;
  DenseSet<const BasicBlock *> FrameUnavailable;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  DominatorTree Tree;
};
} // namespace

void EntryCopier::copyBlock(BasicBlock *Original) {
  BasicBlock *Copy = Blocks[Original];
  SmallVector<const Instruction *> Skipped;
  for (Instruction &I : *Original) {
    Skipped.push_back(&I);
    if (Source.isLeftOut(I) || isa<IsInRampInst>(I))
      continue;
    Instruction *New = I.clone();
    New->insertInto(Copy, Copy->end());
    New->setName(I.getName());
    Copies[&I] = New;
    for (const Instruction *WithRecords : std::exchange(Skipped, {}))
      New->cloneDebugInfoFrom(WithRecords);
    Metadata.remap(*New);
  }
  endBlock(Original, Copy);
  if (Source.C.FrameUnavailable.contains(Original))
    FrameUnavailable.insert(Copy);
}

void EntryCopier::endBlock(BasicBlock *Original, BasicBlock *Copy) {
  SmallVector<BasicBlock *, 4> Next = successorsInEntry(Original);
  for (BasicBlock *To : Next)
    Edges.insert({Original, Blocks[To]});
  Instruction *Last = Copy->getTerminator();
  // A return that no coro.end precedes has the ramp's type.
  bool DropsResult = isa<ReturnInst>(Last) &&
                     Entry.getReturnType()->isVoidTy() &&
                     Last->getNumOperands();
  if (Next.size() == Last->getNumSuccessors() && !DropsResult) {
    for (auto [N, To] : enumerate(Next))
      Last->setSuccessor(N, Blocks[To]);
    return;
  }

  IRBuilder<> B(Last);
  if (DropsResult) {
    B.CreateRetVoid();
  } else if (!Next.empty()) {
    B.CreateBr(Blocks[Next.front()]);
  } else if (CallInst *Transfer = transferOf(Copy)) {
    clearMark(*Transfer, Mark::Transfer);
    Source.makeTailCall(*Transfer);
    B.CreateRetVoid();
  } else if (auto Funclet =
                 endOf(Copy)->getOperandBundle(LLVMContext::OB_funclet)) {
    B.CreateCleanupRet(cast<CleanupPadInst>(Funclet->Inputs.front()));
  } else {
    // The emitter knows what to return.
    B.CreateUnreachable();
  }
  Last->dropDbgRecords();
  Last->eraseFromParent();
}

void EntryCopier::dispatch(IRBuilderBase &B,
                           ArrayRef<Body::Reentry> Reentries) {
  if (Reentries.empty()) {
    // A function of no bytes shares its address with the next one, and lld then
    // drops the unwind information of that.
    B.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
    B.CreateUnreachable();
    return;
  }
  if (Reentries.size() == 1) {
    B.CreateBr(Blocks[Reentries.front().Block]);
    return;
  }
  SwitchInst *Switch = Source.createStateSwitch(B, Frame);
  for (Body::Reentry To : Reentries)
    Switch->addCase(Source.stateValue(To.State), Blocks[To.Block]);
}

void EntryCopier::connectPhi(PHINode &Phi) {
  Phi.removeIncomingValueIf(
      [&](unsigned N) {
        return !Edges.contains({Phi.getIncomingBlock(N), Phi.getParent()});
      },
      /*DeletePHIIfEmpty=*/false);
  for (unsigned N = 0; N != Phi.getNumIncomingValues(); ++N)
    Phi.setIncomingBlock(N, Blocks[Phi.getIncomingBlock(N)]);
}

/// What stands for \p V just before \p At without touching the frame, or null.
Value *EntryCopier::findAvailable(Value *V, const Instruction *At) {
  if (V == Source.C.Begin)
    return Frame;
  if (isa<IsInRampInst>(V))
    return ConstantInt::getFalse(V->getContext());
  if (isa<AnyCoroIdInst>(V))
    return ConstantTokenNone::get(V->getContext());
  Instruction *&Copy = Copies[V];
  auto *Local = dyn_cast<AllocaInst>(V);
  if (!Copy && Local && Local->isStaticAlloca()) {
    Copy = Local->clone();
    Copy->insertBefore(Entry.getEntryBlock().begin());
    Copy->setName(Local->getName());
    Metadata.remap(*Copy);
  }
  return Copy && Tree.dominates(Copy, At) ? Copy : nullptr;
}

/// A reload of \p V shortly before \p At, with no branch or call in between.
/// LLVM could not reuse it past a store, since any pointer may point into the
/// frame. Past a call, a second reload is cheaper than a saved register.
Value *EntryCopier::findRecentReload(Value *V, Instruction *At) const {
  for (unsigned Steps = 0; Steps != MaxReloadDistance; ++Steps) {
    BasicBlock *Earlier = At->getParent()->getSinglePredecessor();
    At = At->getPrevNode() ? At->getPrevNode()
         : Earlier         ? Earlier->getTerminator()
                           : nullptr;
    if (!At || isRealCall(*At))
      break;
    if (Reloaded.lookup(At) == V)
      return At;
  }
  return nullptr;
}

/// Null for a value that has no field.
Value *EntryCopier::findOrLoad(Value *V, Instruction *Before) {
  if (Value *Available = findAvailable(V, Before))
    return Available;
  const Field *Slot = Source.Plan.find(V);
  if (!Slot)
    return nullptr;
  if (Value *Recent = findRecentReload(V, Before))
    return Recent;
  IRBuilder<> B(Before);
  LoadInst *Load =
      B.CreateAlignedLoad(V->getType(), Source.address(B, Frame, *Slot),
                          Slot->Alignment, V->getName());
  Reloaded[Load] = V;
  return Load;
}

Value *EntryCopier::reload(Value *V, Instruction *Before) {
  if (Value *Found = findOrLoad(V, Before))
    return Found;
  Instruction *Again = cast<Instruction>(V)->clone();
  for (Use &U : Again->operands())
    if (isOriginal(U))
      U.set(findOrLoad(U, Before));
  Again->setDebugLoc({});
  return IRBuilder<>(Before).Insert(Again, V->getName());
}

/// Serves uses that must not touch the frame, by reloading on the way to them.
void EntryCopier::reloadAhead(Value *V, ArrayRef<Use *> Uses) {
  SSAUpdater Updater;
  Updater.Initialize(V->getType(), V->getName());
  SmallVector<BasicBlock *> Users;
  for (Use *U : Uses)
    Users.push_back(pointOfUse(*U)->getParent());
  closure(Users, [&](BasicBlock *BB) {
    Instruction *End = BB->getTerminator();
    if (!findAvailable(V, End) &&
        (FrameUnavailable.contains(BB) || End->isEHPad()))
      return SmallVector<BasicBlock *>(predecessors(BB));
    Updater.AddAvailableValue(BB, reload(V, End));
    return SmallVector<BasicBlock *>();
  });
  for (Use *U : Uses)
    Updater.RewriteUse(*U);
}

/// For an operand that this entry can neither see nor reload.
static void dropOperand(Use &U) {
  if (isKeptOperand(U))
    setMark(*U.getUser(), Mark::Unresolved);
  U.set(PoisonValue::get(U->getType()));
}

void EntryCopier::resolveOperands() {
  SmallVector<Use *> Open;
  for (Instruction &I : instructions(Entry))
    for (Use &U : I.operands())
      if (isOriginal(U))
        Open.push_back(&U);

  MapVector<Value *, SmallVector<Use *>> UsesWithoutFrame;
  for (Use *U : Open) {
    Value *V = U->get();
    if (!isOriginal(V))
      continue;
    Instruction *At = pointOfUse(*U);
    if (Value *Available = findAvailable(V, At))
      U->set(Available);
    else if (!Source.Live.Values.contains(V))
      dropOperand(*U);
    else if (FrameUnavailable.contains(At->getParent()) || At->isEHPad())
      UsesWithoutFrame[V].push_back(U);
    else
      setUse(*U, reload(V, At));
  }
  for (auto &[V, Uses] : UsesWithoutFrame)
    reloadAhead(V, Uses);
}

void EntryCopier::resolveDebugRecords() {
  for (Instruction &I : instructions(Entry))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      relocateRecord(Record, [&](Value *V) {
        return isOriginal(V) ? findAvailable(V, &I) : V;
      });
}

void EntryCopier::run(IRBuilderBase &B, ArrayRef<Body::Reentry> Reentries) {
  SmallVector<BasicBlock *> Starts;
  for (Body::Reentry To : Reentries)
    Starts.push_back(To.Block);
  BlockSet Region = closure(Starts, successorsInEntry);
  for (BasicBlock *BB : Region)
    Blocks[BB] = BasicBlock::Create(Entry.getContext(), BB->getName(), &Entry);
  for (BasicBlock *BB : Region)
    copyBlock(BB);
  dispatch(B, Reentries);
  Source.Profile.annotate(*B.GetInsertBlock()->getTerminator(), Starts);
  for (PHINode *Phi : collect<PHINode>(Entry))
    connectPhi(*Phi);

  Instruction *Result =
      Resumed ? Copies.lookup(Source.C.Suspends[Reentries.front().State].Result)
              : nullptr;
  if (Result)
    Result->setOperand(0, Resumed);
  Tree.recalculate(Entry);
  resolveOperands();
  resolveDebugRecords();
  // The optimizer would not look through this stand-in.
  if (Result)
    replaceAndErase(Result, Resumed);
  SmallVector<DebugVariables::CopiedReentry> Copied;
  for (Body::Reentry To : Reentries)
    Copied.push_back({To.State, To.Block, Blocks[To.Block]});
  Source.Debug.describeEntry(*B.GetInsertBlock()->getTerminator(), Frame,
                             Copied, Metadata);
  bindSwiftErrorSlot(Entry);
  widenAccesses(*Frame);
}

void Body::copyInto(IRBuilderBase &B, Value *Frame, ArrayRef<Reentry> Reentries,
                    Value *Resumed) const {
  EntryCopier(*this, *B.GetInsertBlock()->getParent(), Frame, Resumed)
      .run(B, Reentries);
}
