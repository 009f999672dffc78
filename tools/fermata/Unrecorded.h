// Finds the coroutines that have code but no record. Clang and GCC both emit
// one destroy function for each copy of a coroutine, with a local symbol.

#ifndef FERMATA_TOOL_UNRECORDED_H
#define FERMATA_TOOL_UNRECORDED_H

#include "Report/Record.h"
#include "llvm/Object/ELFObjectFile.h"

namespace fermata {

/// \p Records are those that \p Object holds.
llvm::Expected<std::vector<FunctionRecord>>
findUnrecorded(const llvm::object::ELFObjectFileBase &Object,
               llvm::ArrayRef<Record> Records);

std::vector<FunctionRecord> findUnrecorded(const llvm::Module &M,
                                           llvm::ArrayRef<Record> Records);

/// Whether findUnrecorded() can see anything in \p Object.
bool hasLocalSymbols(const llvm::object::ELFObjectFileBase &Object);

} // namespace fermata

#endif // FERMATA_TOOL_UNRECORDED_H
