// The returned-continuation ABIs, retcon and retcon.once.

#ifndef FERMATA_LOWER_EMIT_RETCON_H
#define FERMATA_LOWER_EMIT_RETCON_H

#include "Lower/Emit/Body.h"

namespace fermata {

FrameConstraints retconRules(const Coroutine &C);

/// Fails if the caller's buffer holds neither the frame nor a pointer to it.
llvm::Error checkBuffer(const Coroutine &C, const FramePlan &Plan);

/// Adds one continuation for each suspend to \p Created.
void emitRetcon(const Body &Source,
                llvm::SmallVectorImpl<llvm::Function *> &Created);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_RETCON_H
