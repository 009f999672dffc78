// A call that reads no memory may still depend on the thread, as pthread_self
// and the address of a thread_local do. InstCombine would sink it to its only
// user, past a suspend and so onto another thread. A second user beside the
// call keeps it where the source put it:
//
//   %self = call @pthread_self()      =>      %self = call @pthread_self()
//                                             call @llvm.fake.use(%self)

#ifndef FERMATA_LOWER_PREPARE_THREADPINS_H
#define FERMATA_LOWER_PREPARE_THREADPINS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Whether \p V is such a call, or may turn out to be one.
bool mayDependOnThread(const llvm::Value *V);

/// Clang passes a thread_local to its constructor as a constant, which would
/// name another object after a suspend. This makes such an address a call.
void computeThreadLocalAddresses(llvm::Module &M);

/// Must run after anything is inlined into a coroutine, before InstCombine.
void pinThreadDependentValues(llvm::Function &F);

/// With a profile, LLVM inlines and runs InstCombine before LowerPass can renew
/// a coroutine's pins. So each function that may be inlined brings its own.
void pinInCallees(llvm::Module &M);

/// Returns whether there were any pins.
bool unpinThreadDependentValues(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_THREADPINS_H
