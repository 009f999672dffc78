// Storage is durable if it stays valid until the frame in it is destroyed,
// whatever happens to a stack or an arena. A frame that escapes, as
// Optimize/Ownership/FrameEscape.h defines it, is elided only into such
// storage.

#ifndef FERMATA_OPTIMIZE_ELIDE_DURABLESTORAGE_H
#define FERMATA_OPTIMIZE_ELIDE_DURABLESTORAGE_H

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Function.h"

namespace fermata {

/// Whether the heap frames of the unsplit coroutine \p F are released only by
/// the coroutine itself.
bool hasDurableFrame(llvm::Function &F, const llvm::TargetLibraryInfo &TLI);

/// Whether each activation of \p F ends before the next one starts, and none
/// starts after one has been abandoned. Its locals may then be static.
bool canUseStaticStorage(const llvm::Function &F);

/// Replaces by a global variable each alloca of \p F that has
/// Mark::DurableFrame and whose address is still captured.
void moveFramesToStaticStorage(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_DURABLESTORAGE_H
