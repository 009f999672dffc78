#include "Lower/Emit/SharedBytes.h"
#include "Support/Barrier.h"

using namespace llvm;
using namespace fermata;

static void stripOwnAccesses(const Coroutine &C, const FramePlan &Plan) {
  SmallPtrSet<const Value *, 16> Shared;
  for (auto [F, IsShared] : zip(Plan.Fields, Plan.findShared()))
    if (IsShared && F.Is == Field::Object)
      Shared.insert(F.Holds);
  if (Shared.empty())
    return;
  SetVector<Value *> Derived;
  for (Instruction &I : C.F.getEntryBlock())
    if (Shared.contains(&I))
      Derived.insert(&I);
  for (size_t N = 0; N != Derived.size(); ++N)
    for (User *U : Derived[N]->users()) {
      auto *I = cast<Instruction>(U);
      if (I->mayReadOrWriteMemory())
        dropAliasMetadata(*I);
      else
        Derived.insert(I);
    }
}

void fermata::protectSharedBytes(const Coroutine &C, const Liveness &Live,
                                 const FramePlan &Plan) {
  stripOwnAccesses(C, Plan);

  // Two accesses are taken to be apart only if both have metadata.
  auto ObjectOf = [&](const Field &F) -> const Liveness::Object & {
    return Live.Objects.find(cast<AllocaInst>(F.Holds))->second;
  };
  std::vector<bool> NeedsBarrier = Plan.findShared([&](const Field &F) {
    return F.Is == Field::Object && ObjectOf(F).HasForeignAccesses;
  });
  for (auto [F, IsNeeded] : zip(Plan.Fields, NeedsBarrier))
    if (IsNeeded)
      for (Instruction *Use : ObjectOf(F).FirstUses) {
        IRBuilder<> B(Use);
        createBarrier(B, F.Holds);
      }
}
