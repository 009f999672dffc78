#include "Optimize/Fuse/HiddenResumes.h"
#include "Optimize/Elide/Budget.h"
#include "Optimize/Elide/GuardedCalls.h"
#include "Support/Calls.h"
#include "Support/Host.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// In instructions. An iterator's increment also looks for the end, and for an
/// exception.
static constexpr unsigned MaxIteratorSize = 100;

static bool callsIterator(CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Call.isNoInline() &&
         !Call.isMustTailCall() && !Callee->isPresplitCoroutine() &&
         Callee->size() <= MaxIteratorSize &&
         Callee->getInstructionCount() <= MaxIteratorSize &&
         any_of(collect<CallBase>(*Callee), [](CallBase *Inner) {
           return isGuardable(*Inner, HeaderWord::Resume);
         });
}

bool fermata::exposeResumes(Function &F, const FrameGroup &Frames,
                            const Summaries &Coroutines) {
  // A generator that runs another has probably named that one.
  auto IsLeaf = [&](AllocaInst *Frame) {
    Function *Ramp = placedCoroutine(Frame);
    return !Coroutines.find(Ramp)->Delegates &&
           isEnabled(Optimization::Fuse, *Ramp);
  };
  if (none_of(make_first_range(Frames), IsLeaf))
    return false;
  SmallVector<CallBase *> Calls = collect<CallBase>(F);
  erase_if(Calls, [](CallBase *Call) {
    // An entry is inlined by fusion's own rules, or not at all.
    if (Call->arg_size() == 1 && placedCoroutine(Call->getArgOperand(0)) &&
        Call->getCallingConv() == EntryCallingConv)
      return true;
    return !isGuardable(*Call, HeaderWord::Resume) && !callsIterator(*Call);
  });
  if (Calls.empty())
    return false;

  DenseMap<Value *, Location> Likely = guessAddresses(F, Frames);
  auto LeadsToLeaf = [&](Value *Argument) {
    Location At = Likely.lookup(Argument);
    return At.Base && IsLeaf(cast<AllocaInst>(At.Base));
  };
  // An iterator in memory holds what has been stored into it.
  SmallPtrSet<Value *, 8> Holders;
  for (StoreInst *Store : collect<StoreInst>(F))
    if (LeadsToLeaf(Store->getValueOperand()))
      Holders.insert(Store->getPointerOperand()->stripInBoundsOffsets());

  SmallVector<GuessedCall> Guesses;
  SmallVector<CallBase *> Iterators;
  for (CallBase *Call : Calls) {
    if (Call->isIndirectCall()) {
      Value *Handle = Call->getArgOperand(0);
      if (Location At = Likely.lookup(Handle);
          LeadsToLeaf(Handle) && At.Offset == 0)
        Guesses.push_back({Call, cast<AllocaInst>(At.Base)});
    } else if (any_of(Call->args(), [&](Value *Argument) {
                 return LeadsToLeaf(Argument) ||
                        Holders.contains(Argument->stripInBoundsOffsets());
               })) {
      Iterators.push_back(Call);
    }
  }
  bool Changed = guardCalls(F, Guesses, Coroutines);
  for (CallBase *Call : Iterators)
    Changed |= canAffordToInline(*Call) && inlineCall(*Call);
  return Changed;
}
