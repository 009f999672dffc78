#include "Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace fermata;
namespace path = llvm::sys::path;

static SmallString<128> joinPaths(StringRef Directory, StringRef Path) {
  SmallString<128> Joined(path::is_absolute(Path) ? "" : Directory);
  path::append(Joined, Path);
  return Joined;
}

/// Removes \p Folder from the start of \p Path, if it is there.
static bool consumeFolder(StringRef &Path, StringRef Folder) {
  StringRef Rest = Path;
  if (!Rest.consume_front(Folder.rtrim('/')) ||
      !(Rest.empty() || Rest.consume_front("/")))
    return false;
  Path = Rest;
  return true;
}

LocalPaths::LocalPaths() {
  if (sys::fs::real_path(".", Current))
    Current.clear();
}

const std::string &LocalPaths::spell(StringRef Directory, StringRef Path) {
  SmallString<128> Full = joinPaths(Path.empty() ? "" : Directory, Path);
  auto [Entry, IsNew] = Spellings.try_emplace(Full, Path);
  if (!IsNew || !path::is_absolute(Full))
    return Entry->second;
  // After a symbolic link, only the file system knows where ".." leads.
  SmallString<128> Real;
  if (sys::fs::real_path(Full, Real)) {
    Real = Full;
    path::remove_dots(Real, /*remove_dot_dot=*/true);
  }
  StringRef Spelling = Real;
  if (!Current.empty())
    consumeFolder(Spelling, Current);
  return Entry->second = Spelling;
}

bool LocalPaths::isWithin(StringRef Path, StringRef Folder) {
  SmallString<128> Full = joinPaths(Current, spell(Current, Path));
  StringRef Rest = Full;
  return consumeFolder(Rest, joinPaths(Current, spell(Current, Folder)));
}

void LocalPaths::respell(Record &R) {
  auto Respell = [&](std::string &Path) { Path = spell(R.Directory, Path); };
  for (FunctionRecord *F : R.callers()) {
    Respell(F->File);
    for (CallRecord &Call : F->Calls) {
      Respell(Call.File);
      Respell(Call.LostFile);
    }
  }
  for (FunctionRecord &F : R.Unrecorded)
    Respell(F.File);
  R.Directory = Current.str();
}
