// A coroutine that keeps its handle to itself and never resumes it cannot be
// resumed at all. One that returns early, as for std::expected, suspends only
// to be destroyed. Its resume function would be a second copy of its body.

#ifndef FERMATA_OPTIMIZE_RESUME_NEVERRESUMED_H
#define FERMATA_OPTIMIZE_RESUME_NEVERRESUMED_H

#include "Model/Coroutine.h"
#include "Model/Summary.h"

namespace fermata {

/// Cuts the resume edges of a switched-resume coroutine that is never resumed,
/// and returns whether it was one. The function stays in normal form, but \p C
/// then no longer describes it.
bool dropResumptions(const Coroutine &C, const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_NEVERRESUMED_H
