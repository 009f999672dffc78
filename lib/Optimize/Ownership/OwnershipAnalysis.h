// Proves that a function destroys a coroutine on every way out. It is a
// path-sensitive abstract interpreter: it follows the coroutine's handle
// through registers, unescaped memory and small callees, until the coroutine is
// destroyed.
//
// The handle itself may escape anywhere. All that matters is that this code
// destroys it, since no correct program uses the frame after that.
//
// A path on which a call never returns is not an exit: the caller's memory is
// then not reused by the caller. FrameEscape.h covers its reuse by other code.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_OWNERSHIPANALYSIS_H
#define FERMATA_OPTIMIZE_OWNERSHIP_OWNERSHIPANALYSIS_H

#include "Optimize/Ownership/EscapeAnalysis.h"
#include "Optimize/Ownership/Facts.h"
#include "llvm/IR/Dominators.h"

namespace fermata {

struct PathEnd {
  enum Way : uint8_t {
    Return, ///< Or, in a coroutine, its end.
    Throw,
    Repeat, ///< The call that made the coroutine runs again.
    GiveUp, ///< The work budget is spent, or the function calls setjmp.
  };
  Way How;
  llvm::Instruction *At;
  Facts Known;
};

/// Where a coroutine exists within one function.
struct Lifespan {
  /// The paths that end while it exists; in its own ramp, all returns too.
  std::vector<PathEnd> Ends;
  /// The blocks that it exists in, and those that it exists at the start of.
  BlockSet LiveBlocks, Entered;
  /// The calls that destroy it whenever it reaches them.
  llvm::SmallVector<llvm::CallBase *> Destroyers;
  /// The suspends of its owner that it may exist at.
  llvm::SmallSetVector<llvm::CoroSuspendInst *, 2> Suspends;
  /// The handle is where Summary::Results say, once the ramp has returned.
  bool HoldsResults = false;

  /// A way for it to outlive memory that its creator supplies, if there is one.
  const PathEnd *findEscape() const;
};

class OwnershipAnalysis {
public:
  /// Its work is bounded by a multiple of the size of \p F.
  OwnershipAnalysis(llvm::Function &F, const Summaries &Coroutines);

  /// Follows the coroutine that \p Site makes, given that the call will run the
  /// code that \p Callee describes. The same is assumed of \p OtherSites, and
  /// to reach one of them counts as running \p Site again.
  Lifespan followChild(llvm::CallBase &Site, const Summary &Callee,
                       const llvm::DominatorTree &Tree,
                       llvm::ArrayRef<llvm::CallBase *> OtherSites = {});

  /// Follows a handle that a coroutine is given, through the coroutine's life.
  Lifespan followArgument(const HandleSlot &Given);

  /// Follows the coroutine's own handle until its ramp returns.
  Lifespan followRamp(const Coroutine &C);

  EscapeAnalysis &escapes() { return Memory; }

  /// What all answers so far rest on. Pin these before acting on an answer.
  Witnesses witnesses() const { return Calls.witnesses(); }

private:
  class Walk;

  llvm::Function &F;
  Callees Calls;
  EscapeAnalysis Memory;
  uint64_t StepsLeft;
};

/// Whether the ramp of \p F is known to be running still.
bool isStillInRamp(const Facts &Known, llvm::Function &F);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_OWNERSHIPANALYSIS_H
