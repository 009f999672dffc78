// The transfer functions of the ownership analysis: how one instruction changes
// the Facts of a path.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_EFFECTS_H
#define FERMATA_OPTIMIZE_OWNERSHIP_EFFECTS_H

#include "Model/Header.h"
#include "Optimize/Ownership/EscapeAnalysis.h"
#include "Optimize/Ownership/Facts.h"

namespace fermata {

/// For an instruction that is neither a call nor a terminator.
void apply(llvm::Instruction &I, Facts &Known, EscapeAnalysis &Memory);

/// Returns false if \p Call is not memcpy, memmove or memset.
bool applyMemoryIntrinsic(llvm::CallBase &Call, Facts &Known,
                          EscapeAnalysis &Memory);

/// Forgets what \p Call may overwrite.
void clobberArguments(llvm::CallBase &Call, Facts &Known,
                      EscapeAnalysis &Memory);

/// The entry of the followed coroutine that \p Call calls, if any.
std::optional<HeaderWord> entryCalled(llvm::CallBase &Call, const Facts &Known);

/// Starts to follow the coroutine that \p Call, of a ramp, has made. Returns
/// false if the ramp could reach its result in a way that its summary does not
/// know.
bool receiveHandle(llvm::CallBase &Call, const Summary &Callee, Facts &Known,
                   EscapeAnalysis &Memory);

/// Whether \p Call, of a ramp, takes over the followed coroutine.
bool adopts(llvm::CallBase &Call, const Summary &Callee, const Facts &Known);

/// Whether it may do so, but the proof of that was given up.
bool mayAdopt(llvm::CallBase &Call, const Summary &Callee, const Facts &Known);

/// Forgets what a call that adopts may overwrite, except the handle that it is
/// given.
void forgetUnadopted(llvm::CallBase &Call, const Summary &Callee, Facts &Known,
                     EscapeAnalysis &Memory);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_EFFECTS_H
