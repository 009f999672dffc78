// A coroutine is split before its callers are known, so its functions can serve
// a frame that lies in an owner. If no owner has taken one in the end, they
// need not ask where the frame lies.

#ifndef FERMATA_OPTIMIZE_ELIDE_HEAPONLY_H
#define FERMATA_OPTIMIZE_ELIDE_HEAPONLY_H

#include "Model/Summary.h"

namespace fermata {

/// Folds those tests in each coroutine that still has Mark::Unplaced. Its
/// entries must not have been released yet.
void assumeUnplacedOnHeap(llvm::Module &M, const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_HEAPONLY_H
