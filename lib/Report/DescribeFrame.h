// Describes a planned frame in the terms of the source.

#ifndef FERMATA_REPORT_DESCRIBEFRAME_H
#define FERMATA_REPORT_DESCRIBEFRAME_H

#include "Lower/Frame/FramePlan.h"
#include "Report/Record.h"

namespace fermata {

/// Fills in the suspends, the fields and the type of the promise.
void describeFrame(const Coroutine &C, const Liveness &Live,
                   const FramePlan &Plan, CoroutineRecord &Out);

} // namespace fermata

#endif // FERMATA_REPORT_DESCRIBEFRAME_H
