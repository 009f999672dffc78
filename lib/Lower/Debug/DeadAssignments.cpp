#include "Lower/Debug/DeadAssignments.h"
#include "Lower/Debug/Bindings.h"
#include "Support/IR.h"
#include "llvm/Analysis/IteratedDominanceFrontier.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace fermata;

/// A variable with more parts is treated as one, which is never read.
static constexpr size_t MaxParts = 32;

namespace {
struct LocalAccess {
  Instruction *At;
  Segment Bytes;
  bool Writes;
};
} // namespace

/// Empty unless all are at known offsets, as SROA needs them.
static SmallVector<LocalAccess> findAccesses(AllocaInst &Local) {
  const DataLayout &DL = Local.getDataLayout();
  SmallVector<LocalAccess> Accesses;
  SmallVector<Value *> Pointers{&Local};
  while (!Pointers.empty())
    for (Use &U : Pointers.pop_back_val()->uses()) {
      auto *I = cast<Instruction>(U.getUser());
      auto *Block = dyn_cast<MemIntrinsic>(I);
      Location At = locationOf(U, DL);
      std::optional<uint64_t> Size;
      if (isa<GetElementPtrInst>(I))
        Pointers.push_back(I);
      else if (isa<LoadInst>(I) || (isa<StoreInst>(I) && U.getOperandNo() == 1))
        Size = DL.getTypeStoreSize(getLoadStoreType(I)).getKnownMinValue();
      else if (Block && isa<ConstantInt>(Block->getLength()))
        Size = cast<ConstantInt>(Block->getLength())->getZExtValue();
      else if (!I->isLifetimeStartOrEnd())
        return {};
      if (At.Base != &Local || At.Offset < 0)
        return {};
      if (Size)
        Accesses.push_back({I,
                            {Point(At.Offset), Point(At.Offset + *Size)},
                            Block ? U.getOperandNo() == 0 : isa<StoreInst>(I)});
    }
  return Accesses;
}

/// The blocks where writes to \p Part meet, and from which it is not read.
static SmallVector<BasicBlock *> findDeadJoins(ArrayRef<LocalAccess> Accesses,
                                               Segment Part, bool CountsReads,
                                               DominatorTree &Tree) {
  SmallPtrSet<BasicBlock *, 8> Writers;
  MapVector<BasicBlock *, const LocalAccess *> First;
  for (const LocalAccess &A : Accesses) {
    if (A.Bytes.End <= Part.Begin || Part.End <= A.Bytes.Begin)
      continue;
    if (A.Writes)
      Writers.insert(A.At->getParent());
    if (const LocalAccess *&Known = First[A.At->getParent()];
        !Known || A.At->comesBefore(Known->At))
      Known = &A;
  }
  SmallVector<BasicBlock *> Joins, Readers;
  if (Writers.size() < 2)
    return Joins;
  for (auto [BB, A] : First)
    if (!A->Writes && CountsReads)
      Readers.push_back(BB);
  BlockSet LiveIn = closure(Readers, [&](BasicBlock *BB) {
    SmallVector<BasicBlock *, 4> Before(predecessors(BB));
    erase_if(Before, [&](BasicBlock *From) { return Writers.contains(From); });
    return Before;
  });
  ForwardIDFCalculator Frontier(Tree);
  Frontier.setDefiningBlocks(Writers);
  Frontier.calculate(Joins);
  erase_if(Joins, [&](BasicBlock *BB) {
    return LiveIn.contains(BB) || BB->getFirstInsertionPt() == BB->end();
  });
  return Joins;
}

/// Where the variables of \p Local are declared, once for each. InstCombine may
/// have turned a declaration into records that read the memory.
static SmallVector<DbgVariableRecord *> findOwnVariables(AllocaInst &Local) {
  SmallVector<DbgVariableRecord *> Records = findDeclarations(Local);
  for (DbgVariableRecord *Record : findDebugRecords(&Local))
    if (Record->isDbgValue() && Record->getExpression()->startsWithDeref())
      Records.push_back(Record);
  SmallPtrSet<DILocalVariable *, 2> Seen;
  erase_if(Records, [&](DbgVariableRecord *Record) {
    return Record->getDebugLoc().getInlinedAt() ||
           !Seen.insert(Record->getVariable()).second;
  });
  return Records;
}

/// \p Part is null if the alloca's bytes are not simply those of the variable.
static void insertEnd(const DbgVariableRecord &Declaration, const Segment *Part,
                      BasicBlock &Join) {
  LLVMContext &Context = Join.getContext();
  uint64_t Bits = Declaration.getVariable()->getSizeInBits().value_or(0);
  SmallVector<uint64_t, 3> Ops;
  if (Part) {
    uint64_t First = uint64_t{Part->Begin} * CHAR_BIT;
    uint64_t Size = uint64_t{Part->End} * CHAR_BIT - First;
    if (Size < Bits && First + Size <= Bits)
      Ops = {dwarf::DW_OP_LLVM_fragment, First, Size};
  }
  Join.insertDbgRecordBefore(
      DbgVariableRecord::createDbgVariableRecord(
          PoisonValue::get(Type::getInt1Ty(Context)), Declaration.getVariable(),
          DIExpression::get(Context, Ops), Declaration.getDebugLoc()),
      Join.getFirstInsertionPt());
}

void fermata::endVariablesAtDeadJoins(Function &F) {
  if (!F.getSubprogram() || F.hasOptNone())
    return;
  DominatorTree Tree(F);
  for (AllocaInst *Local : collect<AllocaInst>(F)) {
    SmallVector<DbgVariableRecord *> Variables = findOwnVariables(*Local);
    SmallVector<LocalAccess> Accesses =
        Variables.empty() ? SmallVector<LocalAccess>() : findAccesses(*Local);
    SmallVector<Point> Bounds;
    for (const LocalAccess &A : Accesses)
      Bounds.append({A.Bytes.Begin, A.Bytes.End});
    sort(Bounds);
    Bounds.erase(unique(Bounds), Bounds.end());
    bool IsFine = Bounds.size() <= MaxParts + 1;
    if (!IsFine)
      Bounds = {0, Bounds.back()};
    bool IsWhole = any_of(findDeclarations(*Local), [](DbgVariableRecord *R) {
      return !R->getFragment();
    });
    for (size_t N = 1; N < Bounds.size(); ++N) {
      Segment Part{Bounds[N - 1], Bounds[N]};
      for (BasicBlock *Join : findDeadJoins(Accesses, Part, IsFine, Tree))
        for (DbgVariableRecord *Variable : Variables)
          insertEnd(*Variable, IsWhole ? &Part : nullptr, *Join);
    }
  }
}
