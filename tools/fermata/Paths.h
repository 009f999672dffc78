// Spells the paths in records so that they open from the current directory.

#ifndef FERMATA_TOOL_PATHS_H
#define FERMATA_TOOL_PATHS_H

#include "Report/Record.h"
#include "llvm/ADT/StringMap.h"

namespace fermata {

class LocalPaths {
public:
  LocalPaths();

  llvm::StringRef currentDirectory() const { return Current; }

  /// Relative if it lies below the current directory, and otherwise absolute. A
  /// path that is relative to an unknown \p Directory stays as it is.
  const std::string &spell(llvm::StringRef Directory, llvm::StringRef Path);

  /// Whether \p Path is, or lies below, \p Folder, as the user has given it.
  bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

  void respell(Record &R);

private:
  llvm::SmallString<128> Current;
  llvm::StringMap<std::string> Spellings;
};

} // namespace fermata

#endif // FERMATA_TOOL_PATHS_H
