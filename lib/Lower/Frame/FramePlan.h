// Decides the layout of a frame: which fields it has, and at what offsets.
// Planning changes no IR, so the plan can be checked and reported on its own.

#ifndef FERMATA_LOWER_FRAME_FRAMEPLAN_H
#define FERMATA_LOWER_FRAME_FRAMEPLAN_H

#include "Lower/Frame/Liveness.h"

namespace fermata {

struct Field {
  enum Role : uint8_t {
    Header, ///< The pointers to the resume and destroy functions.
    Promise,
    State,      ///< The number of the suspend.
    OnHeap,     ///< Whether the frame must be freed.
    Allocation, ///< The block, where the frame was realigned within it.
    Spare,      ///< The block that recursive children reuse.
    Object,     ///< An alloca.
    Spill,      ///< An SSA value.
  };
  Role Is;
  uint64_t Size;
  llvm::Align Alignment;
  uint64_t Offset = 0;
  /// The alloca of an Object, or the SSA value of a Spill.
  llvm::Value *Holds = nullptr;
  Range Live = Range::always();

  std::string name() const;
};

struct FramePlan {
  std::vector<Field> Fields;
  /// Values that cross a suspend but get no field. Each is rematerialized from
  /// operands that are spilled anyway.
  llvm::SetVector<llvm::Instruction *> Recomputed;
  /// The end of the last field, not rounded up.
  uint64_t Size = 0;
  llvm::Align Alignment;
  llvm::DenseMap<const llvm::Value *, unsigned> FieldOfValue;

  const Field *find(const llvm::Value *V) const;
  const Field *find(Field::Role Role) const;

  /// For each field, whether it shares any of its bytes with another field.
  /// If \p Counts is given, only the fields that it accepts are compared.
  std::vector<bool>
  findShared(llvm::function_ref<bool(const Field &)> Counts = nullptr) const;

  /// Lists the offset, size and name of each field.
  void print(llvm::raw_ostream &OS) const;
};

/// What an ABI requires of its frames.
struct FrameConstraints {
  /// The fields that the ABI needs. Header, Promise and Spare keep the offsets
  /// given here.
  std::vector<Field> Fields;
  /// The alignment that the frame's memory has without being realigned. Spills
  /// are never aligned more strictly than this.
  llvm::Align FreeAlignment;
  /// A field that is live at any of these points shares its bytes with no
  /// other.
  Range Pinned{};
  /// Whether a frame with more than FreeAlignment needs an Allocation field.
  bool RemembersAllocation = false;
};

/// Fails if the frame would be larger than MaxFrameSize.
llvm::Expected<FramePlan> planFrame(const Coroutine &C, const Liveness &Live,
                                    const FrameConstraints &Rules);

} // namespace fermata

#endif // FERMATA_LOWER_FRAME_FRAMEPLAN_H
