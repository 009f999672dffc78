// Carries summaries to the link step. An exported ramp does nothing but pass
// its arguments and a null frame to its Start, and has its summary as an
// attribute. Wherever LTO brings the ramp, it so brings the Start and the size
// that fit.
//
// Bitcode may be optimized again before the link. Start is therefore a hidden
// global, whose parameters no pass may change, and the ramp's shape is checked
// when the summary is read.

#ifndef FERMATA_OPTIMIZE_ELIDE_EXPORT_H
#define FERMATA_OPTIMIZE_ELIDE_EXPORT_H

#include "Model/Summary.h"

namespace fermata {

/// Whether callers in other modules could use a summary of \p Ramp. An inline
/// coroutine needs none, since it is compiled wherever it is called.
bool canExport(const llvm::Function &Ramp);

/// For a ramp that has just been split with SwitchRequest::RampMustForward.
void exportSummary(llvm::Function &Ramp, const Summary &S);

/// Lets the link step inline the Start of each exported ramp.
void finishExports(llvm::Module &M);

/// Moves the summaries of the exported ramps that \p M defines to \p
/// Coroutines. Returns whether there were any.
bool importSummaries(llvm::Module &M, Summaries &Coroutines);

/// The call of Start, if \p Ramp does nothing but forward to that.
llvm::CallInst *findStartCall(llvm::Function &Ramp);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_EXPORT_H
