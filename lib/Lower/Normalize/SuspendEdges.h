// Gives each suspend the shape that the normal form asks for.

#ifndef FERMATA_LOWER_NORMALIZE_SUSPENDEDGES_H
#define FERMATA_LOWER_NORMALIZE_SUSPENDEDGES_H

#include "llvm/IR/Function.h"

namespace fermata {

/// In the switch ABI, a suspend becomes
///
///   save:   %token = coro.save
///           ...only what publishes the handle...
///           %way = coro.suspend(%token)
///           switch %way, %exit [0, %resume; 1, %destroy]
///
/// In the other ABIs it is followed by a branch to a block that starts by
/// freezing its result, so that the result is defined after resumption.
void separateSuspendEdges(llvm::Function &F);

/// Whether \p I gives the same result on any thread at any time.
bool isMovable(const llvm::Instruction &I);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_SUSPENDEDGES_H
