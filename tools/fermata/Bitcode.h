// Turns a crash in LLVM's bitcode reader into an error message. The reader
// trusts its input, and may crash on a damaged file.

#ifndef FERMATA_TOOL_BITCODE_H
#define FERMATA_TOOL_BITCODE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace fermata {

/// Calls \p Read. If that crashes, reports that the file \p Path is damaged and
/// exits.
void blameCrashOn(llvm::StringRef Path, llvm::function_ref<void()> Read);

} // namespace fermata

#endif // FERMATA_TOOL_BITCODE_H
