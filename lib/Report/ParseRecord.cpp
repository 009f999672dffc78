// Reads a record, and checks what later code relies on. The members that the
// first release wrote are required, and all others optional.

#include "Report/JSONReader.h"
#include "Report/Record.h"
#include "Support/Options.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

static constexpr StringLiteral FunctionKeys[] = {"name", "symbol", "file",
                                                 "line", "unit",   "calls"};

namespace {
class RecordParser : public JSONReader {
public:
  using JSONReader::JSONReader;
  using JSONReader::read;

  void read(Record &R);

  uint64_t Version = RecordVersion;

private:
  void read(Range &Live);
  void read(CacheUse &Use);
  void read(FieldRecord &F);
  void read(SuspendRecord &S);
  void read(CallRecord &C);
  void read(FunctionRecord &F);
  void read(CoroutineRecord &C);
  void read(References::Call &C);
  void read(References &Outside);
  void readMember(StringRef Key, FunctionRecord &F);

  template <typename T> void read(std::vector<T> &List) {
    array([&] { read(List.emplace_back()); });
    // Without exceptions, libstdc++ ignores shrink_to_fit().
    List = std::vector<T>(std::move_iterator(List.begin()),
                          std::move_iterator(List.end()));
  }

  /// Takes pairs of a name and a variable, and reads the one named \p Key.
  template <typename T, typename... More>
  void match(StringRef Key, StringRef Name, T &Out, More &...Others) {
    if (Key == Name)
      read(Out);
    else if constexpr (sizeof...(Others) != 0)
      match(Key, Others...);
  }
};
} // namespace

void RecordParser::read(Range &Live) {
  uint64_t Last = Live.empty() ? 0 : Live.segments().back().End;
  array([&] {
    SmallVector<uint64_t, 2> Pair;
    array([&] { read(Pair.emplace_back()); });
    if (Pair.size() != 2 || Pair[0] < Last || Pair[1] <= Pair[0] ||
        !isUInt<32>(Pair[1]))
      return require(false, "expected ascending pairs");
    Last = Pair[1];
    Live.append({Point(Pair[0]), Point(Pair[1])});
  });
}

void RecordParser::read(CacheUse &Use) {
  std::string Name;
  read(Name);
  if (const auto *Found = find(CacheUseNames, Name);
      Found != std::end(CacheUseNames))
    Use = CacheUse(Found - CacheUseNames);
}

void RecordParser::read(FieldRecord &F) {
  object({"name", "kind", "line", "offset", "size", "live_ranges"},
         [&](StringRef Key) {
           match(Key, "name", F.Name, "kind", F.Kind, "line", F.Line, "offset",
                 F.Offset, "size", F.Size, "live_ranges", F.Live, "symbol",
                 F.Symbol);
         });
}

void RecordParser::read(SuspendRecord &S) {
  object({"line", "final"}, [&](StringRef Key) {
    match(Key, "line", S.Line, "final", S.IsFinal);
  });
}

void RecordParser::read(CallRecord &C) {
  object({"callee", "symbol", "file", "line", "storage", "reason", "advice"},
         [&](StringRef Key) {
           match(Key, "callee", C.Callee, "symbol", C.Symbol, "file", C.File,
                 "line", C.Line, "storage", C.Storage, "reason", C.Reason,
                 "advice", C.Advice, "cached", C.IsCached, "between_files",
                 C.IsBetweenFiles, "count", C.Count, "lost_file", C.LostFile,
                 "lost_line", C.LostLine, "lost_by_type", C.IsLostByType);
         });
}

void RecordParser::readMember(StringRef Key, FunctionRecord &F) {
  match(Key, "name", F.Name, "symbol", F.Symbol, "file", F.File, "line", F.Line,
        "unit", F.Unit, "calls", F.Calls);
}

void RecordParser::read(FunctionRecord &F) {
  object(FunctionKeys, [&](StringRef Key) { readMember(Key, F); });
}

void RecordParser::read(CoroutineRecord &C) {
  SmallVector<StringLiteral, 12> Required{"frame_size", "alignment",
                                          "on_stack",   "other_sizes",
                                          "suspends",   "fields"};
  append_range(Required, FunctionKeys);
  object(Required, [&](StringRef Key) {
    readMember(Key, C);
    match(Key, "frame_size", C.FrameSize, "alignment", C.Alignment, "on_stack",
          C.IsOnStack, "other_sizes", C.OtherSizes, "suspends", C.Suspends,
          "fields", C.Fields, "cache", C.Cache, "obstacle", C.Obstacle,
          "promise_type", C.PromiseType, "waits", C.Waits, "address_taken",
          C.IsAddressTaken);
  });
  auto Fits = [&](const FieldRecord &F) {
    return F.Size <= C.FrameSize && F.Offset <= C.FrameSize - F.Size &&
           (F.Live.empty() ||
            F.Live.segments().back().End <= C.Suspends.size());
  };
  auto ByOffset = [](const FieldRecord &A, const FieldRecord &B) {
    return A.Offset < B.Offset;
  };
  // The padding for realignment can double the size of a frame.
  require(C.FrameSize <= 2 * MaxFrameSize, "impossible frame size");
  require(all_of(C.Fields, Fits), "a field lies outside the frame");
  require(is_sorted(C.Fields, ByOffset), "fields are out of order");
}

void RecordParser::read(References::Call &C) {
  SmallVector<std::optional<uint64_t>, 8> Row;
  array([&] { read(Row.emplace_back()); });
  if (Row.size() < 8)
    return require(false, "a call is incomplete");
  auto At = [&](unsigned N) { return Row[N].value_or(0); };
  C = {At(0), At(1), At(2), At(3), At(4), At(5), At(6), Row[7]};
}

void RecordParser::read(References &Outside) {
  object({}, [&](StringRef Key) {
    match(Key, "strings", Outside.Strings, "calls", Outside.Calls, "addresses",
          Outside.Addresses);
  });
  auto Exists = [&](uint64_t N) { return N < Outside.Strings.size(); };
  auto IsWhole = [&](const References::Call &C) {
    return Exists(std::max({C.Caller, C.CallerFile, C.Callee, C.File}));
  };
  require(all_of(Outside.Calls, IsWhole) && all_of(Outside.Addresses, Exists),
          "a string is missing");
}

void RecordParser::read(Record &R) {
  object({"version", "coroutines", "functions"}, [&](StringRef Key) {
    match(Key, "version", Version, "coroutines", R.Coroutines, "functions",
          R.Functions, "directory", R.Directory, "sees_other_files",
          R.SeesOtherFiles, "unit", R.Unit, "outside", R.Outside, "from_link",
          R.IsFromLink, "inputs", R.Inputs, "unrecorded", R.Unrecorded,
          "stripped", R.Stripped, "gaps", R.Gaps);
  });
}

Expected<Record> fermata::parseRecord(StringRef Text) {
  Record R;
  RecordParser Parser(Text);
  Parser.read(R);
  Error Failure = Parser.finish();
  if (Parser.Version != RecordVersion) {
    consumeError(std::move(Failure));
    return createStringError(
        formatv("the record has format version {0}, and this fermata reads "
                "version {1}; use the fermata that came with the plugin",
                Parser.Version, RecordVersion));
  }
  if (Failure)
    return createStringError("damaged record: " + toString(std::move(Failure)));
  return R;
}
