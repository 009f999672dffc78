// A barrier is an empty piece of inline assembly that may read and write one
// object:
//
//   call void asm sideeffect "", "*m,~{memory}"(ptr %object)
//       memory(argmem: readwrite)
//
// It makes no machine code. It has no alias metadata, so no pass moves an
// access of the object past it, whatever the metadata of that access says, and
// wherever the code is inlined.

#ifndef FERMATA_SUPPORT_BARRIER_H
#define FERMATA_SUPPORT_BARRIER_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace fermata {

/// Whether the target of \p M is known to compile barriers.
bool supportsBarriers(const llvm::Module &M);

/// Whether loads in \p M may have !invariant.group, and so see through
/// barriers.
inline bool hasInvariantGroups(const llvm::Module &M) {
  return M.getModuleFlag("StrictVTablePointers");
}

void createBarrier(llvm::IRBuilderBase &B, llvm::Value *Object);

bool isBarrier(const llvm::Instruction &I);

/// Drops the metadata by which \p Access claims not to overlap another.
void dropAliasMetadata(llvm::Instruction &Access);

} // namespace fermata

#endif // FERMATA_SUPPORT_BARRIER_H
