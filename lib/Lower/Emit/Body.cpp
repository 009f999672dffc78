#include "Lower/Emit/Body.h"
#include "Lower/Emit/SharedBytes.h"
#include "Lower/Normalize/SwiftError.h"
#include "Lower/Prepare/Prepare.h"
#include "Support/Host.h"
#include "Support/Options.h"

#include "Lower/Emit/TailCalls.h"
#include "Lower/Emit/WideAccesses.h"
#include "Lower/Prepare/AddressSpaces.h"
#include "Lower/Prepare/Leftovers.h"
#include "Support/Barrier.h"
#include "Support/Clone.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

/// A noexcept coroutine that has transferred to another is suspended, and an
/// exception from that other passes through its entry. Only where there are
/// neither handlers nor unwind tables can no exception pass. An exception from
/// unhandled_exception() leaves such a coroutine too.
static bool entriesNeverThrow(Function &F) {
  return F.doesNotThrow() && none_of(instructions(F), IsaPred<ResumeInst>) &&
         ((!F.hasPersonalityFn() && !F.hasUWTable()) ||
          none_of(make_pointer_range(F), transferOf));
}

Body::Body(const Coroutine &C, const Liveness &Live, const FramePlan &Plan,
           const TargetTransformInfo &Target)
    : C(C), Live(Live), Plan(Plan), Target(Target), Debug(C, Live, Plan),
      Profile(C), EntriesNeverThrow(entriesNeverThrow(C.F)) {
  for (BasicBlock *BB : C.Resumed)
    for (Instruction &I : *BB)
      if (!Live.NeededWhenResumed.contains(&I))
        LeftOut.insert(&I);
  restartLifetimes();
  protectSharedBytes(C, Live, Plan);
  for (const Field &F : Plan.Fields)
    if (F.Is == Field::Object)
      eraseLifetimeMarkers(*cast<AllocaInst>(F.Holds));
  if (shouldPoison())
    poisonDeadBytes();

  DominatorTree Tree(C.F);
  for (const Field &F : Plan.Fields) {
    if (F.Is == Field::Object)
      moveIntoFrame(F);
    else if (F.Is == Field::Spill)
      spill(F, Tree);
  }
  Debug.finishBody();
}

Value *Body::address(IRBuilderBase &B, Value *Frame, const Field &F) const {
  return createAddress(B, Frame, F.Offset, F.name() + ".addr");
}

ConstantInt *Body::stateValue(unsigned State) const {
  unsigned Bits = Plan.find(Field::State)->Size * CHAR_BIT;
  return ConstantInt::get(C.F.getContext(), APInt(Bits, State));
}

SwitchInst *Body::createStateSwitch(IRBuilderBase &B, Value *Frame) const {
  BasicBlock *Never = BasicBlock::Create(B.getContext(), "never",
                                         B.GetInsertBlock()->getParent());
  IRBuilder<>(Never).CreateUnreachable();
  Value *Slot = address(B, Frame, *Plan.find(Field::State));
  return B.CreateSwitch(B.CreateLoad(stateValue(0)->getType(), Slot, "state"),
                        Never);
}

/// Each entry has its own copy of a local that stays on the stack. If the
/// local's lifetime started before a suspend, it must start again at the
/// reentry.
void Body::restartLifetimes() const {
  // With more reentries than this, it is cheaper to have no markers at all.
  constexpr unsigned MaxRestarts = 8;
  DenseMap<Point, BasicBlock *> Reentries;
  for (const Suspend &S : C.Suspends)
    for (BasicBlock *BB : S.reentries())
      Reentries[Live.Time.before(BB->front())] = BB;
  for (const auto &[Local, Open] : Live.Interrupted) {
    Range Starts = Open & Live.Reentries;
    if (Starts.length() > MaxRestarts) {
      eraseLifetimeMarkers(*Local);
      continue;
    }
    for (Segment Start : Starts.segments())
      startLifetime(*Local, Reentries.at(Start.Begin)->begin());
  }
}

/// Under -fermata-poison, overwrites at each suspend the bytes that hold
/// nothing.
void Body::poisonDeadBytes() const {
  for (const Suspend &S : C.Suspends) {
    Instruction *At = S.Save ? static_cast<Instruction *>(S.Save) : S.Call;
    std::vector<Segment> Used{{Point(Plan.Size), Point(Plan.Size + 1)}};
    for (const Field &F : Plan.Fields)
      if (F.Live.contains(Live.Time.before(*At)) ||
          F.Live.contains(Live.Time.during(*At)))
        Used.push_back({Point(F.Offset), Point(F.Offset + F.Size)});
    Range UsedBytes = Range::unite(std::move(Used));
    IRBuilder<> B(At);
    Point Dead = 0;
    for (Segment Next : UsedBytes.segments()) {
      if (Dead < Next.Begin)
        B.CreateMemSet(createAddress(B, C.Begin, Dead), B.getInt8(0xa5),
                       Next.Begin - Dead, Align(1), /*isVolatile=*/true);
      Dead = Next.End;
    }
  }
}

