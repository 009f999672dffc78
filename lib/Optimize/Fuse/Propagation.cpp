#include "Optimize/Fuse/Propagation.h"
#include "Optimize/Fuse/MemoryState.h"
#include "Support/Barrier.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

static constexpr unsigned MaxSweeps = 40;

namespace {
class Propagation {
public:
  /// A guess is not sound, and must not be folded.
  enum Purpose : uint8_t { Proof, Guess };
  Propagation(Function &F, const FrameGroup &Frames, Purpose For)
      : F(F), DL(F.getDataLayout()), Frames(Frames), For(For), Order(&F) {}

  /// Returns false if no fixed point was reached.
  bool solve();
  void fold();
  ValueSet valueOf(Value *V) const;

private:
  bool visitBlock(BasicBlock &BB);
  ValueSet evaluate(Instruction &I, MemoryState &Memory) const;
  ValueSet evaluateArithmetic(Instruction &I, MemoryState &Memory) const;
  void write(Value *Pointer, uint64_t Size, const ValueSet &New,
             MemoryState &Memory) const;
  void clobberByUnknownCode(MemoryState &Memory) const;
  SmallVector<BasicBlock *> feasibleSuccessors(BasicBlock &BB) const;

  void foldInstruction(Instruction &I);
  void eraseUnreadAddresses();

  Function &F;
  const DataLayout &DL;
  const FrameGroup &Frames;
  Purpose For;
  ReversePostOrderTraversal<Function *> Order;
  DenseMap<Value *, ValueSet> Values;
  DenseMap<BasicBlock *, MemoryState> AtEnd;
  DenseSet<std::pair<BasicBlock *, BasicBlock *>> Edges;
};
} // namespace

ValueSet Propagation::valueOf(Value *V) const {
  if (auto *Local = dyn_cast<AllocaInst>(V); Local && Frames.contains(Local))
    return ValueSet({Local});
  ValueSet Known = isa<Instruction>(V) ? Values.lookup(V) : ValueSet::unknown();
  if (isa<ConstantInt, ConstantPointerNull, Function>(V) &&
      V->getType()->isIntOrPtrTy())
    Known = ValueSet({V});
  // In another address space, null is an address like any other.
  if (V->getType()->isPointerTy() && V->getType()->getPointerAddressSpace() &&
      Known != Known.withoutNull())
    std::ignore = Known.add(ValueSet::unknown()); // It adds no address.
  return Known;
}

void Propagation::clobberByUnknownCode(MemoryState &Memory) const {
  // One store of zeros may have covered a constant field and its neighbours.
  if (Memory.HasEscaped)
    Memory.forgetIf([&](Location At, uint64_t Size, const ValueSet &Holds) {
      return !(For == Guess && Holds.hasAddress()) &&
             !is_contained(Frames.lookup(cast<AllocaInst>(At.Base)),
                           std::pair(uint64_t(At.Offset), Size));
    });
}

void Propagation::write(Value *Pointer, uint64_t Size, const ValueSet &New,
                        MemoryState &Memory) const {
  ValueSet Targets = valueOf(Pointer).withoutNull();
  if (std::optional<Location> To = Targets.single();
      To && ValueSet::isAddress(*To))
    return Memory.store(*To, Size, New);
  Memory.HasEscaped |= New.hasAddress();
  for (Location To : Targets)
    if (ValueSet::isAddress(To))
      Memory.mayClobber(To, Size);
  Value *Object = getUnderlyingObject(Pointer);
  auto *Local = dyn_cast<AllocaInst>(Object);
  bool IsElsewhere =
      Local ? !Frames.contains(Local) : isa<GlobalVariable>(Object);
  if (!IsElsewhere && !all_of(Targets, ValueSet::isAddress))
    clobberByUnknownCode(Memory);
}

