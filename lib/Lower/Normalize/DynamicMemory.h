// Stack memory whose size is not a constant has no place in a frame. Where it
// must survive a suspend, it moves to the heap:
//
//   %p = alloca i8, i64 %n        %p = malloc(%n), added to a list in the frame
//   ...                      =>   ...
//   coro.free                     free each block of the list; coro.free

#ifndef FERMATA_LOWER_NORMALIZE_DYNAMICMEMORY_H
#define FERMATA_LOWER_NORMALIZE_DYNAMICMEMORY_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/Error.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

namespace fermata {

/// Leaves on the stack the dynamic allocas and llvm.coro.alloca.* blocks that
/// are not used after the next suspend, and moves the others to the heap.
llvm::Error lowerDynamicMemory(llvm::CoroBeginInst &Begin);

/// Replaces \p Locals by blocks from malloc that are released just before the
/// frame. Returns the calls of malloc.
llvm::Expected<llvm::SmallVector<llvm::Instruction *>>
moveToHeap(llvm::ArrayRef<llvm::AllocaInst *> Locals,
           llvm::CoroBeginInst &Begin);

void createFree(llvm::IRBuilderBase &B, llvm::Value *Block);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_DYNAMICMEMORY_H
