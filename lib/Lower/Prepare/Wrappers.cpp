// Finds equal wrappers with the comparator of LLVM's MergeFunctions pass.

#include "Lower/Prepare/Wrappers.h"
#include "Support/IR.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"
#include <set>

using namespace llvm;

/// The comparator takes different types in metadata for equal. Only a virtual
/// call, or a test of a type, can make that the sole difference.
static bool isComparable(Function &Wrapper) {
  return none_of(fermata::collect<CallBase>(Wrapper), [](CallBase *Call) {
    return Call->isIndirectCall() ||
           any_of(Call->args(), IsaPred<MetadataAsValue>);
  });
}

SmallVector<Function *> fermata::mergeEqualWrappers(Function &F) {
  GlobalNumberState Globals;
  auto Precedes = [&](Function *A, Function *B) {
    return FunctionComparator(A, B, &Globals).compare() < 0;
  };
  std::set<Function *, decltype(Precedes)> Kept(Precedes);
  SmallVector<Function *> Unused;
  for (CoroAwaitSuspendInst *Await : collect<CoroAwaitSuspendInst>(F)) {
    Function *Wrapper = Await->getWrapperFunction();
    if (!Wrapper->hasLocalLinkage() || !Wrapper->hasOneUse() ||
        !isComparable(*Wrapper))
      continue;
    if (auto [Equal, IsNew] = Kept.insert(Wrapper); !IsNew) {
      Wrapper->replaceAllUsesWith(*Equal);
      Unused.push_back(Wrapper);
    }
  }
  return Unused;
}
