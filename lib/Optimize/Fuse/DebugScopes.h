// Each entry has a subprogram of its own. Where LLVM merges code that came from
// two subprograms, it gives the result to neither, and the coroutine vanishes
// from backtraces and profiles. So inlined entries are made to share one.

#ifndef FERMATA_OPTIMIZE_FUSE_DEBUGSCOPES_H
#define FERMATA_OPTIMIZE_FUSE_DEBUGSCOPES_H

#include "Model/SwitchEntries.h"

namespace fermata {

/// Moves what \p Owner has inlined of \p Entries to the subprogram of \p Ramp.
void attributeToRamp(llvm::Function &Owner, const SwitchEntries &Entries,
                     const llvm::Function &Ramp);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_DEBUGSCOPES_H
