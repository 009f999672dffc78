// Whether code may run a second time without anyone seeing that it did.

#ifndef FERMATA_OPTIMIZE_RESUME_IDEMPOTENCE_H
#define FERMATA_OPTIMIZE_RESUME_IDEMPOTENCE_H

#include "Support/IR.h"
#include "llvm/Analysis/AliasAnalysis.h"

namespace fermata {

/// \p Prefix holds the entry of a function, and every way to each of its
/// blocks. Returns null if a copy of the function, called from anywhere in it,
/// would take the same way with the same values; or else what prevents that.
llvm::Instruction *findNonIdempotent(llvm::Function &F, const BlockSet &Prefix,
                                     llvm::AAResults &AA);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_IDEMPOTENCE_H
