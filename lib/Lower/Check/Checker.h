// Proves a frame plan right. It takes the offsets from the planner and the
// normal form from Model/, and does its own dataflow analysis, so that a fault
// in liveness or packing is caught here.

#ifndef FERMATA_LOWER_CHECK_CHECKER_H
#define FERMATA_LOWER_CHECK_CHECKER_H

#include "Lower/Frame/FramePlan.h"

namespace fermata {

/// Fails unless, on every path through the code that will be emitted for \p C,
///
///  - each reload finds its value, and each object what was last put in it,
///  - nothing outside the frame is needed after a suspend,
///  - no address from before coro.begin is used for an object of the frame,
///  - no field is accessed between await_suspend and its suspend, and
///  - each field is large enough, aligned, and within the frame.
llvm::Error checkPlan(const Coroutine &C, const FramePlan &Plan);

} // namespace fermata

#endif // FERMATA_LOWER_CHECK_CHECKER_H
