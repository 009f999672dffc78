#include "Optimize/Elide/DirectCalls.h"
#include "Optimize/Elide/FinishedChildren.h"
#include "Optimize/Ownership/Callees.h"
#include "Optimize/Ownership/Origin.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"

using namespace llvm;
using namespace fermata;

/// Which word of the header of the placed \p Frame a call has read, after LLVM
/// has moved that load into several predecessors, or forwarded a store to it.
static std::optional<HeaderWord>
matchMergedLoads(const CallBase &Call, Value *Frame,
                 const SwitchEntries &Entries) {
  Value *Loaded = loadedEntry(Call.getCalledOperand());
  if (!Loaded || Call.getCallingConv() != EntryCallingConv ||
      Call.getFunctionType() != entryType(Call.getContext()))
    return std::nullopt;
  const DataLayout &DL = Call.getDataLayout();
  auto Gives = [&](Value *Source, HeaderWord Word) {
    if (auto *Load = dyn_cast<LoadInst>(Source))
      return locationOf(Load->getPointerOperand(), DL) ==
             Location{Frame, int64_t(offsetOf(Word, DL))};
    if (Word == HeaderWord::Destroy)
      return Source == Entries.Destroy;
    return isa<ConstantPointerNull>(Source) || Source == Entries.Resume ||
           is_contained(Entries.Groups, Source);
  };
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(Loaded);
  for (size_t N = 0; N != Sources.size(); ++N)
    if (auto *Phi = dyn_cast<PHINode>(Sources[N]))
      insertAll(Sources, Phi->incoming_values());
  for (HeaderWord Word : {HeaderWord::Resume, HeaderWord::Destroy})
    if (all_of(Sources, [&](Value *Source) {
          return isa<PHINode>(Source) || Gives(Source, Word);
        }))
      return Word;
  return std::nullopt;
}

bool fermata::makeCallsDirect(Function &F, const Summaries &Coroutines,
                              FunctionAnalysisManager &FAM) {
  if (!isEnabled(Optimization::Direct, F))
    return false;
  // Another copy of the coroutine would have another layout. The dynamic linker
  // too may choose one.
  auto SummaryOf = [&](const CallBase &Call) {
    const Summary *Callee = Coroutines.find(Call);
    const Function *Ramp = Call.getCalledFunction();
    bool IsOurs = Callee && Callee->HasCallers && canPinDefinition(*Ramp) &&
                  (Ramp->isDSOLocal() || Ramp->isDiscardableIfUnused());
    return IsOurs ? Callee : nullptr;
  };

  bool Changed = false;
  for (CallBase *Call : collect<CallBase>(F)) {
    std::optional<HeaderWord> Word = matchHeaderCall(*Call);
    if (!Word &&
        (Call->arg_size() != 1 || !placedCoroutine(Call->getArgOperand(0))))
      continue;
    Origin From = findOrigin(Call->getArgOperand(0), F, SummaryOf, FAM);
    const Summary *Callee = Coroutines.find(From.Ramp);
    if (!Callee)
      continue;
    if (!Word)
      Word = matchMergedLoads(*Call, Call->getArgOperand(0), Callee->Entries);
    if (From.Creator) {
      setMark(*From.Creator, Mark::DrivenDirectly);
      pinDefinition(*From.Ramp);
      pinWitnesses(Callee->RestsOn);
    }
    if (Word)
      Call->setCalledFunction(Word == HeaderWord::Resume
                                  ? Callee->Entries.Resume
                                  : Callee->Entries.Destroy);
    Changed |= Word.has_value();
    if (!From.Creator && Call->getCalledOperand() == Callee->Entries.Destroy &&
        Callee->Entries.Finish)
      markPlacedDestroy(*Call, *From.Ramp);
  }
  if (Changed)
    remark(RemarkKind::Passed, "Direct", F, [&] {
      return quotedName(F) + " resumes or destroys a known coroutine directly";
    });
  return Changed;
}
