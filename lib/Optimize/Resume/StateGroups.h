// Decides which states share a resume function. A function of its own saves a
// state the dispatch and a large prologue, and lets a known state be inlined,
// but repeats the code that it has in common with other states.

#ifndef FERMATA_OPTIMIZE_RESUME_STATEGROUPS_H
#define FERMATA_OPTIMIZE_RESUME_STATEGROUPS_H

#include "Model/Coroutine.h"

namespace fermata {

/// The value for SwitchRequest::ResumeGroups.
llvm::SmallVector<llvm::SmallVector<unsigned>> groupStates(const Coroutine &C);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_STATEGROUPS_H
