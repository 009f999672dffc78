// Turns what the user has asked for into marks on coroutines. Clang does not
// put annotations on functions: it lists them in the global
// llvm.global.annotations.

#ifndef FERMATA_LOWER_PREPARE_ANNOTATIONS_H
#define FERMATA_LOWER_PREPARE_ANNOTATIONS_H

#include "llvm/IR/Module.h"

namespace fermata {

/// Must run before anything is inlined. "fermata-no-elide" or
/// "fermata-no-cache" on a member of a promise applies to each coroutine that
/// calls this member.
void readAnnotations(llvm::Module &M);

/// Turns optimization off for the coroutines past -fermata-bisect-limit.
void applyBisectLimit(llvm::Module &M);

} // namespace fermata

#endif // FERMATA_LOWER_PREPARE_ANNOTATIONS_H
