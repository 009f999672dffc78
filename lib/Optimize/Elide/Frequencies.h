// Estimates how often each block runs in the whole life of a function. LLVM's
// block frequencies would take each suspend for a likely way out.

#ifndef FERMATA_OPTIMIZE_ELIDE_FREQUENCIES_H
#define FERMATA_OPTIMIZE_ELIDE_FREQUENCIES_H

#include "llvm/IR/Dominators.h"

namespace fermata {

class Frequencies {
public:
  Frequencies(llvm::Function &F, const llvm::DominatorTree &Tree);

  /// 1 for a block that runs once. A profile is used if there is one.
  double of(const llvm::Instruction &I) const {
    return PerCall.lookup(I.getParent());
  }

private:
  llvm::DenseMap<const llvm::BasicBlock *, double> PerCall;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_FREQUENCIES_H
