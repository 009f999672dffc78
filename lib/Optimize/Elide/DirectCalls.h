// Calls the functions of a known coroutine directly, not through its header:
//
//   %h = call @f()                         %h = call @f()
//   %resume = load ptr, ptr %h      =>     call @f.resume(%h)
//   call %resume(%h)

#ifndef FERMATA_OPTIMIZE_ELIDE_DIRECTCALLS_H
#define FERMATA_OPTIMIZE_ELIDE_DIRECTCALLS_H

#include "Model/Summary.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

/// Returns whether it changed any call.
bool makeCallsDirect(llvm::Function &F, const Summaries &Coroutines,
                     llvm::FunctionAnalysisManager &FAM);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_DIRECTCALLS_H
