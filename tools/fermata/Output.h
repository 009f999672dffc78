// Writes output files so that a failure leaves no partial file behind.

#ifndef FERMATA_TOOL_OUTPUT_H
#define FERMATA_TOOL_OUTPUT_H

#include "llvm/Support/Error.h"

namespace fermata {

/// Replaces the file at \p Path atomically. "-" is standard output.
llvm::Error writeFile(llvm::StringRef Path,
                      llvm::function_ref<void(llvm::raw_ostream &)> Write);

/// Fails if anything that was printed could not be written.
llvm::Error flushStandardOutput();

} // namespace fermata

#endif // FERMATA_TOOL_OUTPUT_H