/// Frames that are not alive together may share their bytes, so addresses in
/// two frames cannot be told apart.
static std::optional<bool> areEqual(Location Left, Location Right) {
  if (!ValueSet::isAddress(Left))
    std::swap(Left, Right);
  if (!ValueSet::isAddress(Left))
    return std::nullopt;
  if (Left.Base == Right.Base)
    return Left.Offset == Right.Offset;
  Constant *Other = ValueSet::asConstant(Right);
  return Other && Other->isNullValue() ? std::optional(false) : std::nullopt;
}

/// Only logic and comparisons, so that no loop makes ever new values.
ValueSet Propagation::evaluateArithmetic(Instruction &I,
                                         MemoryState &Memory) const {
  auto *Compare = dyn_cast<ICmpInst>(&I);
  ValueSet Result;
  for (Location Left : valueOf(I.getOperand(0)))
    for (Location Right : valueOf(I.getOperand(I.getNumOperands() - 1))) {
      Constant *A = ValueSet::asConstant(Left),
               *B = ValueSet::asConstant(Right);
      Constant *Folded = nullptr;
      if (A && B)
        Folded = ConstantFoldInstOperands(
            &I, ArrayRef<Constant *>({A, B}).take_front(I.getNumOperands()),
            DL);
      else if (std::optional<bool> Equal = areEqual(Left, Right);
               Equal && Compare && Compare->isEquality())
        Folded = ConstantInt::getBool(I.getType(),
                                      *Equal == Compare->isTrueWhenEqual());
      // LLVM may use any equal integer in place of an address.
      Memory.HasEscaped |=
          !Folded && I.getOperand(0)->getType()->isIntegerTy() &&
          (ValueSet::isAddress(Left) || ValueSet::isAddress(Right));
      Memory.unite(Result, isa_and_nonnull<ConstantInt>(Folded)
                               ? ValueSet({Folded})
                               : ValueSet::unknown());
    }
  return Result;
}

ValueSet Propagation::evaluate(Instruction &I, MemoryState &Memory) const {
  ValueSet Result;
  auto *Load = dyn_cast<LoadInst>(&I);
  auto *Store = dyn_cast<StoreInst>(&I);
  Type *Accessed = Load || Store ? getLoadStoreType(&I) : nullptr;
  if (Accessed && !Accessed->isScalableTy() && !I.isAtomic() &&
      !I.isVolatile()) {
    uint64_t Size = DL.getTypeStoreSize(Accessed);
    if (Store)
      write(Store->getPointerOperand(), Size, valueOf(Store->getValueOperand()),
            Memory);
    else
      for (Location From : valueOf(Load->getPointerOperand()))
        if (ValueSet::isAddress(From))
          Memory.unite(Result, Memory.load(From, Accessed, DL));
        else if (!isa_and_nonnull<ConstantPointerNull>(From.Base))
          Memory.unite(Result, ValueSet::unknown());
    return Result;
  }

  if (Location At = locationOf(&I, DL); At.Base != &I) {
    ValueSet Bases = valueOf(At.Base);
    // A step away from null is poison.
    if (At.Offset && At.Base == I.getOperand(0) &&
        cast<GEPOperator>(I).isInBounds())
      Bases = Bases.withoutNull();
    for (Location Base : Bases)
      Memory.unite(Result, ValueSet::isAddress(Base)
                               ? ValueSet(Base + At.Offset)
                               : ValueSet::unknown());
    return Result;
  }
  // A handle is often copied as an integer.
  if (isa<PtrToIntInst, IntToPtrInst>(I) && canHoldAddress(I.getType(), DL) &&
      canHoldAddress(I.getOperand(0)->getType(), DL)) {
    return valueOf(I.getOperand(0)).as(I.getType());
  }
  if (auto *Select = dyn_cast<SelectInst>(&I)) {
    for (Location Condition : valueOf(Select->getCondition()))
      for (bool Taken : {true, false})
        if (Constant *Known = ValueSet::asConstant(Condition);
            !Known || Known->isOneValue() == Taken)
          Memory.unite(Result, valueOf(Select->getOperand(Taken ? 1 : 2)));
    return Result;
  }
  if (isa<ICmpInst, ZExtInst, TruncInst>(I) ||
      (I.isBitwiseLogicOp() && I.getType()->isIntegerTy(1)))
    return evaluateArithmetic(I, Memory);
  if (isBarrier(I))
    return Result;
  if (isa<LifetimeIntrinsic>(I)) {
    Memory.forgetIf([&](Location At, uint64_t, const ValueSet &) {
      return At.Base == markedPointer(I);
    });
    return Result;
  }
  if (auto *Fill = dyn_cast<MemSetInst>(&I); Fill && !Fill->isVolatile())
    if (auto *Length = dyn_cast<ConstantInt>(Fill->getLength());
        Length && Length->getValue().isIntN(31)) {
      auto *Byte = dyn_cast<Constant>(Fill->getValue());
      write(Fill->getRawDest(), Length->getZExtValue(),
            Byte && Byte->isNullValue() ? ValueSet({Byte})
                                        : ValueSet::unknown(),
            Memory);
      return Result;
    }

  if (!isa<AssumeInst>(I))
    Memory.HasEscaped |=
        any_of(I.operands(), [&](Value *V) { return valueOf(V).hasAddress(); });
  // An atomic load may make another thread's writes visible.
  if (I.mayWriteToMemory() && !isa<AssumeInst, NoAliasScopeDeclInst>(I))
    clobberByUnknownCode(Memory);
  return ValueSet::unknown();
}