void Body::spill(const Field &F, const DominatorTree &Tree) const {
  auto *Def = dyn_cast<Instruction>(F.Holds);
  if (!Def || Tree.dominates(Def, C.Begin))
    Def = C.Begin;
  if (auto *Parameter = dyn_cast<Argument>(F.Holds))
    Parameter->removeAttr(notCaptured(Parameter->getContext()).getKindAsEnum());
  IRBuilder<> B(Def->getContext());
  if (isa<PHINode>(Def))
    B.SetInsertPoint(Def->getParent()->getFirstInsertionPt());
  else if (auto *Invoke = dyn_cast<InvokeInst>(Def))
    B.SetInsertPoint(Invoke->getNormalDest()->getFirstInsertionPt());
  else
    B.SetInsertPoint(Def->getNextNode());
  B.CreateAlignedStore(F.Holds, address(B, C.Begin, F), F.Alignment);
}

/// Each use computes the address anew. Computed once, the addresses of all
/// objects would be live together, and crowd the registers.
void Body::moveIntoFrame(const Field &F) const {
  auto *Local = cast<AllocaInst>(F.Holds);
  describeFrameObject(*Local, *C.Begin, F.Offset);
  // Once the entries are inlined into a loop, an earlier round may construct
  // what a later one reads. LICM would hoist a load with !invariant.group above
  // both, if its address were the same in each round.
  bool Launders = hasInvariantGroups(*C.F.getParent());
  while (!Local->use_empty()) {
    Use &U = *Local->use_begin();
    IRBuilder<> B(pointOfUse(U));
    Value *Address = address(B, C.Begin, F);
    replaceGenericUse(U, Launders ? B.CreateLaunderInvariantGroup(Address)
                                  : Address);
  }
}

Function *Body::declareEntry(FunctionType *Type, const Twine &Suffix) const {
  Function *Entry = declareCopy(C.F, Type, Suffix);
  if (EntriesNeverThrow)
    Entry->setDoesNotThrow();
  return Entry;
}

void Body::makeTailCall(CallInst &Call) const {
  if (!Target.supportsTailCallFor(&Call))
    return;
  if (canGuaranteeTailCall(*Call.getFunction()))
    return Call.setTailCallKind(CallInst::TCK_MustTail);
  if (!std::exchange(HasWarnedOfTailCall, true))
    warn(Call, "this target cannot guarantee a tail call here, so a long chain "
               "of transfers from " +
                   quotedName(C.F) + " will use stack");
}

void Body::reduceToRamp(Value *Frame) const {
  Function &F = C.F;
  widenAccesses(*C.Begin);
  replaceAndErase(C.Begin, Frame);
  forgetPreparation(F);

  if (C.Kind != Abi::Switch) {
    // These may have been inferred while the function had no return.
    F.removeFnAttr(Attribute::NoReturn);
    F.removeRetAttr(Attribute::NoAlias);
    F.removeRetAttr(Attribute::NonNull);
  }
  // The blocks of later entries go first: they no longer dominate their uses.
  EliminateUnreachableBlocks(F);
  foldLeftovers(F);
  for (BasicBlock &BB : F) {
    if (CallInst *Transfer = transferOf(&BB))
      clearMark(*Transfer, Mark::Transfer);
    ConstantFoldTerminator(&BB);
  }
  EliminateUnreachableBlocks(F);
  // Unoptimized code would keep a stack slot for each local in the frame.
  for (AllocaInst *Local : collect<AllocaInst>(F)) {
    SmallVector<DbgVariableRecord *> Records = findDebugRecords(Local);
    if (Local->use_empty() && Records.empty())
      Local->eraseFromParent();
  }
  bindSwiftErrorSlot(F);
}

void fermata::cutBlockAt(Instruction *From) {
  BasicBlock *BB = From->getParent();
  for (BasicBlock *Next : successors(BB))
    for (PHINode &Phi : Next->phis())
      Phi.removeIncomingValue(BB, /*DeletePHIIfEmpty=*/false);
  for (bool Done = false; !Done;) {
    Instruction *Last = &BB->back();
    Done = Last == From;
    Last->dropDbgRecords();
    if (!Last->use_empty())
      Last->replaceAllUsesWith(PoisonValue::get(Last->getType()));
    Last->eraseFromParent();
  }
}
