// Solves the constraints of Model/PointerFlow.h. This is an inclusion-based,
// flow-insensitive points-to analysis that is sensitive to byte offsets. It
// also tracks which values are zero, and so skips code behind a null test or a
// flag.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_POINTSTOSOLVER_H
#define FERMATA_OPTIMIZE_OWNERSHIP_POINTSTOSOLVER_H

#include "Model/Summary.h"
#include "llvm/ADT/BitVector.h"

namespace fermata {

struct EscapedObjects {
  /// By index, the objects that unknown code or memory may have a pointer to.
  llvm::BitVector Objects;
  /// The functions whose bodies the result depends on.
  Witnesses AnalyzedCallees;
};

/// Every object escapes if the solution takes too many iterations.
EscapedObjects findEscapedObjects(const PointerFlow &Flow);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_POINTSTOSOLVER_H
