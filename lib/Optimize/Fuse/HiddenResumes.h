// A generator that can nest is resumed through a pointer in its own promise,
// which names the innermost one. That pointer never changes in a generator that
// does not nest, but only its inlined code can show this. So fusion guesses it,
// guards the call, and inlines. If the guess was right, the propagation through
// the frame then proves it, and the guard folds.

#ifndef FERMATA_OPTIMIZE_FUSE_HIDDENRESUMES_H
#define FERMATA_OPTIMIZE_FUSE_HIDDENRESUMES_H

#include "Model/Summary.h"
#include "Optimize/Fuse/Propagation.h"

namespace fermata {

/// Guards the calls in \p F that probably resume one of \p Frames, and inlines
/// small callees that probably do. Returns whether it changed anything.
bool exposeResumes(llvm::Function &F, const FrameGroup &Frames,
                   const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_HIDDENRESUMES_H
