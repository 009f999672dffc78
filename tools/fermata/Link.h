// Finds the calls that go from one translation unit to a coroutine of another.

#ifndef FERMATA_TOOL_LINK_H
#define FERMATA_TOOL_LINK_H

#include "Report/Record.h"

namespace fermata {

/// Turns the references of each of \p Units into calls, where the callee is a
/// coroutine of one of them, or among \p Unrecorded. Drops the others.
void linkCalls(llvm::MutableArrayRef<Record> Units,
               llvm::ArrayRef<FunctionRecord> Unrecorded);

} // namespace fermata

#endif // FERMATA_TOOL_LINK_H
