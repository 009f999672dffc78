// Keeps a debugger from showing a value that a variable no longer has. In
//
//   if (retry) delay = 5;
//   co_await sleep();
//
// nothing reads delay again, so LLVM gives it no phi. It then deletes the empty
// branch with its debug record, and the old value seems to hold ever after.

#ifndef FERMATA_LOWER_DEBUG_DEADASSIGNMENTS_H
#define FERMATA_LOWER_DEBUG_DEADASSIGNMENTS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Describes a variable as unknown at each join that will get no phi for it.
/// Must run before SROA promotes the variable.
void endVariablesAtDeadJoins(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_DEADASSIGNMENTS_H
