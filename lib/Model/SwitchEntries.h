// What the optimizer may ask of the lowering of a switched-resume coroutine,
// and what it gets back. With an empty request it gets the plain lowering: a
// ramp that allocates, one resume function and one destroy function.

#ifndef FERMATA_MODEL_SWITCHENTRIES_H
#define FERMATA_MODEL_SWITCHENTRIES_H

#include "Model/Coroutine.h"
#include "Model/Header.h"

namespace fermata {

struct SwitchRequest {
  enum Storage : uint8_t {
    Heap,
    /// The frame is a local of the ramp, which outlives it.
    Stack,
    /// The ramp allocates, and SwitchEntries::Start takes an owner's memory.
    HeapOrOwner,
  };
  Storage Where = Heap;

  /// The states that share each resume function. If empty, all share one.
  llvm::SmallVector<llvm::SmallVector<unsigned>> ResumeGroups;

  /// Make SwitchEntries::Resume even if there are several groups.
  bool NeedsResume = false;
  /// Make SwitchEntries::Finish.
  bool NeedsFinish = false;
  /// The ramp must do nothing but call Start with a null frame.
  bool RampMustForward = false;
  /// Reserve a pointer and a byte at spareWordOffset(). The lowering never
  /// touches them.
  bool HasSpareWord = false;

  bool isPlaceable() const { return Where == HeapOrOwner; }
};

/// What the optimizer may learn of a frame before it makes its request.
struct FrameEstimate {
  uint64_t Size;
  /// The frame needs more alignment than its allocator gives.
  bool IsOverAligned;
};

inline uint64_t spareWordOffset(const llvm::Function &F) {
  const llvm::DataLayout &DL = F.getDataLayout();
  PromiseLayout Promise = getPromiseLayout(F);
  return alignTo(promiseOffset(Promise.Alignment, DL) + Promise.Size,
                 DL.getPointerABIAlignment(0));
}

/// What other code needs to create and drive a frame directly. It may use these
/// only on frames that this module's copy of the coroutine has made.
struct SwitchEntries {
  /// The ramp with one more parameter: memory that the owner supplies.
  llvm::Function *Start = nullptr;
  /// Resumes from any state.
  llvm::Function *Resume = nullptr;
  /// Each resumes from some of the states.
  llvm::SmallVector<llvm::Function *> Groups;
  llvm::Function *Destroy = nullptr;
  /// Destroys a frame that Start made and that is in FinalState.
  llvm::Function *Finish = nullptr;

  /// The bytes that an owner must supply, and those that the ramp allocates.
  uint64_t Size = 0, AllocationSize = 0;
  llvm::Align Alignment;
  uint64_t StateOffset = 0;
  llvm::ConstantInt *FinalState = nullptr;
  /// No exception can leave it done in another state.
  bool IsDoneOnlyInFinalState = false;
  /// Of the byte that is 1 in a frame on the heap, if there is a Start.
  uint64_t HeapFlagOffset = 0;
  /// The offset and size of each field that only the ramp stores.
  llvm::SmallVector<std::pair<uint64_t, uint64_t>> ConstantFields;
};

} // namespace fermata

#endif // FERMATA_MODEL_SWITCHENTRIES_H
