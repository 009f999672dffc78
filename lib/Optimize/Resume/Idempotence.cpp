#include "Optimize/Resume/Idempotence.h"
#include "Support/Barrier.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace fermata;

/// Whether \p I depends on nothing but its operands and what it loads, and does
/// nothing but store.
static bool isPlain(const Instruction &I) {
  if (isa<AllocaInst, LifetimeIntrinsic, AssumeInst, NoAliasScopeDeclInst>(I) ||
      isBarrier(I))
    return true;
  // A copy has other locals, and may round or freeze to another value.
  if (any_of(I.operands(), IsaPred<AllocaInst>) ||
      isa<FPMathOperator, FreezeInst>(I))
    return false;
  if (isa<LoadInst, StoreInst>(I))
    return !I.isVolatile() && !I.isAtomic();
  return !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects() &&
         (!isa<CallBase>(I) || isSafeToSpeculativelyExecute(&I));
}

Instruction *fermata::findNonIdempotent(Function &F, const BlockSet &Prefix,
                                        AAResults &AA) {
  SmallVector<MemoryLocation> Read;
  SmallPtrSet<BasicBlock *, 16> Passed;
  for (BasicBlock *BB : ReversePostOrderTraversal(&F)) {
    if (!Prefix.contains(BB))
      continue;
    for (Instruction &I : *BB) {
      if (!isPlain(I))
        return &I;
      if (isa<LoadInst>(I))
        Read.push_back(bytesOf(I));
      else if (isa<StoreInst>(I) && any_of(Read, [&](MemoryLocation Input) {
                 return !AA.isNoAlias(Input, bytesOf(I));
               }))
        return &I;
    }
    // Alias analysis speaks of one round of a loop only.
    Passed.insert(BB);
    if (any_of(successors(BB),
               [&](BasicBlock *Next) { return Passed.contains(Next); }))
      return BB->getTerminator();
  }
  return nullptr;
}
