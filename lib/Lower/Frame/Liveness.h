// Finds what must survive a suspend, and at which points it needs its bytes. It
// changes no IR.

#ifndef FERMATA_LOWER_FRAME_LIVENESS_H
#define FERMATA_LOWER_FRAME_LIVENESS_H

#include "Lower/Frame/Timeline.h"
#include "Model/Coroutine.h"
#include "llvm/ADT/MapVector.h"

namespace fermata {

struct Liveness {
  Timeline Time;

  /// The instructions whose effect or result resumed code needs. The others
  /// are left out of it, and so keep nothing alive.
  llvm::DenseSet<const llvm::Instruction *> NeededWhenResumed{};

  /// The SSA values that cross a suspend, from definition to last reload.
  llvm::MapVector<llvm::Value *, Range> Values{};

  /// The allocas that must lie in the frame.
  struct Object {
    Range Live;
    /// It may be reached through pointers that do not name it.
    bool Escapes;
    /// Code that the split does not rewrite may access it: it escapes, or is
    /// passed to a call.
    bool HasForeignAccesses;
    /// Resumed code accesses it, or uses a value computed from its address.
    bool IsUsedWhenResumed;
    /// The instructions before which a new lifetime first uses its bytes.
    llvm::SmallVector<llvm::Instruction *, 1> FirstUses;
  };
  llvm::MapVector<llvm::AllocaInst *, Object> Objects{};

  /// The allocas that stay on the stack though a suspend lies between the start
  /// of their lifetime and an access, with the times from the one to the other.
  llvm::MapVector<llvm::AllocaInst *, Range> Interrupted{};

  /// The first points of all reentries.
  Range Reentries{};

  /// Where any of Values and Objects may start to hold data. As in a register
  /// allocator, interference is tested only here: two that hold data together
  /// were both live when the later one was defined.
  std::vector<Point> Definitions{};

  /// Lists what is live at each suspend.
  void print(const Coroutine &C, llvm::raw_ostream &OS) const;
};

/// Fails on what crosses a suspend but cannot be stored.
llvm::Expected<Liveness> analyzeLiveness(const Coroutine &C);

/// Whether the lowering keeps the operand \p U in resumed code. It drops the
/// handles that some intrinsics take.
bool isKeptOperand(const llvm::Use &U);

/// The part of analyzeLiveness() that fills Objects, given all else.
void findFrameObjects(const Coroutine &C, Liveness &Live);

} // namespace fermata

#endif // FERMATA_LOWER_FRAME_LIVENESS_H