SmallVector<BasicBlock *>
Propagation::feasibleSuccessors(BasicBlock &BB) const {
  Instruction *Fork = BB.getTerminator();
  if (!isa<BranchInst, SwitchInst>(Fork) || Fork->getNumSuccessors() < 2)
    return SmallVector<BasicBlock *>(successors(Fork));
  SmallVector<BasicBlock *> Taken;
  for (Location Item : valueOf(Fork->getOperand(0))) {
    auto *Condition = dyn_cast_or_null<ConstantInt>(Item.Base);
    if (!Condition)
      return SmallVector<BasicBlock *>(successors(Fork));
    Taken.push_back(successorOn(*Fork, *Condition));
  }
  return Taken;
}

/// Returns whether anything new was learnt.
bool Propagation::visitBlock(BasicBlock &BB) {
  std::optional<MemoryState> Memory;
  if (BB.isEntryBlock())
    Memory.emplace();
  for (BasicBlock *From : predecessors(&BB))
    if (Edges.contains({From, &BB}))
      Memory ? Memory->merge(AtEnd[From]) : void(Memory = AtEnd[From]);
  if (!Memory)
    return false;

  bool Changed = false;
  for (Instruction &I : BB) {
    ValueSet New;
    if (auto *Phi = dyn_cast<PHINode>(&I)) {
      for (auto [From, Incoming] : zip(Phi->blocks(), Phi->incoming_values()))
        if (Edges.contains({From, &BB}) && !isa<PoisonValue>(Incoming))
          Memory->unite(New, valueOf(Incoming));
    } else {
      New = evaluate(I, *Memory);
    }
    ValueSet &Old = Values[&I];
    Memory->unite(New, Old);
    Changed |= std::exchange(Old, New) != New;
  }
  Changed |= std::exchange(AtEnd[&BB], *Memory) != *Memory;
  for (BasicBlock *To : feasibleSuccessors(BB))
    Changed |= Edges.insert({&BB, To}).second;
  return Changed;
}

bool Propagation::solve() {
  for (unsigned Sweep = 0; Sweep != MaxSweeps; ++Sweep) {
    bool Changed = false;
    for (BasicBlock *BB : Order)
      Changed |= visitBlock(*BB);
    if (!Changed)
      return true;
  }
  return false;
}

