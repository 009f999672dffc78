#include "Optimize/Resume/StateGroups.h"
#include "Model/CodeSize.h"
#include "Support/Calls.h"
#include "Support/Options.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using namespace fermata;

/// The instructions that a state may repeat to have a function of its own.
static constexpr unsigned MaxRepeated = 15;
/// Each function costs compile time, so past this many, neighbours share.
static constexpr unsigned MaxGroups = 128;
/// Later passes are slow on a function with many more states than this.
static constexpr unsigned MaxJoinedStates = 64;

/// Whether more than MaxRepeated instructions can be reached from \p From.
static bool reachesMuch(BasicBlock *From, unsigned &Size,
                        SmallPtrSetImpl<BasicBlock *> &Seen) {
  SmallVector<BasicBlock *> Pending{From};
  while (!Pending.empty() && Size <= MaxRepeated)
    if (BasicBlock *BB = Pending.pop_back_val(); Seen.insert(BB).second) {
      Size += blockSize(BB);
      append_range(Pending, successorsInEntry(BB));
    }
  return Size > MaxRepeated;
}

/// Joins the states that have much code in common.
static void joinOverlapping(ArrayRef<BasicBlock *> States,
                            IntEqClasses &Classes) {
  DenseMap<BasicBlock *, unsigned> FirstReacher;
  for (unsigned N = 0; N != States.size(); ++N) {
    SmallVector<BasicBlock *> Common;
    closure(States[N], [&](BasicBlock *BB) {
      if (FirstReacher.try_emplace(BB, N).second)
        return successorsInEntry(BB);
      Common.push_back(BB);
      return SmallVector<BasicBlock *, 4>();
    });
    unsigned Size = 0;
    SmallPtrSet<BasicBlock *, 16> Seen;
    if (any_of(Common,
               [&](BasicBlock *BB) { return reachesMuch(BB, Size, Seen); }))
      for (BasicBlock *BB : Common)
        Classes.join(N, FirstReacher[BB]);
  }
}

/// Whether the code from \p From calls something before it first branches.
static bool startsWithCall(BasicBlock *From) {
  BlockSet Straight = closure(From, [](BasicBlock *BB) {
    SmallVector<BasicBlock *, 4> Next = successorsInEntry(BB);
    if (Next.size() > 1)
      Next.clear();
    return Next;
  });
  return any_of(Straight, [](BasicBlock *BB) {
    return any_of(*BB, [&](Instruction &I) {
      return isRealCall(I) && &I != transferOf(BB);
    });
  });
}

/// Beside a call and its prologue, a dispatch costs little. Such states would
/// gain less from functions of their own than those cost in size and build
/// time.
static void joinCalling(ArrayRef<BasicBlock *> States, IntEqClasses &Classes) {
  unsigned First = 0, Count = 0;
  for (unsigned N = 0; N != States.size(); ++N) {
    if (!startsWithCall(States[N]))
      continue;
    if (Count++ % MaxJoinedStates == 0)
      First = N;
    Classes.join(N, First);
  }
}

SmallVector<SmallVector<unsigned>> fermata::groupStates(const Coroutine &C) {
  SmallVector<unsigned> Numbers;
  SmallVector<BasicBlock *> States;
  for (auto [N, S] : enumerate(C.Suspends))
    if (S.Resume) {
      Numbers.push_back(N);
      States.push_back(S.Resume);
    }
  if (States.size() < 2 || C.F.hasOptSize() ||
      !isEnabled(Optimization::Entries, C.F))
    return {};

  IntEqClasses Classes(States.size());
  joinOverlapping(States, Classes);
  joinCalling(States, Classes);

  Classes.compress();
  unsigned PerGroup = divideCeil(Classes.getNumClasses(), MaxGroups);
  SmallVector<SmallVector<unsigned>> Groups(
      divideCeil(Classes.getNumClasses(), PerGroup));
  for (auto [N, State] : enumerate(Numbers))
    Groups[Classes[N] / PerGroup].push_back(State);
  return Groups;
}
