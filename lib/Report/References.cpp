#include "Report/References.h"
#include "Report/Sites.h"
#include "Support/Host.h"
#include "Support/IR.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace fermata;

/// Leaves out what the language or its ABI say is none.
static bool mayBeCoroutine(const Function &F, const TargetLibraryInfo &TLI) {
  LibFunc Known;
  if (F.isIntrinsic() || F.doesNotReturn() || F.getName().starts_with("__") ||
      TLI.getLibFunc(F, Known))
    return false;
  ItaniumPartialDemangler Demangler;
  std::string Symbol = F.getName().str();
  return Demangler.partialDemangle(Symbol.c_str()) || !Demangler.isCtorOrDtor();
}

References fermata::findReferences(Module &M) {
  References Found;
  StringMap<uint64_t> Indices;
  auto Index = [&](StringRef Text) {
    auto [Entry, IsNew] = Indices.try_emplace(Text, Indices.size());
    if (IsNew)
      Found.Strings.push_back(Text.str());
    return Entry->second;
  };

  TargetLibraryInfoImpl Library(tripleOf(M));
  SmallPtrSet<const Function *, 32> Candidates;
  for (const Function &F : M)
    if (F.isDeclaration() && mayBeCoroutine(F, TargetLibraryInfo(Library))) {
      Candidates.insert(&F);
      if (F.hasAddressTaken())
        Found.Addresses.push_back(Index(F.getName()));
    }

  DenseSet<std::tuple<MDString *, uint64_t, uint64_t>> Seen;
  for (Function &F : M) {
    if (F.isDeclarationForLinker())
      continue;
    Sites All(F);
    for (CallBase *Call : collect<CallBase>(F)) {
      if (!Candidates.contains(Call->getCalledFunction()))
        continue;
      Site S = All.describe(*Call);
      uint64_t Caller = Index(S.Caller.Symbol);
      uint64_t Callee = Index(Call->getCalledFunction()->getName());
      if (Seen.insert({S.Identity, Caller, Callee}).second)
        Found.Calls.push_back({Caller, Index(S.Caller.File), S.Caller.Line,
                               !S.Caller.Unit.empty(), Callee, Index(S.File),
                               S.Line, S.Count});
    }
  }
  return Found;
}
