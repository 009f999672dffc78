// The alignment of the blocks that a coroutine's allocator returns.

#ifndef FERMATA_MODEL_ALLOCATORALIGNMENT_H
#define FERMATA_MODEL_ALLOCATORALIGNMENT_H

#include "Support/IR.h"

namespace fermata {

/// Returns the alignment that the llvm.coro.id call \p Id guarantees. In C++,
/// that is the alignment of an operator new with no alignment parameter.
inline llvm::Align getAllocatorAlignment(const llvm::CallBase &Id) {
  return llvm::cast<llvm::ConstantInt>(Id.getArgOperand(0))
      ->getMaybeAlignValue()
      .value_or(defaultAlignment(Id.getDataLayout()));
}

} // namespace fermata

#endif // FERMATA_MODEL_ALLOCATORALIGNMENT_H