/// Stores of addresses that nothing loads any more.
void Propagation::eraseUnreadAddresses() {
  DenseSet<std::pair<Value *, int64_t>> ReadBytes;
  SmallVector<std::pair<StoreInst *, Location>> Stores;
  for (Instruction &I : instructions(F)) {
    if (!isa<LoadInst, StoreInst>(I) || !AtEnd.contains(I.getParent()))
      continue;
    ValueSet Targets = valueOf(getLoadStorePointerOperand(&I));
    auto *Store = dyn_cast<StoreInst>(&I);
    if (std::optional<Location> To = Targets.single();
        Store && To && valueOf(Store->getValueOperand()).hasAddress())
      Stores.emplace_back(Store, *To);
    if (!Store && !I.use_empty())
      for (Location From : make_filter_range(Targets, ValueSet::isAddress))
        for (uint64_t Byte :
             seq(DL.getTypeStoreSize(I.getType()).getFixedValue()))
          ReadBytes.insert({From.Base, From.Offset + Byte});
  }
  for (auto [Store, To] : Stores)
    if (none_of(seq(DL.getPointerSize()), [&](unsigned Byte) {
          return ReadBytes.contains({To.Base, To.Offset + Byte});
        })) {
      Store->eraseFromParent();
      // A debugger would still read those bytes.
      replaceDbgUsesWithUndef(cast<Instruction>(To.Base));
    }
}

void Propagation::foldInstruction(Instruction &I) {
  auto Create = [&](Location Item, Type *Wanted) {
    IRBuilder<> B(I.getParent(), isa<PHINode>(I)
                                     ? I.getParent()->getFirstInsertionPt()
                                     : I.getIterator());
    Value *New = createAddress(B, Item.Base, Item.Offset);
    if (New != Item.Base)
      Values[New] = ValueSet(Item);
    if (New->getType() == Wanted)
      return New;
    New = B.CreatePtrToInt(New, Wanted);
    Values[New] = ValueSet(Item);
    return New;
  };
  if (isa<LoadInst, StoreInst>(I)) {
    Use &Pointer = I.getOperandUse(isa<StoreInst>(I));
    if (std::optional<Location> At = valueOf(Pointer).withoutNull().single();
        At && ValueSet::isAddress(*At) && locationOf(Pointer, DL) != *At)
      Pointer.set(Create(*At, Pointer->getType()));
  }
  if (std::optional<Location> Only = valueOf(&I).single();
      Only && !isa<AllocaInst, GetElementPtrInst, PtrToIntInst>(I) &&
      !isa<CatchSwitchInst>(I.getParent()->getTerminator()))
    I.replaceAllUsesWith(Create(*Only, I.getType()));
}

void Propagation::fold() {
  for (BasicBlock *BB : Order)
    if (AtEnd.contains(BB))
      for (Instruction *I : to_vector(make_pointer_range(*BB)))
        foldInstruction(*I);
  if (none_of(make_second_range(AtEnd),
              [](const MemoryState &Memory) { return Memory.HasEscaped; }))
    eraseUnreadAddresses();
  for (BasicBlock *BB : Order)
    if (!AtEnd.contains(BB) && !BB->isEHPad())
      changeToUnreachable(&*BB->getFirstNonPHIIt(), /*PreserveLCSSA=*/true);
  removeUnreachableBlocks(F);
}

void fermata::propagateThroughFrames(Function &F, const FrameGroup &Frames) {
  // A child that was inlined may have brought this attribute.
  if (F.nullPointerIsDefined())
    return;
  if (Propagation Solver(F, Frames, Propagation::Proof); Solver.solve())
    Solver.fold();
}

DenseMap<Value *, Location> fermata::guessAddresses(Function &F,
                                                    const FrameGroup &Frames) {
  Propagation Solver(F, Frames, Propagation::Guess);
  Solver.solve();
  DenseMap<Value *, Location> Likely;
  for (Instruction &I : instructions(F))
    if (ValueSet Known = Solver.valueOf(&I);
        count_if(Known, ValueSet::isAddress) == 1)
      Likely[&I] = *find_if(Known, ValueSet::isAddress);
  return Likely;
}
