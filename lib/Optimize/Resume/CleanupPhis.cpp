// Finds branches on a phi of constants, and the phi inputs that they make dead.

#include "Optimize/Resume/CleanupPhis.h"
#include "Support/Diagnostics.h"
#include "Support/IR.h"
#include "Support/Options.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace fermata;

/// \p Fork branches on \p Way. For each phi in the block of \p Way that is used
/// only behind one edge of \p Fork, drops the inputs from predecessors that
/// take another edge. Returns how many it dropped.
static unsigned dropInputs(PHINode &Way, Instruction &Fork,
                           const DominatorTree &Tree) {
  unsigned Dropped = 0;
  for (PHINode &Phi : Way.getParent()->phis()) {
    auto Needs = find_if(successors(&Fork), [&](BasicBlock *Next) {
      return all_of(Phi.uses(), [&](const Use &U) {
        return Tree.dominates({Fork.getParent(), Next}, U);
      });
    });
    if (Needs == succ_end(&Fork))
      continue;
    for (auto [From, Input] : zip(Way.blocks(), Way.incoming_values()))
      if (auto *Known = dyn_cast<ConstantInt>(Input);
          Known && successorOn(Fork, *Known) != *Needs &&
          !isa<Constant>(Phi.getIncomingValueForBlock(From))) {
        Phi.setIncomingValueForBlock(From, PoisonValue::get(Phi.getType()));
        ++Dropped;
      }
  }
  return Dropped;
}

void fermata::dropUnusedPhiInputs(Function &F) {
  if (!isEnabled(Optimization::Share, F))
    return;
  DominatorTree Tree(F);
  unsigned Dropped = 0;
  // Visit later blocks first: an input that is dropped there may have been the
  // last use of a phi in an earlier cleanup.
  for (BasicBlock *BB : post_order(&F)) {
    Instruction *Fork = BB->getTerminator();
    if (!isa<BranchInst, SwitchInst>(Fork) || Fork->getNumSuccessors() < 2)
      continue;
    if (auto *Way = dyn_cast<PHINode>(Fork->getOperand(0)))
      Dropped += dropInputs(*Way, *Fork, Tree);
  }
  if (Dropped)
    remark(RemarkKind::Passed, "Shortened", F, [&] {
      return "shortened the lives of " + utostr(Dropped) + " values in " +
             quotedName(F);
    });
}
