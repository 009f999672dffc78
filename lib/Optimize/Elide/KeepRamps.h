// A caller can be proved to own a coroutine only while it still calls the ramp,
// and it then needs the ramp's entries as they were. So until the inliner is
// done, ramps are not inlined, and neither they nor their entries are changed
// or deleted as unused. A call of llvm.fake.use takes their addresses to that
// end. LLVM deletes that call if the ramp's body is unreachable, so the ramp's
// prefix data names the entries too.

#ifndef FERMATA_OPTIMIZE_ELIDE_KEEPRAMPS_H
#define FERMATA_OPTIMIZE_ELIDE_KEEPRAMPS_H

#include "Model/Summary.h"

namespace fermata {

void keepRamp(llvm::Function &Ramp, llvm::ArrayRef<llvm::Function *> Entries);

/// These two undo keepRamp().
void releaseEntries(llvm::Module &M);
void releaseRamps(llvm::Module &M);

/// Moves the code of a Start back into its ramp, if that has remained its only
/// caller.
void absorbUnsharedStarts(llvm::Module &M, const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_KEEPRAMPS_H
