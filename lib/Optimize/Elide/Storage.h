// Decides where the frames of a coroutine may lie, before it is split. Whether
// one call then uses an owner's memory is for Placement.cpp to say.

#ifndef FERMATA_OPTIMIZE_ELIDE_STORAGE_H
#define FERMATA_OPTIMIZE_ELIDE_STORAGE_H

#include "Optimize/Elide/Budget.h"
#include "Optimize/Ownership/FrameEscape.h"

namespace fermata {

/// What the pipeline knows of the place where a coroutine is split.
struct SplitContext {
  /// Callers in this module will be optimized afterwards.
  bool ServesCallers = false;

  /// The module will be optimized again with others, after a link.
  bool PrecedesLink = false;
  /// The children that were placed in its frame.
  ChildBytes Children{};
  FrameEscapeInfo Escape{};
};

struct StorageChoice {
  SwitchRequest::Storage Where = SwitchRequest::Heap;
  /// These two are as in Summary.
  bool HasCallers = false;
  std::optional<HeapReason::Kind> Obstacle;
  bool MayExport = false;
};

/// \p Estimate is called only if the size of the frame matters.
StorageChoice
chooseStorage(const Coroutine &C, const Summary &Facts,
              const SplitContext &Context,
              llvm::function_ref<std::optional<FrameEstimate>()> Estimate);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_STORAGE_H
