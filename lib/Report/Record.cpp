// Writes records as JSON, and embeds them in module-level assembly.

#include "Report/Record.h"
#include "Report/JSONReader.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

void Record::append(Record Other) {
  llvm::move(Other.Coroutines, std::back_inserter(Coroutines));
  llvm::move(Other.Functions, std::back_inserter(Functions));
  llvm::move(Other.Unrecorded, std::back_inserter(Unrecorded));
}

void Record::gatherCalls() {
  StringMap<FunctionRecord *> Splits, Others;
  for (CoroutineRecord &C : Coroutines)
    Splits[C.Symbol] = &C;
  for (FunctionRecord &F : Functions) {
    StringRef Ramp = F.Symbol;
    while (!Splits.contains(Ramp) && Ramp.contains('.'))
      Ramp = Ramp.rsplit('.').first;
    FunctionRecord *Owner = Splits.lookup(Ramp);
    if (!Owner)
      Owner = Others.try_emplace(F.Symbol, &F).first->second;
    if (Owner != &F)
      append_range(Owner->Calls, std::exchange(F.Calls, {}));
  }
  erase_if(Functions, [](const FunctionRecord &F) { return F.Calls.empty(); });
  for (FunctionRecord *F : callers())
    stable_sort(F->Calls, [](const CallRecord &A, const CallRecord &B) {
      return std::tie(A.File, A.Line) < std::tie(B.File, B.Line);
    });
}

std::vector<FunctionRecord *> Record::callers() {
  std::vector<FunctionRecord *> All;
  append_range(All, make_pointer_range(Coroutines));
  append_range(All, make_pointer_range(Functions));
  return All;
}

std::vector<const FunctionRecord *> Record::callers() const {
  std::vector<FunctionRecord *> All = const_cast<Record *>(this)->callers();
  return {All.begin(), All.end()};
}

json::Value fermata::jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

namespace {
class RecordWriter {
public:
  json::OStream &Out;
  RecordExtension Extend;

  void write(const Record &R);

private:
  void write(const CallRecord &Call);
  void write(const FunctionRecord &F);
  void write(const FieldRecord &F);
  void write(const SuspendRecord &S);
  void write(const CoroutineRecord &C);
  void write(const References &Outside);

  void text(StringRef Key, StringRef Text) {
    Out.attribute(Key, jsonText(Text));
  }
  void textIfAny(StringRef Key, StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }
  void flagIfSet(StringRef Key, bool IsSet) {
    if (IsSet)
      Out.attribute(Key, true);
  }
  void texts(StringRef Key, ArrayRef<std::string> List) {
    Out.attributeArray(Key, [&] {
      for (StringRef Text : List)
        Out.value(jsonText(Text));
    });
  }
  template <typename T>
  void objects(StringRef Key, const std::vector<T> &List) {
    Out.attributeArray(Key, [&] {
      for (const T &Element : List)
        Out.object([&] { write(Element); });
    });
  }
};
} // namespace

void RecordWriter::write(const CallRecord &Call) {
  text("callee", Call.Callee);
  text("symbol", Call.Symbol);
  text("file", Call.File);
  Out.attribute("line", Call.Line);
  Out.attribute("elided", Call.isElided());
  text("storage", Call.Storage);
  text("reason", Call.Reason);
  text("advice", Call.Advice);
  Out.attribute("cached", Call.IsCached);
  Out.attribute("between_files", Call.IsBetweenFiles);
  Out.attribute("count", Call.Count);
  textIfAny("lost_file", Call.LostFile);
  if (Call.LostLine)
    Out.attribute("lost_line", Call.LostLine);
  flagIfSet("lost_by_type", Call.IsLostByType);
  if (Extend.Call)
    Extend.Call(Call);
}

void RecordWriter::write(const FunctionRecord &F) {
  text("name", F.Name);
  text("symbol", F.Symbol);
  text("file", F.File);
  Out.attribute("line", F.Line);
  text("unit", F.Unit);
  objects("calls", F.Calls);
  if (Extend.Function)
    Extend.Function(F);
}

