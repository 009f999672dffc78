// Merges the copies of a function that several translation units define.

#ifndef FERMATA_TOOL_MERGE_H
#define FERMATA_TOOL_MERGE_H

#include "Report/Record.h"

namespace fermata {

/// Leaves one copy of each function in \p R, and sorts them by name.
void mergeCopies(Record &R);

} // namespace fermata

#endif // FERMATA_TOOL_MERGE_H
