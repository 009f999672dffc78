// The checks behind --max-frame, --require-elided and --require-lowered, which
// let a build fail on a regression. Each returns one error for each violation.

#ifndef FERMATA_TOOL_GUARDS_H
#define FERMATA_TOOL_GUARDS_H

#include "Pattern.h"
#include "Scope.h"

namespace fermata {

/// Fails for each frame that is larger than \p Limit bytes.
llvm::Error checkFrameSizes(const Record &R, const Scope &Only, uint64_t Limit);

/// Fails for each call that matches \p Callees and is not elided. Also fails if
/// nothing matches, so that a mistyped pattern does not pass silently.
llvm::Error checkElided(const Record &R, const Scope &Only,
                        const Pattern &Callees);

/// Fails for each coroutine that has no record, and if there is no way to tell.
llvm::Error checkLowered(const Record &R, const Scope &Only);

} // namespace fermata

#endif // FERMATA_TOOL_GUARDS_H
