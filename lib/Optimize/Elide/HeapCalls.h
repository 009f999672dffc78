// Makes a call that stays on the heap cost no more than with LLVM's lowering.
// Its ramp has been kept from the inliner, in case a caller would turn out to
// own the frame.

#ifndef FERMATA_OPTIMIZE_ELIDE_HEAPCALLS_H
#define FERMATA_OPTIMIZE_ELIDE_HEAPCALLS_H

#include "Report/CallSites.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

/// Inlines the ramps that the inliner would have, once no frame of \p F can be
/// elided any more. Reports those calls first. Returns whether it inlined any.
bool inlineHeapRamps(llvm::Function &F, const Summaries &Coroutines,
                     HeapCallReporter &Reporter,
                     llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_HEAPCALLS_H
