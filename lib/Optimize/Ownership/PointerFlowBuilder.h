// Translates a function into the constraints of Model/PointerFlow.h. Small
// callees are expanded at each call. A coroutine counts as one ordinary
// function, whose call runs all of its body, so a resumption adds nothing.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_POINTERFLOWBUILDER_H
#define FERMATA_OPTIMIZE_OWNERSHIP_POINTERFLOWBUILDER_H

#include "Model/Summary.h"
#include "Support/IR.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace fermata {

struct PointerFlowOptions {
  /// No callee is expanded once there are this many constraints.
  size_t MaxConstraints;
  /// Whether a local of the function is a PointerFlow::SuspendedLocal.
  llvm::function_ref<bool(llvm::AllocaInst &)> IsSuspendedLocal = nullptr;
  /// If not null, only paths within these blocks are translated.
  const BlockSet *Blocks = nullptr;
};

struct FunctionPointerFlow {
  PointerFlow Flow;
  /// The value of llvm.coro.begin, if the function is a coroutine.
  PointerFlow::Variable Handle = PointerFlow::Empty;
  /// For each call of a ramp in the function itself, the half-open range of
  /// the variables of its expansion. Empty if the call was not expanded.
  llvm::DenseMap<const llvm::CallBase *,
                 std::pair<PointerFlow::Variable, PointerFlow::Variable>>
      RampCalls{};
};

FunctionPointerFlow buildPointerFlow(llvm::Function &F,
                                     const Summaries &Coroutines,
                                     const llvm::TargetLibraryInfo &TLI,
                                     const PointerFlowOptions &Options);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_POINTERFLOWBUILDER_H
