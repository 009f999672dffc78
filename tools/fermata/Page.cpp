// Writes the web page. Its data is compressed JSON, in blocks: an index with
// all that the lists and the search need, and then the frames of a few
// coroutines in each. The page unpacks a frame only to show it, so it opens
// quickly however large the program is. page/Data.js names the members of each
// row.

#include "Format.h"
#include "Support/Names.h"
#include "Usage.h"
#include "Views.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace fermata;

static constexpr size_t ItemsPerBlock = 64;

namespace {
/// An item is a coroutine, or another function that calls one.
class PageData {
public:
  explicit PageData(const Record &R);

  void writeIndex(json::OStream &Out);
  void writeDetails(json::OStream &Out, size_t First) const;
  size_t size() const { return Items.size(); }

private:
  void writeItem(json::OStream &Out, size_t N);
  void writeCall(json::OStream &Out, size_t Caller, const CallRecord &Call);
  void writeFrame(json::OStream &Out, const CoroutineRecord &C) const;
  std::optional<size_t> findCoroutine(StringRef SymbolOrName,
                                      const FunctionRecord &From) const;
  std::string makeAddress(const FunctionRecord &F);
  unsigned intern(StringRef Text);

  const Record &R;
  std::vector<const FunctionRecord *> Items;
  StringMap<SmallVector<size_t, 1>> Namesakes;
  StringMap<unsigned> Addresses, Indices;
  std::vector<StringRef> Strings;
};
} // namespace

PageData::PageData(const Record &R) : R(R), Items(R.callers()) {
  // The first release gave a child no symbol.
  for (auto [N, C] : enumerate(R.Coroutines))
    for (StringRef Key : {StringRef(C.Symbol), StringRef(C.Name)})
      Namesakes[Key].push_back(N);
}

/// Several files may each have a private coroutine of one name.
std::optional<size_t>
PageData::findCoroutine(StringRef SymbolOrName,
                        const FunctionRecord &From) const {
  auto Found = Namesakes.find(SymbolOrName);
  if (Found == Namesakes.end())
    return std::nullopt;
  const auto *Near = find_if(Found->second, [&](size_t N) {
    return From.Unit.empty() ? Items[N]->File == From.File
                             : Items[N]->Unit == From.Unit;
  });
  return Near == Found->second.end() ? Found->second.front() : *Near;
}

/// A link to a function should outlast a change to the rest of the program.
std::string PageData::makeAddress(const FunctionRecord &F) {
  std::string Hash =
      utohexstr(uint32_t(xxh3_64bits(F.Symbol + " " + F.Unit)), true, 8);
  unsigned Earlier = Addresses[Hash]++;
  return Earlier ? Hash + "-" + utostr(Earlier) : Hash;
}

unsigned PageData::intern(StringRef Text) {
  auto [Entry, IsNew] = Indices.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.push_back(Entry->first());
  return Entry->second;
}

/// Whether a user would know \p F by its name.
static bool isFromSource(const FieldRecord &F) {
  return F.Kind == "local" || F.Kind == "child" ||
         (F.Kind == "value" && !StringRef(F.Name).starts_with("("));
}

void PageData::writeItem(json::OStream &Out, size_t N) {
  const FunctionRecord &F = *Items[N];
  const CoroutineRecord *C =
      N < R.Coroutines.size() ? &R.Coroutines[N] : nullptr;
  uint64_t LastLine = F.Line;
  for (const CallRecord &Call : F.Calls)
    LastLine = std::max(LastLine, Call.File == F.File ? Call.Line : 0);
  SetVector<unsigned> FieldNames;
  if (C) {
    for (const SuspendRecord &S : C->Suspends)
      LastLine = std::max(LastLine, S.Line);
    for (const FieldRecord &Field : make_filter_range(C->Fields, isFromSource))
      FieldNames.insert(intern(shortName(Field)));
  }
  Out.value({makeAddress(F), intern(shortName(F.Name)), intern(F.File), F.Line,
             LastLine, C ? json::Value(C->FrameSize) : nullptr,
             C && C->IsOnStack, C && C->IsAddressTaken,
             C && C->Cache == CacheUse::Used, json::Array(FieldNames)});
}

void PageData::writeCall(json::OStream &Out, size_t Caller,
                         const CallRecord &Call) {
  Out.value({Caller, findCoroutine(Call.Symbol, *Items[Caller]),
             intern(shortName(Call.Callee)), intern(Call.File), Call.Line,
             intern(Call.IsCached ? "cached" : Call.Storage),
             intern(Call.Reason), intern(Call.Advice), intern(Call.LostFile),
             Call.LostLine, Call.Count});
}

