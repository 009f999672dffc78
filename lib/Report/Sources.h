// Names the source files of a module, and tells the user's own from those of
// libraries.

#ifndef FERMATA_REPORT_SOURCES_H
#define FERMATA_REPORT_SOURCES_H

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

namespace fermata {

/// Where \p M was compiled. Empty without debug information.
llvm::StringRef directoryOf(const llvm::Module &M);

/// The file of \p Scope: absolute, or relative to directoryOf().
std::string pathOf(const llvm::DIScope &Scope, const llvm::Module &M);

/// IR does not say which headers are a system's. So the project is taken to be
/// the folder that holds both the main file and directoryOf(), and all outside
/// it a library.
bool isInLibrary(const llvm::DIScope &Scope, const llvm::Module &M);

/// The location of \p I, or of the call that brought it out of a library by
/// inlining. Null if \p I has none.
const llvm::DILocation *ownLocation(const llvm::Instruction &I);

} // namespace fermata

#endif // FERMATA_REPORT_SOURCES_H
