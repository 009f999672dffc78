#include "Lower/Check/Paths.h"
#include "Support/Host.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

namespace {
/// A block, and the phase in which it runs.
using Place = std::pair<BasicBlock *, Paths::Phase>;

class PathFinder {
public:
  explicit PathFinder(const Coroutine &C) : C(C) {
    for (const Suspend &S : C.Suspends) {
      Suspends[S.Call->getParent()] = &S;
      insertAll(Reentries, S.reentries());
      Exits.insert(S.Exit);
      if (!AfterUnwinding && S.IsFinal && !hasMark(*S.Call, Mark::Failed))
        AfterUnwinding = S.Destroy;
    }
  }

  Paths run() && {
    findNodes();
    findReads();
    return std::move(Found);
  }

private:
  SmallVector<Place> next(Place From) const;
  void findNodes();
  void findReads();

  const Coroutine &C;
  DenseMap<const BasicBlock *, const Suspend *> Suspends;
  DenseSet<const BasicBlock *> Reentries, Exits;
  /// Where a coroutine is destroyed that an exception has left.
  BasicBlock *AfterUnwinding = nullptr;
  Paths Found;
};
} // namespace

SmallVector<Place> PathFinder::next(Place From) const {
  auto [BB, When] = From;
  SmallVector<Place> Places;
  auto Add = [&](auto &&Blocks, Paths::Phase Then) {
    for (BasicBlock *To : Blocks)
      Places.emplace_back(To, Then);
  };
  if (const Suspend *S = Suspends.lookup(BB)) {
    Add(S->reentries(), Paths::Resumed);
    if (S->Exit && When != Paths::Skipped)
      Places.emplace_back(S->Exit, When);
  } else if (When == Paths::Ramp) {
    Add(successors(BB), When);
    erase_if(Places, [&](Place To) { return !C.Ramp.contains(To.first); });
  } else {
    Add(resumedSuccessors(BB), transferOf(BB) ? Paths::Skipped : When);
    if (AfterUnwinding && endOf(BB) && endOf(BB)->isUnwind())
      Places.emplace_back(AfterUnwinding, Paths::Resumed);
  }
  return Places;
}

void PathFinder::findNodes() {
  SmallVector<Place> PostOrder;
  SmallVector<std::pair<Place, SmallVector<Place>>, 0> Stack;
  DenseMap<Place, unsigned> Number;
  auto Enter = [&](Place At) {
    if (Number.try_emplace(At).second)
      Stack.emplace_back(At, next(At));
  };
  for (Enter({&C.F.getEntryBlock(), Paths::Ramp}); !Stack.empty();) {
    if (Stack.back().second.empty())
      PostOrder.push_back(Stack.pop_back_val().first);
    else
      Enter(Stack.back().second.pop_back_val());
  }

  for (Place At : reverse(PostOrder)) {
    Number[At] = Found.Nodes.size();
    Found.Nodes.push_back({At.first, At.second, Reentries.contains(At.first),
                           Exits.contains(At.first)});
  }
  for (Paths::Node &N : Found.Nodes)
    for (Place To : next({N.Block, N.When}))
      N.Next.push_back(Number[To]);
}

/// Whether the lowering removes the operand \p U from resumed code.
static bool isDropped(const Use &U) {
  auto *User = cast<Instruction>(U.getUser());
  if (isa<BranchInst>(User))
    return resumedSuccessors(User->getParent()).size() < 2;
  return isa<CoroSaveInst, CoroFreeInst>(User) ||
         (isa<AnyCoroEndInst>(User) && U.getOperandNo() == 0);
}

void PathFinder::findReads() {
  DenseSet<const BasicBlock *> Blocks;
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> Edges;
  SmallVector<Instruction *> Pending;
  auto Need = [&](Instruction &I) {
    if (Found.Needed.insert(&I).second)
      Pending.push_back(&I);
  };
  for (const Paths::Node &N : Found.Nodes) {
    if (N.When != Paths::Resumed)
      continue;
    Blocks.insert(N.Block);
    for (unsigned To : N.Next)
      Edges.insert({N.Block, Found.Nodes[To].Block});
    for (Instruction &I : *N.Block)
      if (I.mayHaveSideEffects() || I.isTerminator() || I.isEHPad())
        Need(I);
  }

  while (!Pending.empty()) {
    Instruction *User = Pending.pop_back_val();
    for (Use &U : User->operands()) {
      Instruction *At = pointOfUse(U);
      if (!isa<Instruction, Argument>(U) || isDropped(U) ||
          (At != User && !Edges.contains({At->getParent(), User->getParent()})))
        continue;
      Found.Reads[At].push_back(U);
      if (auto *Def = dyn_cast<Instruction>(U);
          Def && Blocks.contains(Def->getParent()))
        Need(*Def);
    }
  }
}

Paths fermata::findPaths(const Coroutine &C) { return PathFinder(C).run(); }
