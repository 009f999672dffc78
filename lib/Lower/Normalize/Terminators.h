// Rewrites the control flow that a split cannot copy, or that leaves no place
// for a spill or a reload. Afterwards only branches, switches, invokes and the
// terminators of exception handling carry values from block to block.

#ifndef FERMATA_LOWER_NORMALIZE_TERMINATORS_H
#define FERMATA_LOWER_NORMALIZE_TERMINATORS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// A block's address would name only one of its copies. Numbers take its place:
///
///   indirectbr %label, [%a, %b]     =>     switch %label, [1, %a; 2, %b]
void lowerComputedGotos(llvm::Function &F);

/// Passes the outputs of each asm goto through memory.
void demoteAsmGotoOutputs(llvm::Function &F);

/// Passes the phis of funclet pads through memory.
void demoteFuncletPhis(llvm::Function &F);

/// Gives each invoke whose result is used a normal destination of its own.
void separateInvokeResults(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_NORMALIZE_TERMINATORS_H
