// Tells the user about the frame of each coroutine, in remarks and in the
// record.

#ifndef FERMATA_REPORT_FRAMES_H
#define FERMATA_REPORT_FRAMES_H

#include "Lower/Frame/FramePlan.h"
#include "Model/SwitchEntries.h"

namespace fermata {

/// \p Size is what the coroutine asks of its allocator.
void reportFrame(const Coroutine &C, const Liveness &Live,
                 const FramePlan &Plan, uint64_t Size,
                 const SwitchRequest &Request);

/// Speaks up if \p ChildBytes make a frame of \p Size many times larger.
void remarkOnGrowth(const llvm::Function &Ramp, uint64_t Size,
                    uint64_t ChildBytes);

} // namespace fermata

#endif // FERMATA_REPORT_FRAMES_H
