// Swift describes the variables of an async function by #dbg_declare_value.
// Such a record holds for the whole function, wherever it stands. On an alloca
// it gives the variable's address, and on anything else its value.

#ifndef FERMATA_LOWER_PREPARE_DECLAREDVALUES_H
#define FERMATA_LOWER_PREPARE_DECLAREDVALUES_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Replaces each such record of \p F by a #dbg_declare or a #dbg_value, which
/// are all that the optimizer and the lowering know.
void replaceDeclaredValues(llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_DECLAREDVALUES_H
