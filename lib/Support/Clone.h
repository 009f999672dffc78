// Makes new functions from the code of another. Every copy goes through here,
// and takes over only what is listed as safe. LLVM's CloneFunction copies every
// attribute, and under -g it duplicates distinct metadata such as the type
// identifiers of control-flow integrity.

#ifndef FERMATA_SUPPORT_CLONE_H
#define FERMATA_SUPPORT_CLONE_H

#include "Support/DebugInfo.h"

namespace fermata {

/// Declares an internal function that is compiled for the same target, and with
/// the same hardening, as \p Original. It makes none of the original's
/// promises, such as nounwind or norecurse.
llvm::Function *declareCopy(llvm::Function &Original, llvm::FunctionType *Type,
                            const llvm::Twine &Suffix);

/// Declares a copy that takes the parameters of \p Original and one more
/// pointer. It throws only if the original may.
llvm::Function *declareCopyWithPointer(llvm::Function &Original,
                                       const llvm::Twine &Suffix);

/// Fills \p To, which takes at least the parameters of \p From, with the body
/// of
/// \p From. \p Map receives the copy of each block and value.
void copyBody(llvm::Function &From, llvm::Function &To,
              llvm::ValueToValueMapTy &Map);

} // namespace fermata

#endif // FERMATA_SUPPORT_CLONE_H
