// Some targets claim to support tail calls, and then stop the compiler when
// they cannot make a `musttail` one.

#ifndef FERMATA_LOWER_EMIT_TAILCALLS_H
#define FERMATA_LOWER_EMIT_TAILCALLS_H

#include "llvm/IR/Function.h"

namespace fermata {

/// Whether \p F is known to compile with a `musttail` call of an entry.
bool canGuaranteeTailCall(const llvm::Function &F);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_TAILCALLS_H
