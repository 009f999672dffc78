// Nothing reads the state of a running coroutine. So a first resume function
// that can enter only one state may store it at once. Where the ramp and this
// function are inlined into an owner, the ramp's stores are then plainly dead:
//
//   store 0, %frame.state     ; the ramp           store 1, %frame.state
//   store %x, %pointer                      =>     store %x, %pointer
//   store 1, %frame.state

#ifndef FERMATA_OPTIMIZE_RESUME_EARLYSTATE_H
#define FERMATA_OPTIMIZE_RESUME_EARLYSTATE_H

#include "Model/SwitchEntries.h"

namespace fermata {

/// For a coroutine that has just been split, if its first resume function
/// serves one state.
void storeStateEarly(const llvm::Function &Ramp, const SwitchEntries &Entries);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_EARLYSTATE_H
