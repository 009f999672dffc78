// Answers "which coroutine is this pointer?" for one value, by looking back to
// where it came from. The ownership analysis and the propagation of fusion ask
// other questions: where one known handle goes, and what the bytes of a frame
// hold.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_ORIGIN_H
#define FERMATA_OPTIMIZE_OWNERSHIP_ORIGIN_H

#include "Model/Summary.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

struct Origin {
  /// Null if the pointer is not known to be a handle.
  llvm::Function *Ramp = nullptr;
  /// The call that returned it, or null if it is a placed frame.
  llvm::CallBase *Creator = nullptr;
};

/// Gives the summary of the coroutine that a call starts, or null.
using SummaryLookup =
    llvm::function_ref<const Summary *(const llvm::CallBase &)>;

/// The answer holds if Creator runs the code that its summary describes.
Origin findOrigin(llvm::Value *Handle, llvm::Function &F,
                  SummaryLookup SummaryOf, llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_ORIGIN_H
