// On a GPU, allocas have an address space of their own, which cannot name the
// frame. A local can move into the frame only if all that reaches it does so
// through a generic pointer:
//
//                                            %all = addrspacecast %local to ptr
//   %p = gep ptr addrspace(5) %local, 4  =>  %p = gep ptr %all, 4
//   store i32 0, ptr addrspace(5) %p         store i32 0, ptr %p

#ifndef FERMATA_LOWER_PREPARE_ADDRESSSPACES_H
#define FERMATA_LOWER_PREPARE_ADDRESSSPACES_H

#include "llvm/IR/Instructions.h"

namespace fermata {

/// Rewrites the accesses of \p Local. Other uses, such as an argument of a
/// call, keep their address space.
void useGenericPointers(llvm::AllocaInst &Local);

/// Whether useGenericPointers() has left no such use.
bool hasOnlyGenericUses(const llvm::AllocaInst &Local);

/// Replaces \p U, a use of such a local, by the generic pointer \p Address.
void replaceGenericUse(llvm::Use &U, llvm::Value *Address);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_ADDRESSSPACES_H
