// `fermata diff`: prints what changed between two builds. Functions and fields
// are matched by name, since lines and offsets move with every edit.

#include "Format.h"
#include "Views.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace fermata;

namespace {
/// One function in two builds. Either side may be null.
template <typename T> struct Versions {
  const T *Old = nullptr, *New = nullptr;

  const T &latest() const { return New ? *New : *Old; }
};

/// The calls from one function to one coroutine.
struct Tally {
  StringRef Callee;
  int Elided = 0, Allocating = 0, Cached = 0;
  const CallRecord *Allocates = nullptr;
};
} // namespace

/// Pairs the old and new versions of functions by symbol. Local functions that
/// share a symbol are paired by translation unit first. A unit's name changes
/// when the source tree moves, so any that are left are paired in order.
template <typename T, typename List>
static SmallVector<Versions<T>> pairUp(const List &Old, const List &New) {
  std::multimap<StringRef, const T *> Unpaired;
  for (const T *F : Old)
    Unpaired.emplace(F->Symbol, F);
  SmallVector<Versions<T>> Pairs;
  for (const T *F : New)
    Pairs.push_back({nullptr, F});
  for (bool NeedsSameUnit : {true, false})
    for (Versions<T> &Pair : Pairs) {
      auto [First, Last] = Unpaired.equal_range(Pair.New->Symbol);
      auto Match = std::find_if(First, Last, [&](const auto &Entry) {
        return !NeedsSameUnit || Entry.second->Unit == Pair.New->Unit;
      });
      if (!Pair.Old && Match != Last)
        Pair.Old = Unpaired.extract(Match).mapped();
    }
  for (const T *F : make_second_range(Unpaired))
    Pairs.push_back({F, nullptr});
  return Pairs;
}

static int64_t growth(const Versions<CoroutineRecord> &C) {
  return int64_t(C.New ? C.New->FrameSize : 0) -
         int64_t(C.Old ? C.Old->FrameSize : 0);
}

static std::string withSign(int64_t Change) {
  return (Change > 0 ? "+" : "") + std::to_string(Change);
}

static void printFieldChanges(raw_ostream &OS, const CoroutineRecord &Old,
                              const CoroutineRecord &New) {
  // Fields with the same name are seldom live together, so compare only the
  // largest of them.
  std::map<std::pair<StringRef, std::string>, std::array<uint64_t, 2>> Sizes;
  for (auto [Side, C] : enumerate(std::array{&Old, &New}))
    for (const FieldRecord &F : C->Fields) {
      uint64_t &Largest = Sizes[{F.Name, shown(F)}][Side];
      Largest = std::max(Largest, F.Size);
    }
  for (const auto &[Name, Size] : Sizes)
    if (Size[0] != Size[1])
      OS.indent(16) << formatv("{0}: {1} -> {2}\n", Name.second, Size[0],
                               Size[1]);
}

static unsigned printFrameChanges(raw_ostream &OS, const Record &Old,
                                  const Record &New) {
  auto Pairs = pairUp<CoroutineRecord>(make_pointer_range(Old.Coroutines),
                                       make_pointer_range(New.Coroutines));
  erase_if(Pairs, [](const auto &C) { return C.Old && C.New && !growth(C); });
  stable_sort(Pairs, [](const auto &A, const auto &B) {
    return growth(A) > growth(B);
  });
  for (const Versions<CoroutineRecord> &C : Pairs) {
    std::string Name = shown(C.latest().Name);
    if (!C.Old || !C.New) {
      OS << formatv("{0,-14}{1}: {2}\n", C.New ? "added" : "removed", Name,
                    counted(C.latest().FrameSize, "byte"));
      continue;
    }
    OS << formatv("{0,-14}{1}: {2} -> {3} bytes ({4})\n",
                  growth(C) > 0 ? "grew" : "shrank", Name, C.Old->FrameSize,
                  C.New->FrameSize, withSign(growth(C)));
    printFieldChanges(OS, *C.Old, *C.New);
  }
  return Pairs.size();
}

/// How many more calls of each kind the new version of \p Caller makes.
static std::map<StringRef, Tally>
tallyChanges(const Versions<FunctionRecord> &Caller) {
  std::map<StringRef, Tally> Changes;
  for (auto [F, Step] : {std::pair{Caller.Old, -1}, {Caller.New, 1}})
    for (const CallRecord &Call :
         F ? ArrayRef(F->Calls) : ArrayRef<CallRecord>()) {
      Tally &Change = Changes[Call.Symbol];
      Change.Callee = Call.Callee;
      (Call.isElided() ? Change.Elided : Change.Allocating) += Step;
      Change.Cached += Call.IsCached ? Step : 0;
      if (!Call.isElided())
        Change.Allocates = &Call;
    }
  return Changes;
}

/// The word for \p Change and the number of calls, which is zero for none.
static std::pair<StringRef, int> classify(const Tally &Change) {
  if (Change.Allocating > 0)
    return {Change.Elided < 0 ? "lost elision" : "new call", Change.Allocating};
  if (Change.Allocating < 0)
    return {Change.Elided > 0 ? "now elided" : "call gone", -Change.Allocating};
  return {Change.Cached > 0 ? "now cached" : "lost cache",
          std::abs(Change.Cached)};
}

static unsigned printCallChanges(raw_ostream &OS, const Record &Old,
                                 const Record &New) {
  unsigned Count = 0;
  for (const Versions<FunctionRecord> &Caller :
       pairUp<FunctionRecord>(Old.callers(), New.callers()))
    for (const auto &[Symbol, Change] : tallyChanges(Caller)) {
      auto [What, Calls] = classify(Change);
      // Such a call may have been there all along.
      if (!Calls || (Change.Allocates->IsBetweenFiles && !Change.Elided &&
                     !(Old.SeesOtherFiles && New.SeesOtherFiles)))
        continue;
      ++Count;
      OS << formatv("{0,-14}{1} in {2}", What, shown(Change.Callee),
                    shown(Caller.latest().Name));
      if (Calls > 1)
        OS << " (" << Calls << " calls)";
      OS << '\n';
      if (Change.Allocating > 0)
        OS.indent(16) << (Change.Allocates->IsCached ? "cached: "
                                                     : "allocates: ")
                      << printable(Change.Allocates->Reason) << '\n';
    }
  return Count;
}

void fermata::printDiff(raw_ostream &OS, const Record &Old, const Record &New) {
  // Calls come first: a lost elision also makes each frame above it shrink.
  unsigned Changes = printCallChanges(OS, Old, New);
  Changes += printFrameChanges(OS, Old, New);
  if (!Changes)
    OS << "No change in frame sizes or in calls that allocate.\n";
  if (Old.SeesOtherFiles != New.SeesOtherFiles)
    warn("an older release made one side, so calls between files are not "
         "compared");
}
