#include "Unrecorded.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::object;
using namespace fermata;

/// If \p Symbol names a destroy function, returns the symbol of its coroutine.
/// Link-time optimization may add a suffix. GCC embeds the ramp's symbol in the
/// name of the frame type, which is the destroy function's parameter.
static std::optional<StringRef> destroyedCoroutine(StringRef Symbol) {
  static const Regex Destroy(
      R"(^(.+)\.destroy(\.llvm|\.lto_priv)?(\.[0-9]+)?$)");
  SmallVector<StringRef> Groups;
  if (!Symbol.contains(".destroy") || !Destroy.match(Symbol, &Groups))
    return std::nullopt;
  StringRef Ramp = Groups[1];
  return Ramp.consume_back(".Frame") ? Ramp.substr(Ramp.rfind("_Z")) : Ramp;
}

static StringMap<int> countCopies(ArrayRef<Record> Records) {
  StringMap<int> Copies;
  for (const Record &R : Records)
    for (const CoroutineRecord &C : R.Coroutines)
      ++Copies[C.Symbol];
  return Copies;
}

static FunctionRecord named(StringRef Symbol) {
  return {demangle(Symbol), Symbol.str(), "", 0};
}

std::vector<FunctionRecord> fermata::findUnrecorded(const Module &M,
                                                    ArrayRef<Record> Records) {
  StringMap<int> Copies = countCopies(Records);
  std::vector<FunctionRecord> Found;
  // LLVM leaves coroutines whole before a ThinLTO link.
  for (const Function &F : M)
    if (std::optional<StringRef> Ramp = F.isPresplitCoroutine()
                                            ? F.getName()
                                            : destroyedCoroutine(F.getName());
        Ramp && --Copies[*Ramp] < 0)
      Found.push_back(named(*Ramp));
  return Found;
}

bool fermata::hasLocalSymbols(const ELFObjectFileBase &Object) {
  auto HasCode = [](SectionRef S) { return S.isText() && S.getSize(); };
  // An object may well have no local function, but a program's start-up code
  // brings some.
  auto Shows = [&](ELFSymbolRef S) {
    return S.getBinding() == ELF::STB_LOCAL &&
           (S.getELFType() == ELF::STT_FUNC || S.getELFType() == ELF::STT_FILE);
  };
  return none_of(Object.sections(), HasCode) ||
         any_of(Object.symbols(), Shows) ||
         (Object.isRelocatableObject() && !Object.symbols().empty());
}

/// Adds the place of the function at \p Symbol, if debug information has it.
static void locate(FunctionRecord &F, ELFSymbolRef Symbol,
                   DWARFContext &Lines) {
  std::optional<uint64_t> Address = expectedToOptional(Symbol.getAddress());
  std::optional<section_iterator> Section =
      expectedToOptional(Symbol.getSection());
  if (!Address || !Section || *Section == Symbol.getObject()->section_end())
    return;
  DIInliningInfo Frames = Lines.getInliningInfoForAddress(
      {*Address, (*Section)->getIndex()},
      {DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
       DINameKind::None});
  if (!Frames.getNumberOfFrames())
    return;
  const DILineInfo &Outermost = Frames.getFrame(Frames.getNumberOfFrames() - 1);
  if (Outermost.FileName == DILineInfo::BadString)
    return;
  F.File = Outermost.FileName;
  F.Line = Outermost.StartLine ? Outermost.StartLine : Outermost.Line;
}

Expected<std::vector<FunctionRecord>>
fermata::findUnrecorded(const ELFObjectFileBase &Object,
                        ArrayRef<Record> Records) {
  StringMap<int> Copies = countCopies(Records);
  StringSet<> Units;
  for (const Record &R : Records)
    Units.insert(sys::path::filename(R.Unit));
  std::unique_ptr<DWARFContext> Lines;
  std::vector<FunctionRecord> Found;
  // Local symbols follow the name of their source file. That shows where the
  // linker has kept another compiler's copy of an inline coroutine, and dropped
  // the recorded one. The first release did not name its files, and full LTO
  // makes up the name of an object.
  bool IsInForeignFile = false;
  for (ELFSymbolRef Symbol : Object.symbols()) {
    Expected<StringRef> Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    if (Symbol.getELFType() == ELF::STT_FILE)
      IsInForeignFile = !Name->empty() && !Name->ends_with(".o") &&
                        !Units.contains("") &&
                        !Units.contains(sys::path::filename(*Name));
    std::optional<StringRef> Ramp = destroyedCoroutine(*Name);
    if (!Ramp || Symbol.getELFType() != ELF::STT_FUNC)
      continue;
    bool IsForeign = IsInForeignFile && Symbol.getBinding() == ELF::STB_LOCAL &&
                     !Name->contains(".llvm.");
    if (!IsForeign && --Copies[*Ramp] >= 0)
      continue;
    if (!Lines)
      Lines = DWARFContext::create(
          Object, DWARFContext::ProcessDebugRelocations::Process, nullptr, "",
          consumeError, consumeError);
    locate(Found.emplace_back(named(*Ramp)), Symbol, *Lines);
  }
  return Found;
}
