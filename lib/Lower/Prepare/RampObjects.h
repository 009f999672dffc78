// The original parameters and the return object lie on the ramp's stack. When
// the coroutine first suspends, the ramp goes on: it converts the return
// object, destroys parameters, and returns. The control flow graph shows none
// of this between a suspend and the resumption, so LLVM could
//
//  - make resumed code read an original parameter in place of its copy,
//  - miss that a local can be changed through a pointer in the result,
//  - let the ramp destroy a parameter's copy as it was before the body ran, or
//  - name the return object in resumed code, which has another stack.
//
// So these objects escape until the split, and the address that the return
// object learns of itself is opaque:
//
//                                      %self = call @llvm.ptr.annotation(%r)
//   call @get_return_object(%r)   =>   call @get_return_object(%self)
//                                      call @llvm.fake.use(%r)
//   call @llvm.coro.suspend            call @llvm.coro.suspend

#ifndef FERMATA_LOWER_PREPARE_RAMPOBJECTS_H
#define FERMATA_LOWER_PREPARE_RAMPOBJECTS_H

#include "Support/IR.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

namespace fermata {

/// Keeps \p Local on the stack of the ramp function.
void markOutsideFrame(llvm::AllocaInst &Local);

void escapeRampObjects(llvm::CoroBeginInst &Begin);

/// Undoes that. An address that code in \p Resumed needs stays a value of its
/// own, which will be spilled.
void unescapeRampObjects(llvm::Function &F, const BlockSet &Resumed);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_RAMPOBJECTS_H