static std::vector<std::string> listGaps(const Record &R) {
  std::vector<std::string> Gaps = R.Gaps;
  if (!R.Unrecorded.empty())
    Gaps.push_back(formatv(
        "it lacks {0} not lowered by Fermata with -mllvm -fermata-report, such "
        "as {1}",
        counted(R.Unrecorded.size(), "coroutine"),
        shortName(R.Unrecorded.front().Name)));
  for (const std::string &Path : R.Stripped)
    Gaps.push_back(Path + " has been stripped, and may have more coroutines");
  if (!R.SeesOtherFiles)
    Gaps.emplace_back("an older release left out the calls between files");
  return Gaps;
}

void PageData::writeIndex(json::OStream &Out) {
  auto WriteTexts = [&](StringRef Key, const auto &Texts) {
    Out.attribute(Key, json::Array(map_range(Texts, jsonText)));
  };
  Out.object([&] {
    WriteTexts("inputs", R.Inputs);
    WriteTexts("gaps", listGaps(R));
    Out.attribute("itemsPerBlock", ItemsPerBlock);
    Out.attributeArray("items", [&] {
      for (size_t N = 0; N != Items.size(); ++N)
        writeItem(Out, N);
    });
    Out.attributeArray("calls", [&] {
      for (auto [N, Caller] : enumerate(Items))
        for (const CallRecord &Call : Caller->Calls)
          writeCall(Out, N, Call);
    });
    WriteTexts("strings", Strings);
  });
}

void PageData::writeFrame(json::OStream &Out, const CoroutineRecord &C) const {
  Usage Used(C);
  Out.attribute("alignment", C.Alignment);
  Out.attribute("padding", Used.Padding.length());
  Out.attribute("otherSizes", C.OtherSizes);
  Out.attribute("peak", Used.Peak);
  Out.attributeArray("suspends", [&] {
    for (auto [S, Bytes] : zip(C.Suspends, Used.LiveBytes))
      Out.value({S.Line, S.IsFinal, Bytes});
  });
  Out.attributeArray("fields", [&] {
    for (const FieldRecord &F : C.Fields) {
      json::Array Live;
      for (Segment S : F.Live.segments())
        Live.push_back({S.Begin, S.End});
      std::optional<size_t> Child;
      if (F.Kind == "child")
        Child = findCoroutine(F.Symbol.empty() ? F.Name : F.Symbol, C);
      Out.value({jsonText(shortName(F)), jsonText(F.Kind), F.Line, F.Offset,
                 F.Size, std::move(Live), Child});
    }
  });
}

void PageData::writeDetails(json::OStream &Out, size_t First) const {
  Out.array([&] {
    for (size_t N = First; N != std::min(First + ItemsPerBlock, size()); ++N)
      Out.object([&] {
        Out.attribute("fullName", jsonText(Items[N]->Name));
        Out.attribute("symbol", jsonText(Items[N]->Symbol));
        if (N < R.Coroutines.size())
          writeFrame(Out, R.Coroutines[N]);
      });
  });
}

/// No name can end the element, since Base64 has no '<'.
static void printBlock(raw_ostream &OS,
                       function_ref<void(json::OStream &)> Write) {
  std::string Text;
  raw_string_ostream TextStream(Text);
  json::OStream Out(TextStream);
  Write(Out);
  SmallVector<uint8_t, 0> Packed;
  compression::zlib::compress(arrayRefFromStringRef(Text), Packed);
  OS << R"(<script type="text/plain">)" << encodeBase64(Packed)
     << "</script>\n";
}

void fermata::printHTML(raw_ostream &OS, const Record &R) {
  static constexpr StringLiteral Page =
#include "Page.inc"
      ;
  if (!compression::zlib::isAvailable())
    report_fatal_error("--html needs an LLVM that was built with zlib");
  auto [Before, After] = Page.split("{{BLOCKS}}");
  PageData Data(R);
  OS << Before;
  printBlock(OS, [&](json::OStream &Out) { Data.writeIndex(Out); });
  for (size_t First = 0; First < Data.size(); First += ItemsPerBlock)
    printBlock(OS, [&](json::OStream &Out) { Data.writeDetails(Out, First); });
  OS << After;
}
