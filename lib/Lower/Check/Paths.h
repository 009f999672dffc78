// The paths that a coroutine can take once it is split: through the ramp, over
// suspends, and through resumed code.

#ifndef FERMATA_LOWER_CHECK_PATHS_H
#define FERMATA_LOWER_CHECK_PATHS_H

#include "Model/Coroutine.h"

namespace fermata {

struct Paths {
  enum Phase : uint8_t {
    Ramp,
    Resumed,
    /// Between a transfer and its suspend, which resumed code never runs.
    Skipped,
  };

  struct Node {
    llvm::BasicBlock *Block;
    Phase When;
    bool IsReentry = false;
    /// It is the first block on the way out of a suspend.
    bool IsExit = false;
    llvm::SmallVector<unsigned, 2> Next{};
  };
  /// The first is the start. Only loops lead back to an earlier one.
  std::vector<Node> Nodes;

  /// The instructions that resumed code cannot leave out.
  llvm::DenseSet<const llvm::Instruction *> Needed;

  /// The operands that resumed code reads just before an instruction.
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<llvm::Value *, 2>>
      Reads;
};

Paths findPaths(const Coroutine &C);

} // namespace fermata

#endif // FERMATA_LOWER_CHECK_PATHS_H
