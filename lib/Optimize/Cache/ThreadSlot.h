// The thread slot: one word of thread-local storage that points to the current
// thread's cache. It saves a call of pthread_getspecific() in executables.
//
// It is written in assembly, since no model of thread_local will do. An object
// for an executable may end up in a shared library, where local-exec does not
// link and initial-exec can make dlopen() fail. And LLVM keeps the address of a
// thread_local across calls, which on a fiber may return on another thread.
//
// So the slot is named only by relocations that are valid in any link, and the
// runtime uses it only if the linker has relaxed them to a constant offset from
// the thread pointer.

#ifndef FERMATA_OPTIMIZE_CACHE_THREADSLOT_H
#define FERMATA_OPTIMIZE_CACHE_THREADSLOT_H

#include "llvm/IR/Module.h"
#include <string>

namespace fermata {

/// Whether the target of \p M has a thread slot.
bool hasThreadSlot(const llvm::Module &M);

/// Returns the textual IR of these functions, with the slot's symbol as
/// `{{slot}}`:
///
///   %word @define_slot(ptr %initial_value)  Returns the offset, or zero if the
///                                           slot cannot be used. One call
///                                           only.
///   ptr @load_slot(%word %offset)
///   void @store_slot(%word %offset, ptr %value)
std::string getThreadSlotIR(const llvm::Module &M);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_CACHE_THREADSLOT_H
