// Helpers that format text, warnings and errors for the terminal.

#ifndef FERMATA_TOOL_FORMAT_H
#define FERMATA_TOOL_FORMAT_H

#include "Report/Record.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace fermata {

/// \p Text with control characters escaped, so that a name from an input file
/// cannot break a line or send escape sequences to the terminal.
std::string printable(const llvm::Twine &Text);

/// A demangled name as text shows it: printable, and short unless
/// showFullNames() has been called.
std::string shown(llvm::StringRef Name);
std::string shown(const FieldRecord &Field);
void showFullNames();

std::string shortName(const FieldRecord &Field);

/// "file:line", or the file alone if the line is unknown.
std::string sourceLine(llvm::StringRef File, uint64_t Line);

/// "1 byte", "2 bytes".
std::string counted(uint64_t Count, llvm::StringRef Noun);

void warn(const llvm::Twine &Message);

void addError(llvm::Error &All, const llvm::Twine &Message);

/// From now on, to run out of memory is an error about the file \p Path.
void blameLackOfMemoryOn(llvm::StringRef Path);

/// Prints each of the errors in \p Failure on a line of its own.
void printErrors(llvm::Error Failure);

} // namespace fermata

#endif // FERMATA_TOOL_FORMAT_H
