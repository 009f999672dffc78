// Splits a coroutine in normal form: liveness, plan, check, emit.

#ifndef FERMATA_LOWER_SPLIT_H
#define FERMATA_LOWER_SPLIT_H

#include "Lower/Frame/FramePlan.h"
#include "Model/SwitchEntries.h"
#include "llvm/Analysis/TargetTransformInfo.h"

namespace fermata {

struct SplitResult {
  /// The new functions, callees first.
  llvm::SmallVector<llvm::Function *> Created;
  /// Only in the switch ABI.
  SwitchEntries Entries;
};

/// Handles the allocas whose address is retained before coro.begin; see
/// Lower/Normalize/FixedAddresses.h. Must run before the other functions here.
/// Returns whether \p C no longer describes the function.
llvm::Expected<bool> fixEscapedAddresses(const Coroutine &C);

/// Sees the plan, and the bytes that will be allocated, before the IR changes.
using PlanObserver = llvm::function_ref<void(const Liveness &,
                                             const FramePlan &, uint64_t Size)>;

/// Leaves the ramp in the coroutine's function. Only the switch ABI reads
/// \p Request.
llvm::Expected<SplitResult> split(const Coroutine &C,
                                  const SwitchRequest &Request,
                                  const llvm::TargetTransformInfo &Target,
                                  PlanObserver Observe);

/// What split() would make of a switched-resume frame, without changing any IR.
llvm::Expected<FrameEstimate> estimateFrame(const Coroutine &C);

} // namespace fermata

#endif // FERMATA_LOWER_SPLIT_H
