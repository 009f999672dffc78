// Repairs debug records after InstCombine. When it folds `x ^ 97` into the phi
// that is x, it describes x by the new phi, which holds x ^ 97. The IR keeps no
// sign of that, so the records are compared before and after the pass.

#ifndef FERMATA_LOWER_DEBUG_FOLDEDPHIS_H
#define FERMATA_LOWER_DEBUG_FOLDEDPHIS_H

#include "llvm/IR/PassInstrumentation.h"

namespace fermata {

/// Only for the own variables of unsplit coroutines.
void watchForFoldedPhis(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace fermata

#endif // FERMATA_LOWER_DEBUG_FOLDEDPHIS_H
