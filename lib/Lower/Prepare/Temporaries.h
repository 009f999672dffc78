// The inliner ends the lifetimes of a callee's locals where it returns, but not
// where it unwinds. They would seem to be live at every later suspend, though a
// local of an ordinary function can be live at none.

#ifndef FERMATA_LOWER_PREPARE_TEMPORARIES_H
#define FERMATA_LOWER_PREPARE_TEMPORARIES_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Marks the locals of an ordinary function, before it is inlined.
void markTemporaries(llvm::Function &F);

/// Ends the lifetimes of marked locals, in a coroutine that has just had
/// functions inlined into it.
void endTemporaries(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_TEMPORARIES_H
