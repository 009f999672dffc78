// Estimates the size of the entries that a coroutine in normal form will get.

#ifndef FERMATA_MODEL_CODESIZE_H
#define FERMATA_MODEL_CODESIZE_H

#include "Model/Coroutine.h"

namespace fermata {

/// The instructions of \p BB that are likely to make code.
unsigned blockSize(const llvm::BasicBlock *BB);

/// Those of an entry that starts at \p From.
unsigned entrySize(llvm::BasicBlock *From);

} // namespace fermata

#endif // FERMATA_MODEL_CODESIZE_H
