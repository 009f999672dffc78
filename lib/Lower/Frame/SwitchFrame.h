// What the switched-resume ABI asks of a frame, and of its allocation.

#ifndef FERMATA_LOWER_FRAME_SWITCHFRAME_H
#define FERMATA_LOWER_FRAME_SWITCHFRAME_H

#include "Lower/Frame/FramePlan.h"
#include "Model/SwitchEntries.h"

namespace fermata {

FrameConstraints switchRules(const Coroutine &C, const Liveness &Live,
                             const SwitchRequest &Request);

/// Whether the frame must be aligned beyond what its allocator guarantees.
bool needsRealignment(const Coroutine &C, const Liveness &Live);

/// The bytes that the ramp asks of its allocator.
uint64_t allocationSize(const Coroutine &C, const FramePlan &Plan);

} // namespace fermata

#endif // FERMATA_LOWER_FRAME_SWITCHFRAME_H
