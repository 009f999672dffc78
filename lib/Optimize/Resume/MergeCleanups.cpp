// Compares two regions of a destroy function, instruction by instruction.

#include "Optimize/Resume/MergeCleanups.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace fermata;

/// The most blocks and instructions to compare for each candidate state.
static constexpr unsigned MaxCompared = 500;

namespace {
/// Walks two regions in lockstep, until they reach a common block or end. The
/// "copy" is the one to be removed, and the "original" is the one to be kept.
class Comparison {
public:
  /// Whether entering \p Copy from \p Start does what entering \p Original
  /// does.
  bool run(BasicBlock *Start, BasicBlock *Copy, BasicBlock *Original);

  /// Drops the flags and metadata of the original that the copy lacks, since
  /// the original will now run in place of both.
  void weakenOriginal() const;

private:
  struct Pair {
    BasicBlock *Copy, *Original;
  };

  bool isSame(Value *Copy, Value *Original) const {
    Value *Counterpart = Counterparts.lookup(Copy);
    return (Counterpart ? Counterpart : Copy) == Original;
  }
  bool matchEdge(Pair From, Pair To);
  bool matchBlock(Pair Blocks);

  MapVector<Value *, Value *> Counterparts;
  SmallPtrSet<BasicBlock *, 16> Visited;
  SmallVector<Pair> Pending;
};
} // namespace

/// Whether the two do the same operation and may be merged. The caller compares
/// their operands and successors.
static bool canStandFor(Instruction &Original, Instruction &Copy) {
  if (!Copy.isSameOperationAs(&Original))
    return false;
  if (auto *Pad = dyn_cast<LandingPadInst>(&Copy))
    return Pad->isCleanup() == cast<LandingPadInst>(Original).isCleanup();
  if (auto *Switch = dyn_cast<SwitchInst>(&Copy))
    return equal(
        Switch->cases(), cast<SwitchInst>(Original).cases(),
        [](auto A, auto B) { return A.getCaseValue() == B.getCaseValue(); });
  auto *Call = dyn_cast<CallBase>(&Copy);
  return !isa<IndirectBrInst>(Copy) && !(Call && Call->cannotMerge());
}

bool Comparison::matchEdge(Pair From, Pair To) {
  auto SameInput = [&](const PHINode &Copy, const PHINode &Original) {
    return isSame(Copy.getIncomingValueForBlock(From.Copy),
                  Original.getIncomingValueForBlock(From.Original));
  };
  if (!equal(To.Copy->phis(), To.Original->phis(), SameInput))
    return false;
  if (isSame(To.Copy, To.Original))
    return true;
  // Each block may be in only one pair, or its values would have two
  // counterparts.
  if (!Visited.insert(To.Copy).second || !Visited.insert(To.Original).second)
    return false;
  Counterparts[To.Copy] = To.Original;
  Pending.push_back(To);
  return true;
}

bool Comparison::matchBlock(Pair Blocks) {
  auto SameOperand = [&](Value *Copy, Value *Original) {
    return isa<BasicBlock>(Copy) || isSame(Copy, Original);
  };
  auto SameInstruction = [&](Instruction &Copy, Instruction &Original) {
    Counterparts[&Copy] = &Original;
    if (isa<PHINode>(Copy))
      return true;
    return Counterparts.size() <= MaxCompared && canStandFor(Original, Copy) &&
           equal(Copy.operands(), Original.operands(), SameOperand);
  };
  return equal(*Blocks.Copy, *Blocks.Original, SameInstruction) &&
         equal(successors(Blocks.Copy), successors(Blocks.Original),
               [&](BasicBlock *Copy, BasicBlock *Original) {
                 return matchEdge(Blocks, {Copy, Original});
               });
}

bool Comparison::run(BasicBlock *Start, BasicBlock *Copy,
                     BasicBlock *Original) {
  bool IsAlike = matchEdge({Start, Start}, {Copy, Original});
  while (IsAlike && !Pending.empty())
    IsAlike = matchBlock(Pending.pop_back_val());
  return IsAlike;
}

void Comparison::weakenOriginal() const {
  for (auto [Counterpart, Value] : Counterparts)
    if (auto *Copy = dyn_cast<Instruction>(Counterpart)) {
      auto *Original = cast<Instruction>(Value);
      Original->andIRFlags(Copy);
      combineMetadataForCSE(Original, Copy, /*DoesKMove=*/true);
      Original->applyMergedLocation(Original->getDebugLoc(),
                                    Copy->getDebugLoc());
    }
}

bool fermata::mergeEqualCleanups(Function &Destroy) {
  BasicBlock *Entry = &Destroy.getEntryBlock();
  Instruction *Dispatch = Entry->getTerminator();
  if (!isa<SwitchInst, BranchInst>(Dispatch) ||
      !isEnabled(Optimization::Merge, Destroy))
    return false;
  // A `tail` marker depends on the path that leads to the call, so it can
  // differ between equal regions. LLVM infers the markers again later.
  clearTailCalls(Destroy);
  BasicBlock *Default = Dispatch->getSuccessor(0);
  for (BasicBlock *Other : BlockSet(succ_begin(Entry), succ_end(Entry))) {
    Comparison Walk;
    if (Other == Default || !Walk.run(Entry, Default, Other))
      continue;
    Walk.weakenOriginal();
    for (PHINode &Phi : Other->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Entry), Entry);
    Default->removePredecessor(Entry);
    Dispatch->setSuccessor(0, Other);
    remark(RemarkKind::Passed, "Merged", Destroy, [&] {
      return "merged the equal cleanups of two states in " +
             quotedName(Destroy);
    });
    return true;
  }
  return false;
}
