#include "Input.h"
#include "Bitcode.h"
#include "Unrecorded.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/Decompressor.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace llvm::object;
using namespace fermata;

/// A thin archive can name itself.
static constexpr unsigned MaxArchiveDepth = 8;
/// A damaged header can claim any size. No method gains more than this.
static constexpr uint64_t MaxCompression = 1 << 15;

namespace {
class Reader {
public:
  /// Silences LLVM's diagnostics. It would complain of invalid module-level
  /// assembly in bitcode, but only the records in that assembly matter here.
  Reader() {
    Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  }

  Error read(MemoryBufferRef File);

  Input Found;

private:
  Error readArchive(MemoryBufferRef File, unsigned Depth);
  Error readMember(const Archive::Child &Member, unsigned Depth);
  Error readObject(MemoryBufferRef File);
  Error readSections(const ELFObjectFileBase &Object);
  Error addAll(StringRef Section);
  Error add(StringRef Text);

  LLVMContext Context;
};
} // namespace

Error Reader::add(StringRef Text) {
  return parseRecord(Text).moveInto(Found.Records.emplace_back());
}

Error Reader::addAll(StringRef Section) {
  for (StringRef Text : split(Section, '\0'))
    if (!Text.empty())
      if (Error Failure = add(Text))
        return Failure;
  return Error::success();
}

static Error decompress(const ELFObjectFileBase &Object, StringRef Packed,
                        SmallVectorImpl<char> &Out) {
  Expected<Decompressor> Unpacker = Decompressor::create(
      RecordSection, Packed, Object.isLittleEndian(), Object.is64Bit());
  if (!Unpacker)
    return Unpacker.takeError();
  if (Unpacker->getDecompressedSize() / MaxCompression > Packed.size())
    return createStringError("impossible size");
  return Unpacker->resizeAndDecompress(Out);
}

Error Reader::readSections(const ELFObjectFileBase &Object) {
  for (ELFSectionRef Section : Object.sections()) {
    Expected<StringRef> Name = Section.getName();
    if (!Name)
      return Name.takeError();
    if (*Name != RecordSection)
      continue;
    if (Section.getType() == ELF::SHT_NOBITS)
      return createStringError("its records have been stripped");
    Expected<StringRef> Contents = Section.getContents();
    if (!Contents)
      return Contents.takeError();
    SmallString<0> Unpacked;
    if (Section.isCompressed())
      if (Error Failure = decompress(Object, *Contents, Unpacked))
        return createStringError("cannot decompress its records: " +
                                 toString(std::move(Failure)));
    if (Error Failure =
            addAll(Section.isCompressed() ? Unpacked.str() : *Contents))
      return Failure;
  }
  return Error::success();
}

static Error unreadable(Error Cause) {
  return createStringError("truncated, or not an object file: " +
                           toString(std::move(Cause)));
}

Error Reader::readObject(MemoryBufferRef File) {
  // Pass a context only for pure bitcode. With one, LLVM would read the bitcode
  // in a fat LTO object instead of its machine code.
  file_magic Kind = identify_magic(File.getBuffer());
  std::unique_ptr<SymbolicFile> Opened;
  Error Problem = Error::success();
  blameCrashOn(File.getBufferIdentifier(), [&] {
    ErrorAsOutParameter Checked(Problem);
    Problem = SymbolicFile::createSymbolicFile(
                  File, Kind, Kind == file_magic::bitcode ? &Context : nullptr)
                  .moveInto(Opened);
  });
  if (Problem)
    return unreadable(std::move(Problem));

  size_t Before = Found.Records.size();
  auto Added = [&] { return ArrayRef(Found.Records).drop_front(Before); };
  if (const auto *Bitcode = dyn_cast<IRObjectFile>(Opened.get())) {
    for (const Module &M : Bitcode->modules()) {
      Expected<std::string> Section = assembleRecords(M.getModuleInlineAsm());
      if (Error Failure = Section ? addAll(*Section) : Section.takeError())
        return Failure;
      append_range(Found.Unrecorded, findUnrecorded(M, Added()));
    }
    Found.IsUnlinked = true;
    return Error::success();
  }
  const auto *Object = dyn_cast<ELFObjectFileBase>(Opened.get());
  if (!Object)
    return createStringError("only ELF and LLVM bitcode can hold records");
  if (Error Failure = readSections(*Object))
    return Failure;
  Found.IsUnlinked |= Object->isRelocatableObject();
  Found.IsStripped |= !hasLocalSymbols(*Object);
  Expected<std::vector<FunctionRecord>> More = findUnrecorded(*Object, Added());
  if (More)
    append_range(Found.Unrecorded, *More);
  return More.takeError();
}

