#include "Output.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

/// A stream that is destroyed with an error ends the process, and does not say
/// which file it was.
static Error flush(raw_fd_ostream &OS, const Twine &Name) {
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure ? createFileError(Name, Failure) : Error::success();
}

Error fermata::flushStandardOutput() {
  return flush(outs(), "standard output");
}

static Error writeInPlace(StringRef Path,
                          function_ref<void(raw_ostream &)> Write) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  if (Failure)
    return createFileError(Path, Failure);
  Write(OS);
  return flush(OS, Path);
}

Error fermata::writeFile(StringRef Path,
                         function_ref<void(raw_ostream &)> Write) {
  if (Path == "-") {
    Write(outs());
    return flushStandardOutput();
  }
  // A pipe or a device must not be replaced.
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return writeInPlace(Path, Write);
  Expected<sys::fs::TempFile> File =
      sys::fs::TempFile::create(Path + "-%%%%%%%%");
  if (!File)
    return createFileError(Path, File.takeError());
  raw_fd_ostream OS(File->FD, /*shouldClose=*/false);
  Write(OS);
  if (Error Failure = flush(OS, Path))
    return joinErrors(std::move(Failure), File->discard());
  if (Error Failure = File->keep(Path))
    return createFileError(Path, std::move(Failure));
  return Error::success();
}
