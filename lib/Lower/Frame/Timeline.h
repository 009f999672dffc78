// Numbers the program points of a function, and solves dataflow problems over
// them. A live range is then a short list of intervals, as in a linear-scan
// register allocator, and needs no table with a bit for every block.

#ifndef FERMATA_LOWER_FRAME_TIMELINE_H
#define FERMATA_LOWER_FRAME_TIMELINE_H

#include "Support/Range.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Function.h"

namespace fermata {

class Timeline {
public:
  /// Every block of \p F must be reachable.
  explicit Timeline(llvm::Function &F);

  /// An instruction has three points: its operands are reloaded, it runs, and
  /// its result is spilled.
  Point before(const llvm::Instruction &I) const { return First.at(&I); }
  Point during(const llvm::Instruction &I) const { return before(I) + 1; }
  Point after(const llvm::Instruction &I) const { return before(I) + 2; }

  /// A point at which a dataflow fact is generated (Starts) or killed. The
  /// event already applies at that point.
  struct Event {
    Point At;
    bool Starts;
  };
  using Events = std::vector<Event>;
  enum class Direction : uint8_t { Forward, Backward };

  /// Solves one gen/kill problem for each list of events. Its result is the
  /// points that some path reaches from a gen without passing a kill.
  std::vector<Range> spread(llvm::ArrayRef<Events> Facts, Direction Way) const;

private:
  /// The control flow graph as seen in one direction.
  struct Graph {
    std::vector<Point> Begin; ///< Of each block, then the end of the last.
    std::vector<llvm::SmallVector<unsigned, 2>> Next;
  };
  class Solver;

  llvm::DenseMap<const llvm::Instruction *, Point> First;
  Graph Forward, Backward;
};

} // namespace fermata

#endif // FERMATA_LOWER_FRAME_TIMELINE_H
