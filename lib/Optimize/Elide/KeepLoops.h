// A loop that awaits a child in each round needs the bytes of one child. Once
// unrolled, it has a frame for each round, and their cleanups are shared, so
// the frame layout cannot tell that they take turns.

#ifndef FERMATA_OPTIMIZE_ELIDE_KEEPLOOPS_H
#define FERMATA_OPTIMIZE_ELIDE_KEEPLOOPS_H

#include "Model/Summary.h"

namespace fermata {

/// Forbids LLVM to unroll the loops of \p F that both start a coroutine and
/// suspend, unless the user has asked for that.
void keepAwaitLoopsRolled(llvm::Function &F, const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_KEEPLOOPS_H
