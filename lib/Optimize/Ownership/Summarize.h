// Works out what callers may assume of a switched-resume coroutine.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_SUMMARIZE_H
#define FERMATA_OPTIMIZE_OWNERSHIP_SUMMARIZE_H

#include "Model/Summary.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace fermata {

/// Fills the facts that do not depend on how the coroutine will be split.
Summary summarize(const Coroutine &C, const Summaries &Coroutines,
                  const llvm::TargetLibraryInfo &TLI);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_SUMMARIZE_H
