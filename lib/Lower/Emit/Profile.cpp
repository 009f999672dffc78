#include "Lower/Emit/Profile.h"
#include "Support/Host.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace fermata;

/// Block frequencies round, and a count that falls just short of its loop's may
/// miss the threshold of hot code. The weight of the edge into \p Reentry is
/// the exact count, unless a pass has scaled or copied it.
static uint64_t refineCount(const BasicBlock &Reentry, uint64_t Estimate) {
  const BasicBlock *From = Reentry.getUniquePredecessor();
  SmallVector<uint32_t> Weights;
  if (From && extractBranchWeights(*From->getTerminator(), Weights))
    for (auto [To, Weight] : zip(successors(From), Weights))
      if (To == &Reentry &&
          AbsoluteDifference<uint64_t>(Weight, Estimate) <= Estimate / 8)
        return Weight;
  return Estimate;
}

ReentryCounts::ReentryCounts(const Coroutine &C)
    : HasProfile(C.F.hasProfileData()) {
  if (!HasProfile)
    return;
  DominatorTree Tree(C.F);
  LoopInfo Loops(Tree);
  BranchProbabilityInfo Branches(C.F, Loops);
  BlockFrequencyInfo Frequencies(C.F, Branches, Loops);
  for (const Suspend &S : C.Suspends)
    for (BasicBlock *BB : S.reentries())
      Counts[BB] =
          refineCount(*BB, Frequencies.getBlockProfileCount(BB).value_or(0));
}

void ReentryCounts::annotate(Instruction &Dispatch,
                             ArrayRef<BasicBlock *> Reentries) const {
  if (!HasProfile)
    return;
  SmallVector<uint64_t> Weights{0};
  uint64_t Total = 0;
  for (BasicBlock *BB : Reentries)
    Total += Weights.emplace_back(Counts.lookup(BB));
  Dispatch.getFunction()->setEntryCount(Total);
  if (isa<SwitchInst>(Dispatch) && Total)
    setScaledWeights(Dispatch, Weights);
}
