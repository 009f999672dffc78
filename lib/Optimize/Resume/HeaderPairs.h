// Initializes the header of a frame with one vector copy instead of two stores:
//
//   store ptr @f.resume, ptr %frame
//   store ptr @f.destroy, ptr %frame.plus.8
//
// becomes
//
//   %pair = load <2 x ptr>, ptr @header
//   store <2 x ptr> %pair, ptr %frame
//
// Position-independent code must compute each address before it stores it, so
// the first form takes at least four instructions. The second takes two.

#ifndef FERMATA_OPTIMIZE_RESUME_HEADERPAIRS_H
#define FERMATA_OPTIMIZE_RESUME_HEADERPAIRS_H

#include "llvm/IR/PassManager.h"

namespace fermata {

/// For each pair of function addresses, the module's global that holds it.
using HeaderPairs = llvm::DenseMap<llvm::Constant *, llvm::GlobalVariable *>;

/// Rewrites the pairs of stores in \p F. No optimizer may run afterwards: it
/// would fold the load into a vector constant, which gives slower code than the
/// two stores did.
void copyHeadersWhole(llvm::Function &F, HeaderPairs &Pairs,
                      llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_RESUME_HEADERPAIRS_H
