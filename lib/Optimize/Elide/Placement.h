// Heap elision. A coroutine that its caller always destroys gets a local of
// that caller for its frame:
//
//   %h = call @child(%x)             %frame = alloca [40 x i8]
//   ...                       =>     call @child.start(%x, %frame)
//   destroy(%h)                      ...
//                                    destroy(%frame)
//
// Where the caller is a coroutine too, its own layout then decides whether that
// local lies in its frame, and what shares the bytes.

#ifndef FERMATA_OPTIMIZE_ELIDE_PLACEMENT_H
#define FERMATA_OPTIMIZE_ELIDE_PLACEMENT_H

#include "Optimize/Elide/Budget.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace fermata {

/// Whether \p F calls a coroutine of this module.
bool callsCoroutine(llvm::Function &F, const Summaries &Coroutines);

/// Returns nothing if no frame was placed.
std::optional<ChildBytes> placeChildren(llvm::Function &F,
                                        const Summaries &Coroutines,
                                        const llvm::TargetLibraryInfo &TLI);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_PLACEMENT_H
