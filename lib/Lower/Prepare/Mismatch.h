// Some repairs recognize the exact IR that clang emits. Where they do not, the
// coroutine keeps the fault that it has with LLVM's own lowering.

#ifndef FERMATA_LOWER_PREPARE_MISMATCH_H
#define FERMATA_LOWER_PREPARE_MISMATCH_H

#include "llvm/IR/Instruction.h"

namespace fermata {

/// Whether no pass has changed the coroutine \p F since clang emitted it.
bool comesStraightFromClang(llvm::Function &F);

/// Says that \p What, at \p At, was not recognized, and what \p Risk remains.
/// That is a warning where the IR comes straight from clang, which must then
/// have changed. For any other IR it is a remark.
void reportMismatch(llvm::Instruction &At, llvm::StringRef What,
                    llvm::StringRef Risk);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_MISMATCH_H