void RecordWriter::write(const FieldRecord &F) {
  text("name", F.Name);
  text("kind", F.Kind);
  textIfAny("symbol", F.Symbol);
  Out.attribute("line", F.Line);
  Out.attribute("offset", F.Offset);
  Out.attribute("size", F.Size);
  Out.attributeArray("live_ranges", [&] {
    for (Segment S : F.Live.segments())
      Out.value({S.Begin, S.End});
  });
  if (Extend.Field)
    Extend.Field(F);
}

void RecordWriter::write(const SuspendRecord &S) {
  Out.attribute("line", S.Line);
  Out.attribute("final", S.IsFinal);
}

void RecordWriter::write(const CoroutineRecord &C) {
  write(static_cast<const FunctionRecord &>(C));
  Out.attribute("frame_size", C.FrameSize);
  Out.attribute("alignment", C.Alignment);
  Out.attribute("on_stack", C.IsOnStack);
  Out.attribute("other_sizes", C.OtherSizes);
  text("cache", CacheUseNames[unsigned(C.Cache)]);
  textIfAny("obstacle", C.Obstacle);
  textIfAny("promise_type", C.PromiseType);
  Out.attribute("waits", C.Waits);
  Out.attribute("address_taken", C.IsAddressTaken);
  objects("suspends", C.Suspends);
  objects("fields", C.Fields);
  if (Extend.Coroutine)
    Extend.Coroutine(C);
}

void RecordWriter::write(const References &Outside) {
  texts("strings", Outside.Strings);
  Out.attribute("addresses", Outside.Addresses);
  Out.attributeArray("calls", [&] {
    for (const References::Call &C : Outside.Calls)
      Out.value({C.Caller, C.CallerFile, C.CallerLine, C.IsCallerLocal,
                 C.Callee, C.File, C.Line, C.Count});
  });
}

void RecordWriter::write(const Record &R) {
  Out.attribute("version", RecordVersion);
  textIfAny("directory", R.Directory);
  flagIfSet("sees_other_files", R.SeesOtherFiles);
  textIfAny("unit", R.Unit);
  flagIfSet("from_link", R.IsFromLink);
  objects("coroutines", R.Coroutines);
  objects("functions", R.Functions);
  if (!R.Outside.Strings.empty())
    Out.attributeObject("outside", [&] { write(R.Outside); });
  if (R.Inputs.empty())
    return;
  texts("inputs", R.Inputs);
  objects("unrecorded", R.Unrecorded);
  texts("stripped", R.Stripped);
  texts("gaps", R.Gaps);
}

void fermata::writeRecord(json::OStream &Out, const Record &R,
                          RecordExtension Extend) {
  Out.object([&] { RecordWriter{Out, Extend}.write(R); });
}

std::string fermata::recordText(const Record &R) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream Out(OS);
  writeRecord(Out, R);
  return Text;
}

// Records are emitted as assembly because IR cannot declare a section that is
// not loaded at run time. JSON text has no control characters, so quoting it as
// a JSON string also gives a valid string for the assembler.
static std::string openingDirectives() {
  return (".pushsection " + RecordSection + ",\"\"\n.asciz ").str();
}

std::string fermata::recordAssembly(const Record &R) {
  return formatv("{0}{1}\n.popsection", openingDirectives(),
                 json::Value(recordText(R)));
}

Expected<std::string> fermata::assembleRecords(StringRef Assembly) {
  SmallVector<StringRef> Pieces;
  Assembly.split(Pieces, openingDirectives());
  std::string Section;
  for (StringRef Piece : drop_begin(Pieces)) {
    JSONReader In(Piece.split('\n').first);
    std::string Text;
    In.read(Text);
    if (Error Failure = In.finish())
      return createStringError("damaged record: " +
                               toString(std::move(Failure)));
    Section += Text;
    Section += '\0';
  }
  return Section;
}
