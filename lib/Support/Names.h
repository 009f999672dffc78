// Shortens demangled names, which templates can make thousands of characters
// long. share/fermata_debug/names.py does the same for debuggers.

#ifndef FERMATA_SUPPORT_NAMES_H
#define FERMATA_SUPPORT_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace fermata {

/// \p Demangled without return types and qualifiers. Long lists of template
/// arguments and of parameters become `<...>` and `(...)`.
std::string shortName(llvm::StringRef Demangled);

/// The same with no such lists at all, as in `Storage::user`.
std::string bareName(llvm::StringRef Demangled);

} // namespace fermata

#endif // FERMATA_SUPPORT_NAMES_H
