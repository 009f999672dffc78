// Alias metadata says that different objects never overlap. Objects that take
// turns in the same bytes of a frame do, and LLVM must keep their accesses in
// order.
//
// The coroutine's own accesses simply lose their metadata. Those of callees,
// and of any code that an address escapes to, cannot be found, and may be
// inlined beside each other at any later time. So a barrier separates them:
//
//   call @fill(ptr %ints)                 call @fill(ptr %frame.32)
//   ...                            =>     ...
//   lifetime.start(%floats)               barrier(%frame.32)
//   call @fill(ptr %floats)               call @fill(ptr %frame.32)

#ifndef FERMATA_LOWER_EMIT_SHAREDBYTES_H
#define FERMATA_LOWER_EMIT_SHAREDBYTES_H

#include "Lower/Frame/FramePlan.h"

namespace fermata {

void protectSharedBytes(const Coroutine &C, const Liveness &Live,
                        const FramePlan &Plan);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_SHAREDBYTES_H
