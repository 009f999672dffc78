#include "Lower/Debug/FoldedPhis.h"
#include "Lower/Debug/Bindings.h"
#include "llvm/IR/ValueHandle.h"
#include <map>

using namespace llvm;
using namespace fermata;

namespace {
/// The values that describe a variable. A handle follows a value only if an
/// equal one replaces it, and the folded phi is simply erased.
struct Operands {
  SmallVector<WeakTrackingVH, 2> Phis, Others;
};
using Snapshot = std::map<DILocalVariable *, Operands>;
} // namespace

static Function *watchedFunction(StringRef Pass, const Any &Unit) {
  const auto *F = any_cast<const Function *>(&Unit);
  return F && (*F)->isPresplitCoroutine() && (*F)->getSubprogram() &&
                 Pass == "InstCombinePass"
             ? const_cast<Function *>(*F)
             : nullptr;
}

static Snapshot takeSnapshot(Function &F) {
  Snapshot Taken;
  for (const auto &[Variable, Records] : findOwnRecords(F))
    for (DbgVariableRecord *Record : Records)
      for (Value *V : Record->location_ops()) {
        Operands &Known = Taken[Variable];
        // Salvaging may lead from a cast or a sum to the phi behind it.
        auto *I = dyn_cast<Instruction>(V);
        if (I && !isa<CallBase>(I))
          copy_if(I->operand_values(), std::back_inserter(Known.Phis),
                  IsaPred<PHINode>);
        (isa<PHINode>(V) ? Known.Phis : Known.Others).emplace_back(V);
      }
  return Taken;
}

static void repair(Function &F, const Snapshot &Before) {
  for (const auto &[Variable, Records] : findOwnRecords(F)) {
    auto Known = Before.find(Variable);
    auto IsGone = [](Value *Phi) { return !Phi || isa<UndefValue>(Phi); };
    if (Known == Before.end() || none_of(Known->second.Phis, IsGone))
      continue;
    SmallPtrSet<Value *, 8> Trusted;
    for (Value *V :
         concat<const WeakTrackingVH>(Known->second.Phis, Known->second.Others))
      Trusted.insert(V);
    for (DbgVariableRecord *Record : Records)
      if (any_of(Record->location_ops(),
                 [&](Value *V) { return !Trusted.contains(V); }))
        Record->setKillLocation();
  }
}

void fermata::watchForFoldedPhis(PassInstrumentationCallbacks &Callbacks) {
  auto Before = std::make_shared<Snapshot>();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Before](StringRef Pass, const Any &Unit) {
        if (Function *F = watchedFunction(Pass, Unit))
          *Before = takeSnapshot(*F);
      });
  Callbacks.registerAfterPassCallback(
      [Before](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (Function *F = watchedFunction(Pass, Unit))
          repair(*F, std::exchange(*Before, {}));
      });
}
