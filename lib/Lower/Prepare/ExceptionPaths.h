// Repairs the exception paths in clang's IR for a coroutine, where they
// contradict [dcl.fct.def.coroutine]:
//
//  - A coroutine is done as soon as unhandled_exception() throws, also within
//    the ramp function.
//  - `noexcept` applies to the ramp function. In a resumption, an exception
//  from
//    unhandled_exception() reaches the resumer.
//  - Only the ramp function destroys the arguments that its caller passed.

#ifndef FERMATA_LOWER_PREPARE_EXCEPTIONPATHS_H
#define FERMATA_LOWER_PREPARE_EXCEPTIONPATHS_H

#include "llvm/Transforms/Coroutines/CoroInstr.h"

namespace fermata {

/// Must run before anything is inlined, and before addFailedStates().
void repairExceptionPaths(llvm::CoroBeginInst &Begin);

/// Whether \p Pad is the landing pad in which clang calls std::terminate.
bool isTerminateHandler(llvm::BasicBlock *Pad);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_EXCEPTIONPATHS_H
