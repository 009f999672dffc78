// Gives each entry the count that a profile implies: the sum of the counts of
// the blocks where it continues. A coroutine that is called once and resumed a
// million times then has a hot resume function.

#ifndef FERMATA_LOWER_EMIT_PROFILE_H
#define FERMATA_LOWER_EMIT_PROFILE_H

#include "Model/Coroutine.h"

namespace fermata {

class ReentryCounts {
public:
  /// Must see the coroutine before its suspends are cut.
  explicit ReentryCounts(const Coroutine &C);

  /// Sets the count of the entry that \p Dispatch is in, and the weights of
  /// \p Dispatch if it is a switch with a case for each of \p Reentries.
  void annotate(llvm::Instruction &Dispatch,
                llvm::ArrayRef<llvm::BasicBlock *> Reentries) const;

private:
  bool HasProfile;
  llvm::DenseMap<const llvm::BasicBlock *, uint64_t> Counts;
};

} // namespace fermata

#endif // FERMATA_LOWER_EMIT_PROFILE_H
