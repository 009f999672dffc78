// A store of `i1` writes a whole byte, but a load of `i1` reads one bit. LLVM
// may add such a load and a store of its result where the program has none, and
// so destroy the other bits of a field that shares the byte. Every access to a
// frame therefore has a type that fills its bytes:
//
//   store i1 %flag, ptr %field     =>     %byte = zext i1 %flag to i8
//                                         store i8 %byte, ptr %field

#ifndef FERMATA_LOWER_EMIT_WIDEACCESSES_H
#define FERMATA_LOWER_EMIT_WIDEACCESSES_H

#include "llvm/IR/Value.h"

namespace fermata {

/// Rewrites the loads and stores through pointers that are computed from
/// \p Frame.
void widenAccesses(llvm::Value &Frame);

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_WIDEACCESSES_H
