#include "Report/Sources.h"
#include "Support/DebugInfo.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace fermata;
namespace path = llvm::sys::path;

static const DICompileUnit *unitOf(const Module &M) {
  // debug_compile_units() skips a unit that has locations only for remarks.
  const NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu");
  return Units && Units->getNumOperands()
             ? cast<DICompileUnit>(Units->getOperand(0))
             : nullptr;
}

StringRef fermata::directoryOf(const Module &M) {
  const DICompileUnit *Unit = unitOf(M);
  return Unit ? Unit->getDirectory() : "";
}

std::string fermata::pathOf(const DIScope &Scope, const Module &M) {
  return Scope.getDirectory() == directoryOf(M) ? Scope.getFilename().str()
                                                : fullPath(Scope);
}

static SmallString<128> folderOf(const DIScope &Scope) {
  SmallString<128> Path(fullPath(Scope));
  path::remove_dots(Path, /*remove_dot_dot=*/true);
  path::remove_filename(Path);
  return Path;
}

static bool isWithin(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder) &&
         (Path.empty() || path::is_separator(Path.front()));
}

bool fermata::isInLibrary(const DIScope &Scope, const Module &M) {
  const DICompileUnit *Unit = unitOf(M);
  if (!Unit)
    return false;
  SmallString<128> Main = folderOf(*Unit);
  StringRef Project = Main;
  while (!Project.empty() && !isWithin(Unit->getDirectory(), Project))
    Project = path::parent_path(Project);
  return !isWithin(folderOf(Scope), Project.empty() ? Main.str() : Project);
}

const DILocation *fermata::ownLocation(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  while (At && At->getInlinedAt() &&
         isInLibrary(*At->getScope(), *I.getModule()))
    At = At->getInlinedAt();
  return At;
}
