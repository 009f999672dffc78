// Undoes what LLVM's canonical form costs a short resume function in moves and
// jumps. Nothing here changes the control flow graph.

#ifndef FERMATA_OPTIMIZE_RESUME_PEEPHOLES_H
#define FERMATA_OPTIMIZE_RESUME_PEEPHOLES_H

#include "llvm/Analysis/AliasAnalysis.h"

namespace fermata {

void applyPeepholes(llvm::Function &F, llvm::AAResults &AA);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_PEEPHOLES_H
