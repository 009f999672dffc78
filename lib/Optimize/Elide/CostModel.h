// Decides which children are worth a place in their parent's frame. A pure
// function that knows nothing of LLVM.
//
// A frame has one size for life, so at each suspend the parent holds the bytes
// of its largest set of children, whether they exist then or not. The cost of a
// choice is those idle bytes, and its gain is the allocations saved. The model
// takes the choice with the greatest gain less cost, among those that keep all
// limits.

#ifndef FERMATA_OPTIMIZE_ELIDE_COSTMODEL_H
#define FERMATA_OPTIMIZE_ELIDE_COSTMODEL_H

#include "Model/HeapReason.h"
#include <optional>
#include <vector>

namespace fermata {

struct CostModel {
  struct Wait {
    /// How often the parent suspends here.
    double Frequency;
    /// The initial and the final suspend are not waits of the body.
    bool IsInBody;
  };
  struct Child {
    uint64_t Size;
    /// The bytes within Size that the child itself may hold idle.
    uint64_t Idle;
    /// What it is worth to save all its allocations, in bytes held through one
    /// wait.
    double Worth;
    bool AlwaysRuns;
    /// The waits at which it needs its bytes on some path, and on every path.
    std::vector<unsigned> MayExist, MustExist;
  };
  struct Choice {
    /// For each child, why it stays on the heap, if it does.
    std::vector<std::optional<HeapReason>> Refusals;
    /// The bytes of the placed children, and the most of them that are idle.
    uint64_t Size = 0, Idle = 0;
  };

  std::vector<Wait> Waits;
  std::vector<Child> Children;
  /// The most bytes that children may take, and the reason to give past that.
  uint64_t MaxSize = 0;
  HeapReason::Kind OverSize = HeapReason::OverTotal;
  uint64_t MaxIdle = 0;

  Choice choose() const;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_COSTMODEL_H
