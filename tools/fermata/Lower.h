// `fermata lower`: reads LLVM IR, lowers its coroutines and writes the result.

#ifndef FERMATA_TOOL_LOWER_H
#define FERMATA_TOOL_LOWER_H

#include "llvm/Support/Error.h"

namespace fermata {

struct LowerJob {
  /// "-" is standard input or output.
  llvm::StringRef Input, Output;
  /// In the syntax of `opt -passes`.
  std::string Pipeline;
  bool AsText;
};

/// Runs \p Job. Writes no output if reading or lowering reports an error.
llvm::Error lower(const LowerJob &Job);

} // namespace fermata

#endif // FERMATA_TOOL_LOWER_H
