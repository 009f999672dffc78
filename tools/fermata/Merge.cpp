#include "Merge.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace fermata;

/// For each callee that \p F has, how many of the calls are not elided.
static StringMap<unsigned> countHeapCalls(const FunctionRecord &F) {
  StringMap<unsigned> Counts;
  for (const CallRecord &Call : F.Calls)
    Counts[Call.Symbol] += !Call.isElided();
  return Counts;
}

/// Merges the calls of two copies of a function. For each callee, takes the
/// calls of \p Copy if \p Kept has none, or if more of them allocate in \p
/// Copy.
static void mergeCopy(FunctionRecord &Kept, const FunctionRecord &Copy) {
  if (Kept.Calls == Copy.Calls)
    return;
  StringMap<unsigned> InKept = countHeapCalls(Kept),
                      InCopy = countHeapCalls(Copy);
  auto PrefersCopy = [&](const CallRecord &Call) {
    return !InKept.contains(Call.Symbol) ||
           InCopy.lookup(Call.Symbol) > InKept.lookup(Call.Symbol);
  };
  erase_if(Kept.Calls, PrefersCopy);
  copy_if(Copy.Calls, std::back_inserter(Kept.Calls), PrefersCopy);
}

/// The program may run any copy of a coroutine, so keep the largest frame.
static void mergeCopy(CoroutineRecord &Kept, CoroutineRecord Copy) {
  if (Copy.FrameSize > Kept.FrameSize)
    std::swap(Kept, Copy);
  mergeCopy(static_cast<FunctionRecord &>(Kept), Copy);
  Kept.IsAddressTaken |= Copy.IsAddressTaken;
  append_range(Kept.OtherSizes, Copy.OtherSizes);
  if (Copy.FrameSize != Kept.FrameSize)
    Kept.OtherSizes.push_back(Copy.FrameSize);
  sort(Kept.OtherSizes, std::greater<>());
  Kept.OtherSizes.erase(unique(Kept.OtherSizes), Kept.OtherSizes.end());
}

template <typename T> static void mergeList(std::vector<T> &List) {
  BumpPtrAllocator Keys;
  UniqueStringSaver Saver(Keys);
  std::vector<T> Merged;
  Merged.reserve(List.size());
  DenseMap<std::pair<StringRef, StringRef>, SmallVector<size_t, 1>> Places;
  for (T &F : List) {
    // Two translation units can have the same name, so local functions with the
    // same symbol and unit are merged only if their records are equal.
    auto &Namesakes = Places[{Saver.save(F.Symbol), Saver.save(F.Unit)}];
    auto *Same = find_if(
        Namesakes, [&](size_t N) { return F.Unit.empty() || Merged[N] == F; });
    if (Same != Namesakes.end()) {
      mergeCopy(Merged[*Same], std::move(F));
    } else {
      Namesakes.push_back(Merged.size());
      Merged.push_back(std::move(F));
    }
  }
  stable_sort(Merged, [](const T &A, const T &B) {
    return std::tie(A.Name, A.Unit) < std::tie(B.Name, B.Unit);
  });
  List = std::move(Merged);
}

void fermata::mergeCopies(Record &R) {
  mergeList(R.Coroutines);
  mergeList(R.Functions);
  mergeList(R.Unrecorded);
}
