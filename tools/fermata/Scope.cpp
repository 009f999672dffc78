#include "Scope.h"
#include "Paths.h"
#include "Pattern.h"

using namespace llvm;
using namespace fermata;

Expected<Scope> Scope::find(const Record &R, ArrayRef<std::string> Names,
                            ArrayRef<std::string> Folders) {
  Scope Found;
  Found.IsAll = Names.empty() && Folders.empty();
  std::vector<const FunctionRecord *> All;
  append_range(All, make_pointer_range(R.Coroutines));
  append_range(All, make_pointer_range(R.Unrecorded));
  auto AddEach = [&](function_ref<bool(const FunctionRecord &)> Belongs) {
    bool Any = false;
    for (const FunctionRecord *F : All)
      if (Belongs(*F)) {
        Found.Members.insert(F);
        Found.Symbols.insert(F->Symbol);
        Any = true;
      }
    return Any;
  };

  for (Pattern Name : map_range(Names, [](StringRef S) { return Pattern(S); }))
    if (!AddEach([&](const FunctionRecord &F) {
          return Name.matchesOwnName(F.Name, F.Symbol);
        }))
      return Name.unmatched("coroutine");
  LocalPaths Paths;
  for (const std::string &Folder : Folders)
    if (!AddEach([&](const FunctionRecord &F) {
          return !F.File.empty() && Paths.isWithin(F.File, Folder);
        }))
      return createStringError("no coroutine is defined in '" + Folder + "'");
  // Without debug information, one that has no record may be from any folder.
  if (!Folders.empty())
    AddEach([](const FunctionRecord &F) { return F.File.empty(); });
  return Found;
}
