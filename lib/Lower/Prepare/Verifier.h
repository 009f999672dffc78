// Checks a function against the documented contract of the llvm.coro.*
// intrinsics. All later steps rely on what is checked here.

#ifndef FERMATA_LOWER_PREPARE_VERIFIER_H
#define FERMATA_LOWER_PREPARE_VERIFIER_H

#include "llvm/IR/Function.h"
#include "llvm/Support/Error.h"

namespace fermata {

llvm::Error verifyInput(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_VERIFIER_H
