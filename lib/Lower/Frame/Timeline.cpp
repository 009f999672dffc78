// The block order behind the numbering, and the bit-vector dataflow solver.

#include "Lower/Frame/Timeline.h"
#include "Support/Host.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include <queue>

using namespace llvm;
using namespace fermata;

/// A reverse post-order that keeps the normal path contiguous. The unwind path
/// of an invoke and the destroy path of a suspend come after the code that
/// normally follows, and the blocks that return at a suspend come last. Few
/// values are live on those paths, so placing them in between would split live
/// ranges into many segments.
static std::vector<BasicBlock *> orderBlocks(Function &F) {
  std::vector<BasicBlock *> Order;
  SmallPtrSet<BasicBlock *, 32> Seen, Exits;
  SmallVector<std::pair<BasicBlock *, bool>> Pending{
      {&F.getEntryBlock(), false}};
  while (!Pending.empty()) {
    auto [BB, IsFinished] = Pending.pop_back_val();
    if (IsFinished)
      Order.push_back(BB);
    if (IsFinished || !Seen.insert(BB).second)
      continue;
    Pending.emplace_back(BB, true);
    SmallVector<BasicBlock *, 4> Next(successors(BB));
    if (isa_and_nonnull<CoroSuspendInst>(BB->getTerminator()->getPrevNode())) {
      Exits.insert(Next[0]);
      std::swap(Next[0], Next[1]);
    }
    for (BasicBlock *Successor : Next)
      Pending.emplace_back(Successor, false);
  }
  std::ranges::reverse(Order);
  std::ranges::stable_partition(
      Order, [&](BasicBlock *BB) { return !Exits.contains(BB); });
  return Order;
}

Timeline::Timeline(Function &F) {
  std::vector<BasicBlock *> Order = orderBlocks(F);
  First.reserve(F.getInstructionCount());
  DenseMap<BasicBlock *, unsigned> Number;
  Point End = 0;
  for (BasicBlock *BB : Order) {
    Number[BB] = Forward.Begin.size();
    Forward.Begin.push_back(End);
    for (Instruction &I : *BB)
      First[&I] = std::exchange(End, End + 3);
  }
  unsigned Last = Forward.Begin.size() - 1;
  Forward.Begin.push_back(End);
  for (Point Begin : reverse(Forward.Begin))
    Backward.Begin.push_back(End - Begin);

  Forward.Next.resize(Last + 1);
  Backward.Next.resize(Last + 1);
  for (BasicBlock *BB : Order)
    for (BasicBlock *Successor : successors(BB)) {
      Forward.Next[Number[BB]].push_back(Number[Successor]);
      Backward.Next[Last - Number[Successor]].push_back(Last - Number[BB]);
    }
}

/// Solves up to Width forward problems at once, with one bit for each. It
/// visits only the blocks that have an event or that a fact reaches.
class Timeline::Solver {
public:
  static constexpr size_t Width = 512;
  struct BitEvent {
    Event What;
    unsigned Bit;
  };

  explicit Solver(const Graph &G) : G(G), Blocks(G.Next.size()) {}

  void solve(std::vector<BitEvent> Events, MutableArrayRef<Range> Results) {
    stable_sort(Events, [](const BitEvent &A, const BitEvent &B) {
      return A.What.At < B.What.At;
    });
    for (const BitEvent &E : Events) {
      Block &B = enqueue(upper_bound(G.Begin, E.What.At) - G.Begin.begin() - 1);
      set(B.Decided, E.Bit, true);
      set(B.Started, E.Bit, E.What.Starts);
    }
    propagate();
    readRanges(Events, Results);
  }

private:
  static constexpr unsigned WordBits = 64, Words = Width / WordBits;
  using Bits = std::array<uint64_t, Words>;

  /// In has the facts that hold on entry, Decided those with an event in the
  /// block, and Started those whose last event in the block is a gen.
  struct Block {
    Bits In{}, Decided{}, Started{};
    bool Touched = false, Queued = false;
  };

  static void set(Bits &Set, unsigned Bit, bool Value) {
    uint64_t &Word = Set[Bit / WordBits];
    uint64_t Mask = uint64_t{1} << Bit % WordBits;
    Word = Value ? Word | Mask : Word & ~Mask;
  }

  Block &enqueue(unsigned Number) {
    Block &B = Blocks[Number];
    if (!std::exchange(B.Touched, true))
      Touched.push_back(Number);
    if (!std::exchange(B.Queued, true))
      Queue.push(Number);
    return B;
  }

  void propagate() {
    while (!Queue.empty()) {
      unsigned Number = Queue.top();
      Queue.pop();
      Block &B = Blocks[Number];
      B.Queued = false;
      for (unsigned Next : G.Next[Number]) {
        Bits &In = Blocks[Next].In;
        uint64_t News = 0;
        for (unsigned W = 0; W != Words; ++W) {
          uint64_t Out = (B.In[W] & ~B.Decided[W]) | B.Started[W];
          News |= Out & ~In[W];
          In[W] |= Out;
        }
        if (News)
          enqueue(Next);
      }
    }
  }

  /// Converts the solution into ranges, and resets the blocks for the next use.
  void readRanges(ArrayRef<BitEvent> Events, MutableArrayRef<Range> Results) {
    Bits Holding{};
    std::array<Point, Width> Since{};
    auto Become = [&](const Bits &Now, Point At) {
      for (unsigned W = 0; W != Words; ++W)
        for (uint64_t Flips = Holding[W] ^ Now[W]; Flips; Flips &= Flips - 1) {
          unsigned Low = countr_zero(Flips), Bit = W * WordBits + Low;
          if (Now[W] >> Low & 1)
            Since[Bit] = At;
          else
            Results[Bit].append({Since[Bit], At});
        }
      Holding = Now;
    };

    sort(Touched);
    for (unsigned Number : Touched) {
      Point End = G.Begin[Number + 1];
      Become(Blocks[Number].In, G.Begin[Number]);
      while (!Events.empty() && Events.front().What.At < End) {
        const BitEvent &E = takeFront(Events);
        Bits Now = Holding;
        set(Now, E.Bit, E.What.Starts);
        Become(Now, E.What.At);
      }
      if (Number + 1 == Blocks.size() || !Blocks[Number + 1].Touched)
        Become({}, End);
      Blocks[Number] = {};
    }
    Touched.clear();
  }

  const Graph &G;
  std::vector<Block> Blocks;
  std::vector<unsigned> Touched;
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> Queue;
};

std::vector<Range> Timeline::spread(ArrayRef<Events> Facts,
                                    Direction Way) const {
  // Solve a backward problem as a forward one on the reversed graph, with the
  // points numbered from the end.
  bool Mirrored = Way == Direction::Backward;
  Point End = Forward.Begin.back();
  Solver Flow(Mirrored ? Backward : Forward);
  std::vector<Range> Results(Facts.size());
  for (size_t Base = 0; Base < Facts.size(); Base += Solver::Width) {
    size_t Count = std::min(Solver::Width, Facts.size() - Base);
    std::vector<Solver::BitEvent> Batch;
    for (unsigned Bit = 0; Bit != Count; ++Bit)
      for (Event E : Facts[Base + Bit])
        Batch.push_back({{Mirrored ? End - 1 - E.At : E.At, E.Starts}, Bit});
    Flow.solve(std::move(Batch), MutableArrayRef(Results).slice(Base, Count));
  }
  if (Mirrored)
    for (Range &Result : Results) {
      Range Image = std::exchange(Result, {});
      for (Segment S : reverse(Image.segments()))
        Result.append({End - S.End, End - S.Begin});
    }
  return Results;
}