// NOLINTBEGIN(misc-no-recursion): MaxArchiveDepth bounds it.

Error Reader::readMember(const Archive::Child &Member, unsigned Depth) {
  // GNU ar names a member of a nested archive by two offsets.
  Expected<StringRef> RawName = Member.getRawName();
  if (!RawName)
    return RawName.takeError();
  if (RawName->starts_with("/") && RawName->contains(':'))
    return createStringError(
        "this thin archive points into another archive, which LLVM cannot "
        "follow; name that archive itself, or make this one with llvm-ar");
  Expected<MemoryBufferRef> Part = Member.getMemoryBufferRef();
  if (!Part)
    return Part.takeError();
  file_magic Kind = identify_magic(Part->getBuffer());
  if (Kind != file_magic::archive &&
      !SymbolicFile::isSymbolicFile(Kind, &Context))
    return Error::success();
  // The members of a thin archive are found relative to its path.
  Expected<std::string> Path = Member.getParent()->isThin()
                                   ? Member.getFullName()
                                   : Part->getBufferIdentifier().str();
  if (!Path)
    return Path.takeError();
  MemoryBufferRef Named(Part->getBuffer(), *Path);
  if (Error Failure = Kind == file_magic::archive
                          ? readArchive(Named, Depth + 1)
                          : readObject(Named))
    return createFileError(*Path, std::move(Failure));
  return Error::success();
}

Error Reader::readArchive(MemoryBufferRef File, unsigned Depth) {
  if (Depth == MaxArchiveDepth)
    return createStringError("archives are nested too deeply");
  Expected<std::unique_ptr<Archive>> Members = Archive::create(File);
  if (!Members)
    return unreadable(Members.takeError());
  Error Rest = Error::success();
  for (const Archive::Child &Member : (*Members)->children(Rest))
    if (Error Failure = readMember(Member, Depth))
      return joinErrors(std::move(Rest), std::move(Failure));
  return Rest;
}

// NOLINTEND(misc-no-recursion)

Error Reader::read(MemoryBufferRef File) {
  StringRef Text = File.getBuffer();
  // PowerShell saves what a program prints as UTF-16.
  std::string Converted;
  if (ArrayRef Bytes(Text.data(), Text.size());
      hasUTF16ByteOrderMark(Bytes) &&
      convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\xef\xbb\xbf");
  if (Text.ltrim().starts_with("{"))
    return add(Text);

  file_magic Kind = identify_magic(File.getBuffer());
  if (Kind == file_magic::archive)
    return readArchive(File, 0);
  if (SymbolicFile::isSymbolicFile(Kind, &Context))
    return readObject(File);
  // These start gzip, xz and Zstandard files.
  for (StringRef Magic : {"\x1f\x8b", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"})
    if (Text.starts_with(Magic))
      return createStringError("it is compressed; unpack it first");
  return createStringError(
      "not an object, an archive, a program or a report in JSON");
}

Expected<Input> fermata::readInput(StringRef Path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = MemoryBuffer::getFileOrSTDIN(
      Path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!File)
    return createFileError(Path, File.getError());
  Reader Contents;
  if (Error Failure = Contents.read(**File))
    return createFileError(Path, std::move(Failure));
  return std::move(Contents.Found);
}
