// Swift marks the `self` of an accessor as captures(none), though the accessor
// yields an address within it, and uses it again when resumed:
//
//   %pair = call swiftcc @modify(ptr noalias %buffer, ptr captures(none) %self)
//   suspend
//   call swiftcc %continuation(ptr %buffer, i1 false)
//
// Believing that, the optimizer deletes the stores to %self, and the lowering
// leaves it out of the frame.

#ifndef FERMATA_LOWER_PREPARE_SWIFTACCESSORS_H
#define FERMATA_LOWER_PREPARE_SWIFTACCESSORS_H

#include "llvm/IR/Module.h"

namespace fermata {

/// Takes that attribute from whatever may be an accessor, or a call of one.
void letAccessorsCapture(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_SWIFTACCESSORS_H
