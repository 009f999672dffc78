// Prints the report as text: the overview, and the details of one frame.

#include "Format.h"
#include "Support/Host.h"
#include "Usage.h"
#include "Views.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

/// Template names can be very long. A cell longer than this overflows its
/// column instead of widening the column for every row.
static constexpr size_t MaxColumnWidth = 60;

template <typename List, typename Fn>
static size_t columnWidth(StringRef Heading, const List &Rows, Fn Cell) {
  size_t Width = Heading.size();
  for (const auto &Row : Rows)
    if (size_t Size = Cell(Row).size(); Size <= MaxColumnWidth)
      Width = std::max(Width, Size);
  return Width;
}

/// The overview shows this many of the calls that a profile has seen allocate.
static constexpr size_t MaxHottest = 10;

static void printWhy(raw_ostream &OS, const CallRecord &Call) {
  if (!Call.Reason.empty())
    OS.indent(12) << "why: " << printable(Call.Reason) << '\n';
  if (!Call.LostFile.empty())
    OS.indent(12) << "at:  " << sourceLine(Call.LostFile, Call.LostLine)
                  << '\n';
  if (!Call.Advice.empty())
    OS.indent(12) << "try: " << printable(Call.Advice) << '\n';
}

static void printCalls(raw_ostream &OS, const FunctionRecord &Caller) {
  for (const CallRecord &Call : Caller.Calls) {
    StringRef Outcome = Call.isElided() ? "elided"
                        : Call.IsCached ? "cached"
                                        : StringRef(Call.Storage);
    OS << "  " << left_justify(printable(Outcome), 10) << shown(Call.Callee);
    if (Call.Line)
      OS << " at " << sourceLine(Call.File, Call.Line);
    if (Call.isElided())
      OS << (Call.Storage == "frame" ? ", into the frame" : ", onto the stack");
    if (Call.Count)
      OS << ", ran " << counted(*Call.Count, "time");
    OS << '\n';
    printWhy(OS, Call);
  }
}

namespace {
struct Allocation {
  const FunctionRecord *Caller;
  const CallRecord *Call;
};

struct Totals {
  uint64_t Calls = 0, Elided = 0, Cached = 0;
  /// The other calls, the most frequent first.
  std::vector<Allocation> Allocations;
};
} // namespace

static Totals sumUp(const Record &R, const Scope &Only) {
  Totals Sum;
  for (const FunctionRecord *Caller : R.callers())
    for (const CallRecord &Call : Caller->Calls) {
      if (!Only.contains(Call))
        continue;
      ++Sum.Calls;
      if (Call.isElided())
        ++Sum.Elided;
      else if (Call.IsCached)
        ++Sum.Cached;
      else
        Sum.Allocations.push_back({Caller, &Call});
    }
  stable_sort(Sum.Allocations, [](const Allocation &A, const Allocation &B) {
    return A.Call->Count > B.Call->Count;
  });
  return Sum;
}

static void printAllocation(raw_ostream &OS, const Allocation &A) {
  const CallRecord &Call = *A.Call;
  OS << formatv("{0,10}  {1} in {2} at {3}\n",
                Call.Count ? utostr(*Call.Count) : "-", shown(Call.Callee),
                shown(A.Caller->Name), sourceLine(Call.File, Call.Line));
}

static void printTotals(raw_ostream &OS, const Totals &Sum) {
  OS << Sum.Elided << " of " << counted(Sum.Calls, "call") << " elided";
  if (Sum.Cached)
    OS << ", and " << Sum.Cached << " cached";
  OS << '.';
}

/// What the list of calls leaves out.
static void printUnseenCalls(raw_ostream &OS, const Record &R,
                             const Scope &Only) {
  bool IsFirst = true;
  for (const CoroutineRecord &C : R.Coroutines) {
    if (!C.IsAddressTaken || C.IsOnStack || !Only.contains(C))
      continue;
    if (std::exchange(IsFirst, false))
      OS << "\nCalls through a pointer are never elided, and not counted. "
            "These may have some:\n";
    OS << "  "
       << left_justify(C.Cache == CacheUse::Used ? "cached" : "heap", 10)
       << shown(C.Name) << " at " << sourceLine(C.File, C.Line) << '\n';
  }
  if (!R.SeesOtherFiles)
    OS << "\nAn older release made some of these records, so calls between "
          "files may be missing.\n";
}

void fermata::printAllocations(raw_ostream &OS, const Record &R,
                               const Scope &Only) {
  Totals Sum = sumUp(R, Only);
  OS << (Sum.Allocations.empty() ? "No direct call allocates.\n"
                                 : "      Runs  Call\n");
  for (const Allocation &A : Sum.Allocations) {
    printAllocation(OS, A);
    printWhy(OS, *A.Call);
  }
  printUnseenCalls(OS, R, Only);
  OS << '\n';
  printTotals(OS, Sum);
  if (!Sum.Allocations.empty() && !Sum.Allocations.front().Call->Count)
    OS << " Compile with -fprofile-use to rank the others.";
  OS << '\n';
}

