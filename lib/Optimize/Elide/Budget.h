// Decides which of the children that a function is proved to own it should
// really take in. Those that live across a suspend go through the cost model.
// The others lie on the machine stack, where threads and fibers may have only
// 64 KB.

#ifndef FERMATA_OPTIMIZE_ELIDE_BUDGET_H
#define FERMATA_OPTIMIZE_ELIDE_BUDGET_H

#include "Optimize/Ownership/OwnershipAnalysis.h"

namespace fermata {

struct Candidate {
  llvm::CallBase *Site;
  const Summary *Callee;
  Lifespan Life;
  /// Otherwise only the front end's word says that the owner destroys it.
  bool IsProved;
  /// See DurableStorage.h. Otherwise the frame is proved not to escape.
  bool HasDurableStorage = false;
  std::optional<HeapReason> Refusal = std::nullopt;

  bool liesInFrame() const { return !IsProved || !Life.Suspends.empty(); }
};

/// The bytes of the children in a frame, and the most of them that are idle.
struct ChildBytes {
  uint64_t Size = 0, Idle = 0;
  /// As in Summary.
  bool NeedsDurableStorage = false;
};

/// Gives a Refusal to each of \p Children that should stay on the heap.
ChildBytes applyBudgets(llvm::Function &Owner, const llvm::DominatorTree &Tree,
                        llvm::MutableArrayRef<Candidate> Children);

/// \p F and its transitive callers, if they are all called directly from main
/// and without a cycle. \p F is then on the stack at most once at a time. A
/// recursion can be hidden in any indirect call, or in a resumption.
std::optional<llvm::SmallVector<const llvm::Function *>>
findCallersUpToMain(const llvm::Function &F);

/// Whether \p Call may be inlined without asking LLVM's inliner: that is safe,
/// and the callee's locals fit the budget for the caller's stack.
bool canAffordToInline(llvm::CallBase &Call);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_BUDGET_H
