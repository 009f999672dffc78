// Conditional constant propagation through the memory of placed frames.
//
// LLVM gives up on a frame, since it holds its own address or that of another,
// and since paths for exceptions pass it to calls. Those paths are often dead,
// but only if the frame's state is assumed known until proved otherwise.

#ifndef FERMATA_OPTIMIZE_FUSE_PROPAGATION_H
#define FERMATA_OPTIMIZE_FUSE_PROPAGATION_H

#include "Support/IR.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Instructions.h"

namespace fermata {

/// Frames, each with the offset and size of the fields that only its ramp
/// writes.
using FrameGroup =
    llvm::MapVector<llvm::AllocaInst *,
                    llvm::ArrayRef<std::pair<uint64_t, uint64_t>>>;

/// Folds the loads and branches of \p F that the frames decide. If nothing else
/// can see the frames, deletes the unread stores that keep them from SROA.
void propagateThroughFrames(llvm::Function &F, const FrameGroup &Frames);

/// The values of \p F that are probably one address in the frames. This assumes
/// that no other code replaces an address that the frames hold.
llvm::DenseMap<llvm::Value *, Location>
guessAddresses(llvm::Function &F, const FrameGroup &Frames);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_PROPAGATION_H
