// Under -fermata-poison, a program checks as it runs what elision has proved or
// was promised: a child is destroyed before its owner takes the bytes back.

#ifndef FERMATA_OPTIMIZE_ELIDE_LIFETIMECHECKS_H
#define FERMATA_OPTIMIZE_ELIDE_LIFETIMECHECKS_H

#include "Model/Coroutine.h"

namespace fermata {

/// Makes \p C overwrite its header as it gives up its frame, which is what
/// insertLifetimeChecks() looks for. Keeps the normal form.
void recordDestruction(const Coroutine &C);

/// Traps where the lifetime of \p Frame starts or ends while the child that
/// \p Site made there still exists. Unless \p HasEnds, it ends with its owner.
void insertLifetimeChecks(llvm::CallBase &Site, llvm::AllocaInst &Frame,
                          bool HasEnds);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_LIFETIMECHECKS_H
