// Gathers the records of objects, archives, programs and saved reports.

#ifndef FERMATA_TOOL_LOAD_H
#define FERMATA_TOOL_LOAD_H

#include "Scope.h"

namespace fermata {

/// Reads all of \p Paths into one record, with the largest frame first. Copies
/// of an inline function are merged. Calls between them are added, and paths
/// open from the current directory. Warns of files that have no record.
llvm::Expected<Record> loadRecords(llvm::ArrayRef<std::string> Paths);

/// Says that \p F, one of R.Unrecorded, has no record.
std::string describeUnrecorded(const Record &R, const FunctionRecord &F);
void warnOfUnrecorded(const Record &R, const Scope &Only);

} // namespace fermata

#endif // FERMATA_TOOL_LOAD_H