void fermata::printOverview(raw_ostream &OS, const Record &R) {
  auto Name = [](const CoroutineRecord &C) { return shown(C.Name); };
  size_t Width = columnWidth("Coroutine", R.Coroutines, Name);
  if (!R.Coroutines.empty())
    OS << "   Bytes  " << left_justify("Coroutine", Width) << "  Source\n";
  for (const CoroutineRecord &C : R.Coroutines)
    OS << formatv("{0,8}  {1}  {2}\n", C.FrameSize,
                  left_justify(Name(C), Width), sourceLine(C.File, C.Line));

  for (const FunctionRecord *Caller : R.callers())
    if (!Caller->Calls.empty()) {
      OS << "\nCalls in " << shown(Caller->Name) << '\n';
      printCalls(OS, *Caller);
    }
  printUnseenCalls(OS, R, {});

  Totals Sum = sumUp(R, {});
  ArrayRef<Allocation> Hottest =
      ArrayRef(Sum.Allocations)
          .take_front(MaxHottest)
          .take_while([](const Allocation &A) { return A.Call->Count > 0U; });
  if (!Hottest.empty())
    OS << "\n      Runs  Call that allocates\n";
  for (const Allocation &A : Hottest)
    printAllocation(OS, A);

  if (!R.Coroutines.empty())
    OS << '\n';
  OS << counted(R.Coroutines.size(), "coroutine") << "; ";
  printTotals(OS, Sum);
  OS << (R.Coroutines.empty() ? "\n" : " See a frame with --show NAME.\n");
}

/// As in "0, 2-4".
static std::string listSuspends(const Range &Live, size_t Suspends) {
  if (Live.empty())
    return "none";
  if (Live.length() == Suspends)
    return "all";
  return join(map_range(Live.segments(),
                        [](Segment S) {
                          return S.End - S.Begin == 1 ? utostr(S.Begin)
                                                      : utostr(S.Begin) + "-" +
                                                            utostr(S.End - 1);
                        }),
              ", ");
}

static void printFields(raw_ostream &OS, const CoroutineRecord &C,
                        const Range &Padding) {
  auto Name = [](const FieldRecord &F) {
    return shown(F) + (F.Line ? ", line " + utostr(F.Line) : "");
  };
  size_t Width = columnWidth("Field", C.Fields, Name);
  constexpr const char *Row = "{0,8} {1,7}  {2,-9} {3}  {4}\n";
  OS << '\n'
     << formatv(Row, "Offset", "Bytes", "Kind", left_justify("Field", Width),
                "Live at suspends");
  ArrayRef<Segment> Gaps = Padding.segments();
  auto PrintGapsBefore = [&](uint64_t Offset) {
    for (; !Gaps.empty() && Gaps.front().Begin < Offset; takeFront(Gaps))
      OS << formatv("{0,8} {1,7}  padding\n", Gaps.front().Begin,
                    Gaps.front().End - Gaps.front().Begin);
  };
  for (const FieldRecord &F : C.Fields) {
    PrintGapsBefore(F.Offset);
    OS << formatv(Row, F.Offset, F.Size, printable(F.Kind),
                  left_justify(Name(F), Width),
                  listSuspends(F.Live, C.Suspends.size()));
  }
  PrintGapsBefore(C.FrameSize);
}

static void printSuspends(raw_ostream &OS, const CoroutineRecord &C,
                          const Usage &Used) {
  constexpr const char *Row = "{0,8} {1,7} {2,11}{3}{4}\n";
  OS << '\n' << formatv(Row, "Suspend", "Line", "Live bytes", "", "");
  for (auto [N, S] : enumerate(C.Suspends))
    OS << formatv(Row, N, S.Line ? utostr(S.Line) : "?", Used.LiveBytes[N],
                  S.IsFinal ? "  final" : "",
                  N == Used.Peak ? "  sets the size" : "");
}

void fermata::printFrame(raw_ostream &OS, const CoroutineRecord &C) {
  Usage Used(C);
  OS << shown(C.Name) << " at " << sourceLine(C.File, C.Line) << '\n'
     << counted(C.FrameSize, "byte") << ", aligned to " << C.Alignment
     << ", with " << counted(Used.Padding.length(), "byte") << " of padding\n";
  if (C.IsOnStack)
    OS << "It ends within its first call, so its frame is on the stack\n";
  if (C.Cache == CacheUse::Used)
    OS << "Its frames on the heap come from the cache\n";
  if (!C.OtherSizes.empty())
    OS << formatv("Other translation units give it {0:$[ or ]} bytes\n",
                  make_range(C.OtherSizes.begin(), C.OtherSizes.end()));
  printFields(OS, C, Used.Padding);
  if (!C.Suspends.empty())
    printSuspends(OS, C, Used);
  if (!C.Calls.empty()) {
    OS << "\nCalls\n";
    printCalls(OS, C);
  }
}
