// Small operations on IR that LLVM's utilities lack.

#ifndef FERMATA_SUPPORT_IR_H
#define FERMATA_SUPPORT_IR_H

#include "Support/Host.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/MemoryLocation.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace fermata {

/// An address, as a constant distance from another one.
struct Location {
  llvm::Value *Base = nullptr;
  int64_t Offset = 0;

  Location operator+(int64_t Bytes) const { return {Base, Offset + Bytes}; }
  auto operator<=>(const Location &) const = default;
};
Location locationOf(llvm::Value *Pointer, const llvm::DataLayout &DL);

/// The bytes that a load or store touches, without alias metadata: bytes of a
/// frame may be read as one type, and then reused for another.
inline llvm::MemoryLocation bytesOf(const llvm::Instruction &Access) {
  return llvm::MemoryLocation::get(&Access).getWithoutAATags();
}

inline llvm::Intrinsic::ID intrinsicOf(const llvm::Value *V) {
  const auto *Call = llvm::dyn_cast_or_null<llvm::CallBase>(V);
  return Call ? Call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic;
}

/// The instructions of one class, in a list that survives changes to \p F.
template <typename T> llvm::SmallVector<T *> collect(llvm::Function &F) {
  llvm::SmallVector<T *> Found;
  for (llvm::Instruction &I : instructions(F))
    if (auto *Match = llvm::dyn_cast<T>(&I))
      Found.push_back(Match);
  return Found;
}

using BlockSet = llvm::SetVector<llvm::BasicBlock *>;

/// The blocks that can be reached from \p Starts, including those, when \p Next
/// gives the neighbours of a block.
template <typename Fn>
BlockSet closure(llvm::ArrayRef<llvm::BasicBlock *> Starts, Fn Next) {
  BlockSet Reached(Starts.begin(), Starts.end());
  for (size_t I = 0; I != Reached.size(); ++I)
    insertAll(Reached, Next(Reached[I]));
  return Reached;
}
BlockSet reachableFrom(llvm::ArrayRef<llvm::BasicBlock *> Starts);
/// The same, on paths where no exception is thrown.
BlockSet normallyReachableFrom(llvm::ArrayRef<llvm::BasicBlock *> Starts);

/// Visits each instruction that can run after \p From. A path ends where
/// \p Visit returns false.
void forEachLater(llvm::Instruction &From,
                  llvm::function_ref<bool(llvm::Instruction &)> Visit);

/// The instruction before which the operand \p U must be ready.
llvm::Instruction *pointOfUse(const llvm::Use &U);

/// Sets \p U, and with it the other entries of a phi for the same block.
void setUse(llvm::Use &U, llvm::Value *New);

/// Gives each use of \p I in another block a copy of its own, and erases \p I
/// if none is left.
void copyToUses(llvm::Instruction &I);

/// Where the conditional branch or switch \p Fork goes on \p Condition.
llvm::BasicBlock *successorOn(llvm::Instruction &Fork,
                              const llvm::ConstantInt &Condition);

void replaceAndErase(llvm::Instruction *Old, llvm::Value *New);

void eraseLifetimeMarkers(llvm::AllocaInst &Local);

/// Moves the static allocas to the start of \p Entry, so that they stay static
/// when that block is split.
void gatherAllocas(llvm::BasicBlock &Entry);

/// The address \p Offset bytes into the object at \p Base.
llvm::Value *createAddress(llvm::IRBuilderBase &B, llvm::Value *Base,
                           int64_t Offset, const llvm::Twine &Name = "");

/// Traps before \p Before if \p Condition holds.
void insertTrapIf(llvm::Value *Condition, llvm::BasicBlock::iterator Before);

/// The alignment that malloc and operator new give.
inline llvm::Align defaultAlignment(const llvm::DataLayout &DL) {
  return llvm::Align(uint64_t{2} * DL.getPointerSize());
}

/// The most that createAlignUp() skips in memory aligned to \p Given.
inline uint64_t slackFor(llvm::Align Wanted, llvm::Align Given) {
  return Wanted > Given ? Wanted.value() - Given.value() : 0;
}
llvm::Value *createAlignUp(llvm::IRBuilderBase &B, llvm::Value *Pointer,
                           llvm::Align Wanted);

/// Inserts a loop before \p Before over the linked list whose first node is
/// stored at \p Head. \p Body may free the node.
void createListWalk(
    llvm::Instruction *Before, llvm::Value *Head, uint64_t LinkOffset,
    llvm::function_ref<void(llvm::IRBuilderBase &, llvm::Value *)> Body);

/// Whether a sanitizer tracks the memory that \p F uses.
bool isSanitized(const llvm::Function &F);

/// A line of no source statement in \p F, for calls that the lowering adds.
llvm::DebugLoc artificialLocation(const llvm::Function &F);

} // namespace fermata

#endif // FERMATA_SUPPORT_IR_H
