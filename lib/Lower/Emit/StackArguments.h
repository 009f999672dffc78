// LLVM 22's x86 back end miscompiles guaranteed tail calls with arguments on
// the stack, which an async function with many parameters makes:
//
//  - It takes every `musttail` call for a plain jump, and neither stores such
//    arguments nor pops the caller's.
//  - It may leave out the prologue on a path that needs no stack frame, and yet
//    pop there the room that the prologue makes for the arguments of another.

#ifndef FERMATA_LOWER_EMIT_STACKARGUMENTS_H
#define FERMATA_LOWER_EMIT_STACKARGUMENTS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Steers \p F around both faults, and returns whether it changed. This weakens
/// what the IR says of its calls, so it should follow all optimization.
bool protectStackArguments(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_STACKARGUMENTS_H
