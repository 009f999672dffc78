// Lowers the operations on a handle. They need only the header that the ABI
// defines, and no frame layout:
//
//   call @llvm.coro.resume(ptr %h)    =>    %resume = load ptr, ptr %h
//                                           call fastcc void %resume(ptr %h)

#ifndef FERMATA_LOWER_PREPARE_HANDLES_H
#define FERMATA_LOWER_PREPARE_HANDLES_H

#include "llvm/IR/Function.h"

namespace fermata {

/// A resume or destroy function that does nothing.
llvm::Function *getNoopFunction(llvm::Module &M);

/// Lowers resume, destroy, done, promise, noop and subfn.addr.
void lowerHandleOperations(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_HANDLES_H
