// LLVM's GlobalsAA finds the static variables whose address is never stored,
// and concludes that no loaded pointer points into them. It runs once, before
// the inliner, and no pass beside the inliner can invalidate it. But a spill
// stores such an address in the frame:
//
//   %p = getelementptr @busy, %i        %p = load ptr, %frame.24
//   suspend                        =>   store i32 0, ptr %p   ; writes @busy
//   store i32 0, ptr %p

#ifndef FERMATA_PIPELINE_GLOBALSAA_H
#define FERMATA_PIPELINE_GLOBALSAA_H

#include "llvm/IR/PassManager.h"

namespace fermata {

/// Replaces the cached analysis if \p Split, the functions that a split has
/// just made, have proved it wrong.
void refreshGlobalsAA(llvm::ArrayRef<llvm::Function *> Split,
                      llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_PIPELINE_GLOBALSAA_H
