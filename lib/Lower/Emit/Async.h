// The async ABI, whose frame is the tail of a context that the caller
// allocates.

#ifndef FERMATA_LOWER_EMIT_ASYNC_H
#define FERMATA_LOWER_EMIT_ASYNC_H

#include "Lower/Emit/Body.h"

namespace fermata {

FrameConstraints asyncRules(const Coroutine &C);

/// Adds one continuation for each suspend to \p Created, and writes the size of
/// the context into the async function pointer.
void emitAsync(const Body &Source,
               llvm::SmallVectorImpl<llvm::Function *> &Created);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_ASYNC_H
