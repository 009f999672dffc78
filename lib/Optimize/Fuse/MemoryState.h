// The abstract values and abstract memory of fusion's dataflow analysis: what
// an SSA value, or the bytes of the frames being fused, may hold at one point.

#ifndef FERMATA_OPTIMIZE_FUSE_MEMORYSTATE_H
#define FERMATA_OPTIMIZE_FUSE_MEMORYSTATE_H

#include "Support/IR.h"
#include <map>

namespace fermata {

/// Whether a value of type \p T is an ordinary pointer, or an integer of the
/// same size.
bool canHoldAddress(llvm::Type *T, const llvm::DataLayout &DL);

/// The values that something may have. Each is an address in one of the frames,
/// a constant, or Unknown. Unknown stands for any value that does not point
/// into the frames, or for any value at all once an address has escaped. An
/// address may have any type that canHoldAddress() accepts.
class ValueSet {
public:
  static constexpr Location Unknown{};

  /// The empty set, which is the bottom of the lattice.
  ValueSet() = default;
  explicit ValueSet(Location Only) : Items{Only} {}
  static ValueSet unknown() { return ValueSet(Unknown); }

  static bool isAddress(Location Item) {
    return llvm::isa_and_nonnull<llvm::AllocaInst>(Item.Base);
  }
  static llvm::Constant *asConstant(Location Item) {
    return llvm::dyn_cast_or_null<llvm::Constant>(Item.Base);
  }

  /// Adds \p More to this set. Too many constants are widened to Unknown. So
  /// are too many addresses, but then the result is false, and the caller must
  /// treat the frames as escaped.
  [[nodiscard]] bool add(const ValueSet &More);

  bool hasAddress() const { return llvm::any_of(Items, isAddress); }
  /// The only element, if there is exactly one and it is not Unknown.
  std::optional<Location> single() const;
  /// This set without null, for a pointer that is known to be dereferenced.
  ValueSet withoutNull() const;
  /// The same bits as values of type \p T, which must be able to hold each
  /// address in the set.
  ValueSet as(llvm::Type *T) const;

  const Location *begin() const { return Items.begin(); }
  const Location *end() const { return Items.end(); }
  bool operator==(const ValueSet &) const = default;

private:
  llvm::SmallVector<Location, 2> Items;
};

/// The contents of the frames at one point. Bytes with no cell are Unknown.
class MemoryState {
public:
  /// An address in the frames has escaped: the analysis has lost track of it,
  /// or code that is not analyzed may have it.
  bool HasEscaped = false;

  /// Adds \p More to \p To. If the set drops an address, that is an escape.
  void unite(ValueSet &To, const ValueSet &More) {
    HasEscaped |= !To.add(More);
  }

  /// What a load may return. Reading an address in part, or as a type that
  /// cannot hold it, counts as an escape.
  ValueSet load(Location From, llvm::Type *T, const llvm::DataLayout &DL);
  /// Overwrites \p Size bytes. A null constant in \p New stands for that many
  /// zero bytes, whatever its type.
  void store(Location To, uint64_t Size, const ValueSet &New);
  /// Forgets bytes that may or may not have been overwritten.
  void mayClobber(Location At, uint64_t Size);
  void
  forgetIf(llvm::function_ref<bool(Location, uint64_t Size, const ValueSet &)>
               Forget);
  /// Joins this state with \p Other, where two paths meet.
  void merge(const MemoryState &Other);

  bool operator==(const MemoryState &) const = default;

private:
  struct Cell {
    uint64_t Size;
    ValueSet Holds;
    bool operator==(const Cell &) const = default;
  };
  llvm::SmallVector<std::pair<Location, Cell>, 2>
  overlapping(Location At, uint64_t Size) const;

  std::map<Location, Cell> Cells;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_FUSE_MEMORYSTATE_H
