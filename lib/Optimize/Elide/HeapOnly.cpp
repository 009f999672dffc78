#include "Optimize/Elide/HeapOnly.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

/// The mark tells our loads from those of an inlined operator delete, and the
/// location tells them from those of an inlined child.
static void foldHeapFlag(Function &Entry, uint64_t Offset) {
  Location Flag{Entry.getArg(0), int64_t(Offset)};
  for (LoadInst *Load : collect<LoadInst>(Entry))
    if (hasMark(*Load, Mark::HeapFlag) &&
        Load->getType()->isIntegerTy(CHAR_BIT) &&
        locationOf(Load->getPointerOperand(), Entry.getDataLayout()) == Flag)
      replaceAndErase(Load, ConstantInt::get(Load->getType(), 1));
}

void fermata::assumeUnplacedOnHeap(Module &M, const Summaries &Coroutines) {
  for (Function &Ramp : M) {
    const Summary *S =
        hasMark(Ramp, Mark::Unplaced) ? Coroutines.find(&Ramp) : nullptr;
    if (!S)
      continue;
    const SwitchEntries &Entries = S->Entries;
    // The only calls of Start are those that ask it to allocate.
    Argument *Given = Entries.Start->getArg(Entries.Start->arg_size() - 1);
    Given->replaceAllUsesWith(Constant::getNullValue(Given->getType()));
    foldHeapFlag(*Entries.Destroy, Entries.HeapFlagOffset);
    for (Function *Resume : Entries.Groups)
      foldHeapFlag(*Resume, Entries.HeapFlagOffset);
  }
}
