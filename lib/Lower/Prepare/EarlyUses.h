// Handles allocas that belong in the frame but are used before coro.begin, when
// the frame does not exist yet. Such an alloca is split in two:
//
//   %x = alloca i64                 %early = alloca i64, !coro.outside.frame
//                                   %x = alloca i64
//   store i64 1, ptr %x             store i64 1, ptr %early
//   call @llvm.coro.begin     =>    call @llvm.coro.begin
//                                   call @llvm.memcpy(%x, %early, 8)
//   call @use(ptr %x)               call @use(ptr %x)
//
// That is correct only if the old address has no effect after the copy.

#ifndef FERMATA_LOWER_PREPARE_EARLYUSES_H
#define FERMATA_LOWER_PREPARE_EARLYUSES_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

namespace fermata {

/// Whether \p Object has a use that \p Begin does not dominate, other than a
/// lifetime marker.
bool hasEarlyUse(const llvm::AllocaInst &Object, const llvm::Instruction &Begin,
                 const llvm::DominatorTree &DT);

/// Whether \p Object can move to another address at \p Begin. Before \p Begin,
/// its address must only be dereferenced or compared, or be the operand of
/// instructions that can be repeated afterwards.
bool isRelocatable(llvm::AllocaInst &Object, llvm::Instruction &Begin,
                   const llvm::DominatorTree &DT);

/// Moves the relocatable \p Object to \p Address at the insertion point of
/// \p B: copies its contents, and recomputes from \p Address each earlier value
/// that later code uses.
void relocateObject(llvm::AllocaInst &Object, llvm::Value *Address,
                    llvm::IRBuilderBase &B, const llvm::DominatorTree &DT);

/// Moves \p Begin and the allocation that it uses to the start of the function,
/// so that no use is early. Returns false, and changes nothing, unless those
/// are in the entry block and depend on no other code.
bool hoistBegin(llvm::Instruction &Begin);

/// Splits each of the relocatable \p Objects that has an early use in two: one
/// for the ramp's stack, and a copy for the frame. Returns whether it split
/// any.
bool separateEarlyUses(llvm::ArrayRef<llvm::AllocaInst *> Objects,
                       llvm::Instruction &Begin);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_EARLYUSES_H
