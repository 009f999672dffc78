// Reads the records in one file: an ELF file, bitcode, an archive or JSON.

#ifndef FERMATA_TOOL_INPUT_H
#define FERMATA_TOOL_INPUT_H

#include "Report/Record.h"

namespace fermata {

struct Input {
  /// One for each translation unit, or one saved report.
  std::vector<Record> Records;
  /// Coroutines that have code but no record.
  std::vector<FunctionRecord> Unrecorded;
  /// It has code but no table of local symbols.
  bool IsStripped = false;
  /// It holds objects, which are only a part of some program.
  bool IsUnlinked = false;
};

/// "-" is standard input.
llvm::Expected<Input> readInput(llvm::StringRef Path);

} // namespace fermata

#endif // FERMATA_TOOL_INPUT_H
