#include "Link.h"
#include "Report/Explain.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"
#include <set>

using namespace llvm;
using namespace fermata;

namespace {
class Linker {
public:
  Linker(MutableArrayRef<Record> Units, ArrayRef<FunctionRecord> Unrecorded);

  void link(Record &Unit);

private:
  void learnFrom(const CallRecord &Call);
  std::optional<CallRecord> describeCallOf(StringRef Symbol) const;
  std::string adviseOn(const CoroutineRecord &Callee) const;

  StringMap<CoroutineRecord *> Exported;
  /// Of all coroutines, by symbol.
  StringMap<StringRef> PromiseTypes;
  StringSet<> Unlowered;
  /// The promise types of which some call is elided, and those whose own code
  /// has lost a handle.
  StringSet<> Elidable, Losing;
  /// The callees, files and lines that a linker has recorded anew.
  std::set<std::tuple<std::string, std::string, uint64_t>> Redone;
};
} // namespace

Linker::Linker(MutableArrayRef<Record> Units,
               ArrayRef<FunctionRecord> Unrecorded) {
  for (const FunctionRecord &F : Unrecorded)
    Unlowered.insert(F.Symbol);
  for (Record &Unit : Units)
    for (CoroutineRecord &C : Unit.Coroutines) {
      // Only the switch ABI has a header, and calls that are listed.
      bool HasHeader = !C.Fields.empty() && C.Fields.front().Kind == "header";
      if (C.Unit.empty() && HasHeader)
        Exported.try_emplace(C.Symbol, &C);
      PromiseTypes[C.Symbol] = C.PromiseType;
    }
  for (const Record &Unit : Units)
    for (const FunctionRecord *Caller : Unit.callers())
      for (const CallRecord &Call : Caller->Calls) {
        learnFrom(Call);
        if (Unit.IsFromLink)
          Redone.emplace(Call.Symbol, Call.File, Call.Line);
      }
}

void Linker::learnFrom(const CallRecord &Call) {
  if (Call.isElided())
    Elidable.insert(PromiseTypes.lookup(Call.Symbol));
  else if (Call.IsLostByType)
    Losing.insert(PromiseTypes.lookup(Call.Symbol));
}

/// To move the callee is in vain if its type is one that no caller can own.
std::string Linker::adviseOn(const CoroutineRecord &Callee) const {
  bool IsHopeless =
      !Callee.Obstacle.empty() || (Losing.contains(Callee.PromiseType) &&
                                   !Elidable.contains(Callee.PromiseType));
  if (!IsHopeless)
    return "define it in the caller's file, or inline in a header";
  return adviseWithoutElision(Callee.Cache, !Callee.Waits);
}

std::optional<CallRecord> Linker::describeCallOf(StringRef Symbol) const {
  const CoroutineRecord *Callee = Exported.lookup(Symbol);
  if (!Callee && !Unlowered.contains(Symbol))
    return std::nullopt;
  CallRecord Call{demangle(Symbol), Symbol.str(), "", 0, "heap"};
  Call.IsBetweenFiles = true;
  if (!Callee) {
    Call.Reason = "it is defined in another file, which has no record";
    Call.Advice = "compile that with the plugin and -mllvm -fermata-report";
  } else if (Callee->IsOnStack) {
    Call.Storage = "stack";
  } else {
    Call.Reason = "it is defined in another file";
    if (!Callee->Obstacle.empty())
      Call.Reason += ", and " + Callee->Obstacle;
    Call.Advice = adviseOn(*Callee);
    Call.IsCached = Callee->Cache == CacheUse::Used;
  }
  return Call;
}

void Linker::link(Record &Unit) {
  References Outside = std::exchange(Unit.Outside, {});
  const std::vector<std::string> &Strings = Outside.Strings;
  for (uint64_t Symbol : Outside.Addresses)
    if (CoroutineRecord *C = Exported.lookup(Strings[Symbol]))
      C->IsAddressTaken = true;
  size_t Before = Unit.Functions.size();
  for (const References::Call &Row : Outside.Calls) {
    std::optional<CallRecord> Call = describeCallOf(Strings[Row.Callee]);
    if (!Call || Redone.contains({Call->Symbol, Strings[Row.File], Row.Line}))
      continue;
    Call->File = Strings[Row.File];
    Call->Line = Row.Line;
    Call->Count = Call->isElided() ? std::nullopt : Row.Count;
    const std::string &Caller = Strings[Row.Caller];
    Unit.Functions.push_back({demangle(Caller),
                              Caller,
                              Strings[Row.CallerFile],
                              Row.CallerLine,
                              Row.IsCallerLocal ? Unit.Unit : "",
                              {std::move(*Call)}});
  }
  if (Unit.Functions.size() != Before)
    Unit.gatherCalls();
}

void fermata::linkCalls(MutableArrayRef<Record> Units,
                        ArrayRef<FunctionRecord> Unrecorded) {
  Linker Program(Units, Unrecorded);
  for (Record &Unit : Units)
    Program.link(Unit);
}
