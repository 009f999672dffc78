// An alloca that must survive a suspend cannot move into the frame if its
// address was already retained before coro.begin. It needs one address for the
// whole life of the coroutine:
//
//  - In the switch ABI, it is allocated on the heap when the ramp starts.
//  - In the other ABIs no code computes the frame, so coro.begin moves up.

#ifndef FERMATA_LOWER_NORMALIZE_FIXEDADDRESSES_H
#define FERMATA_LOWER_NORMALIZE_FIXEDADDRESSES_H

#include "Model/Coroutine.h"
#include "llvm/Support/Error.h"

namespace fermata {

/// The function stays in normal form, but \p C no longer describes it.
llvm::Error assignFixedAddresses(const Coroutine &C,
                                 llvm::ArrayRef<llvm::AllocaInst *> Objects);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_FIXEDADDRESSES_H
