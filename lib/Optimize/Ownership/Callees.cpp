#include "Optimize/Ownership/Callees.h"
#include "Support/Marks.h"

using namespace llvm;
using namespace fermata;

/// Whether \p U lets anyone compare the function's address, or asks to keep its
/// symbol.
static bool needsSymbol(const Use &U) {
  const auto &F = *cast<Function>(U.get());
  const User *Holder = U.getUser();
  if (const auto *Call = dyn_cast<CallBase>(Holder))
    if (Call->isCallee(&U) || isa<CoroIdInst>(Call) ||
        hasMark(*Call, Mark::KeptEntries))
      return false;
  auto IsUsedList = [](const User *List) {
    return isa<GlobalVariable>(List) &&
           cast<GlobalVariable>(List)->hasAppendingLinkage();
  };
  return !F.hasGlobalUnnamedAddr() || isa<GlobalValue>(Holder) ||
         any_of(Holder->users(), IsUsedList);
}

bool fermata::canPinDefinition(const Function &F) {
  if (F.isDeclaration() || F.isInterposable())
    return false;
  if (F.isDefinitionExact() || F.hasLocalLinkage())
    return true;
  // A table of labels is shared among all copies, and fits only one.
  return F.isDiscardableIfUnused() &&
         none_of(F,
                 [](const BasicBlock &BB) { return BB.hasAddressTaken(); }) &&
         (!F.hasComdat() || F.getComdat()->getUsers().size() == 1) &&
         none_of(F.uses(), needsSymbol);
}

void fermata::pinDefinition(Function &F) {
  if (F.isDeclaration() || F.isDefinitionExact() || !F.isDiscardableIfUnused())
    return;
  F.setComdat(nullptr);
  F.setDLLStorageClass(GlobalValue::DefaultStorageClass);
  F.setLinkage(GlobalValue::InternalLinkage);
}

void fermata::pinWitnesses(const Witnesses &Functions) {
  for (Value *F : Functions)
    if (F)
      pinDefinition(*cast<Function>(F));
}

bool Callees::canPin(const Function &F) const {
  auto [Known, IsNew] = CanPin.try_emplace(&F);
  if (IsNew)
    Known->second = canPinDefinition(F);
  return Known->second;
}

Function *Callees::peek(const CallBase &Call) const {
  Function *Callee = isa<CoroAwaitSuspendInst>(Call)
                         ? dyn_cast<Function>(Call.getArgOperand(2))
                         : Call.getCalledFunction();
  // The IR of a naked function does not say what it does. That of an extern
  // template may name symbols that only its own library can link.
  bool IsReadable = Callee && !Callee->isPresplitCoroutine() &&
                    !Callee->isVarArg() &&
                    !Callee->hasFnAttribute(Attribute::Naked) &&
                    !Callee->hasAvailableExternallyLinkage() && canPin(*Callee);
  return IsReadable ? Callee : nullptr;
}

Function *Callees::bodyOf(const CallBase &Call) {
  Function *Callee = peek(Call);
  if (Callee)
    Read.insert(Callee);
  return Callee;
}

bool Callees::hasReliableSummary(const CallBase &Call) const {
  const Summary *Found = Coroutines.find(Call);
  return Found && Found->Obstacle != HeapReason::ExternTemplate &&
         canPin(*Call.getCalledFunction());
}

const Summary *Callees::summaryOf(const CallBase &Call) {
  const Summary *Found = Assumed;
  if (hasReliableSummary(Call)) {
    Found = Coroutines.find(Call);
    Read.insert(Call.getCalledFunction());
  } else if (!is_contained(AssumedCalls, &Call)) {
    return nullptr;
  }
  for (Value *F : Found->RestsOn)
    if (F)
      Read.insert(F);
  return Found;
}

void Callees::assume(ArrayRef<CallBase *> Calls, const Summary *Callee) {
  AssumedCalls.assign(Calls.begin(), Calls.end());
  Assumed = Callee;
}
