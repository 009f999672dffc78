// The abstract state of the ownership analysis: what is known for certain at
// one point of one path. It records which values and memory hold a coroutine's
// handle, and the constants that decide whether the handle is destroyed.
// Dropping a fact is always sound.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_FACTS_H
#define FERMATA_OPTIMIZE_OWNERSHIP_FACTS_H

#include "Model/Summary.h"
#include <map>

namespace fermata {

/// What is known about one value.
struct Fact {
  enum Kind : uint8_t {
    Unknown,
    Number, ///< The constant Base.
    Handle, ///< Offset bytes into the frame.
    Entry,  ///< The word at Offset in the frame's header.
    Local,  ///< Offset bytes into Base, a variable or an argument.
    Inside, ///< Somewhere in Base.
  };
  Kind Is = Unknown;
  llvm::Value *Base = nullptr;
  int64_t Offset = 0;

  static Fact number(llvm::Value *Constant) { return {Number, Constant}; }
  static Fact handle(int64_t Offset = 0) { return {Handle, nullptr, Offset}; }
  bool pointsToLocal() const { return Is == Local || Is == Inside; }
  explicit operator bool() const { return Is != Unknown; }
  bool operator==(const Fact &) const = default;
};

class Facts {
public:
  /// The coroutine whose handle is being tracked. If another coroutine takes
  /// ownership of it, the analysis goes on with that coroutine's handle
  /// instead.
  const Summary *Followed = nullptr;
  /// A lower bound on how often the tracked coroutine has been resumed.
  unsigned Resumes = 0;
  bool IsDestroyed = false;

  Fact valueOf(llvm::Value *V, const llvm::DataLayout &DL) const;
  Fact memberOf(llvm::Value *Aggregate, int64_t Member) const;
  /// Replaces all that is known of \p V.
  void define(llvm::Value *V, Fact New);
  void defineMember(llvm::Value *Aggregate, int64_t Member, Fact New);
  void copyMembers(llvm::Value *To, const Facts &Source, llvm::Value *From);
  void forgetValuesIf(llvm::function_ref<bool(llvm::Value *)> Forget);

  Fact load(Location From, uint64_t Size) const;
  void store(Location To, uint64_t Size, Fact New);
  /// Copies the facts about \p Size bytes at \p From to \p To. The caller must
  /// have clobbered the destination first.
  void copy(Location To, Location From, uint64_t Size);
  void clobber(Location At, uint64_t Size);
  void clobber(llvm::Value *Base);
  void clobberIf(llvm::function_ref<bool(llvm::Value *)> Forget);
  bool knowsAnythingIn(llvm::Value *Base) const;
  /// Visits each pointer into the frame that is stored in the object \p Base,
  /// with its offset in \p Base and the offset in the frame that it points to.
  void forEachHandleIn(
      llvm::Value *Base,
      llvm::function_ref<void(int64_t At, int64_t IntoFrame)> Visit) const;

  size_t size() const { return Values.size() + Memory.size(); }

  /// Drops every fact about the tracked handle.
  void forgetHandle();

  /// Whether the two states may be merged: they track the same coroutine, and
  /// agree on whether it is destroyed.
  bool isComparableTo(const Facts &Other) const;
  /// The number of these facts that \p Other lacks.
  size_t countMissingFrom(const Facts &Other) const;
  /// Keeps only the facts that also hold in \p Other.
  void intersect(const Facts &Other);

private:
  struct Cell {
    Fact Holds;
    uint64_t Size = 0;
    bool operator==(const Cell &) const = default;
  };
  /// Values is keyed by an SSA value and the index of an aggregate's member, or
  /// HandleSlot::Itself for the whole value. Memory is keyed by an object and a
  /// byte offset.
  std::map<Location, Cell> Values, Memory;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_FACTS_H
