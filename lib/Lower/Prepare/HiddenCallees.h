// A retcon or async coroutine has no `ret` until it is split, so a caller that
// sees it too early concludes that the call never returns. Front ends therefore
// pass such a callee through llvm.coro.prepare.*. LLVM's own passes would
// remove that intrinsic too soon, so an opaque function takes its place:
//
//   %f = call @llvm.coro.prepare.retcon(@f)   =>   %f = call @fermata.hide(@f)

#ifndef FERMATA_LOWER_PREPARE_HIDDENCALLEES_H
#define FERMATA_LOWER_PREPARE_HIDDENCALLEES_H

#include "llvm/IR/Function.h"

namespace fermata {

void replacePrepareIntrinsics(llvm::Function &F);

/// Hides \p Ramp in the callers that call it directly.
void hideFromCallers(llvm::Function &Ramp);

/// Shows \p F all its callees but unsplit coroutines. Returns whether any was
/// hidden.
bool revealSplitCallees(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_HIDDENCALLEES_H
