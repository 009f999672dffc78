#include "Optimize/Elide/Frequencies.h"
#include "Support/IR.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;
using namespace fermata;

/// The rounds that a loop is taken to run.
static constexpr double LoopRounds = 16;

/// How likely \p BB is to run once its immediate \p Dominator has.
static double chanceAfter(BasicBlock *Dominator, BasicBlock *BB,
                          const LoopInfo &Loops,
                          const BranchProbabilityInfo &Branches) {

  Instruction *Fork = Dominator->getTerminator();
  Loop *Left = Loops.getLoopFor(Dominator);
  bool IsOnlyWayIn = all_of(predecessors(BB), [&](BasicBlock *From) {
    return From == Dominator ||
           (Loops.isLoopHeader(BB) && Loops.getLoopFor(BB)->contains(From));
  });
  if (!IsOnlyWayIn || Fork->getNumSuccessors() < 2 || isa<InvokeInst>(Fork) ||
      isa<CoroSuspendInst>(Fork->getOperand(0)) ||
      (Left && !Left->contains(BB)))
    return 1;
  // Clang leaves a scope through a switch on where to go after the cleanups.
  if (auto *Way = dyn_cast<PHINode>(Fork->getOperand(0)))
    if (all_of(Way->incoming_values(), IsaPred<ConstantInt>))
      return 1;
  return double(Branches.getEdgeProbability(Dominator, BB).getNumerator()) /
         BranchProbability::getDenominator();
}

Frequencies::Frequencies(Function &F, const DominatorTree &Tree) {
  LoopInfo Loops(Tree);
  BranchProbabilityInfo Branches(F, Loops);
  if (auto Calls = F.getEntryCount(); Calls && Calls->getCount()) {
    BlockFrequencyInfo Counts(F, Branches, Loops);
    for (BasicBlock &BB : F)
      PerCall[&BB] = double(Counts.getBlockFreq(&BB).getFrequency()) /
                     Counts.getEntryFreq().getFrequency();
    return;
  }

  BlockSet Normal = normallyReachableFrom(&F.getEntryBlock());
  DenseMap<const BasicBlock *, double> Chance;
  for (const DomTreeNode *Node : depth_first(Tree.getRootNode())) {
    BasicBlock *BB = Node->getBlock();
    double Here = Normal.contains(BB);
    if (const DomTreeNode *Up = Node->getIDom())
      Here *= Chance.at(Up->getBlock()) *
              chanceAfter(Up->getBlock(), BB, Loops, Branches);
    Chance[BB] = Here;
    PerCall[BB] = Loops.getLoopFor(BB) ? Here * LoopRounds : Here;
  }
}
