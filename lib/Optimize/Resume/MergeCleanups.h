// Merges duplicate cleanup code in a destroy function. A coroutine that ended
// with an exception nearly always needs the same cleanup as one that finished
// normally, but has its own copy of that code. LLVM merges single blocks and
// not whole regions, so it would keep both copies and the dispatch on the
// state:
//
//   switch i8 %state, label %failed [i8 2, label %finished]
//
// If the code from %failed on equals that from %finished on, this becomes
//
//   switch i8 %state, label %finished [i8 2, label %finished]
//
// and later simplification removes the copy.

#ifndef FERMATA_OPTIMIZE_RESUME_MERGECLEANUPS_H
#define FERMATA_OPTIMIZE_RESUME_MERGECLEANUPS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// If the first successor of the dispatch in \p Destroy (a switch's default) is
/// equivalent to another successor, redirects it there and returns true.
bool mergeEqualCleanups(llvm::Function &Destroy);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_MERGECLEANUPS_H
