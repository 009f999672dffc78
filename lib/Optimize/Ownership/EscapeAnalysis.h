// Finds the memory whose every write can be seen, so that a handle stored in it
// can be followed. Unlike LLVM's capture tracking, this lets a pointer go
// anywhere if it is only read through: a reader cannot take a handle away from
// its owner.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_ESCAPEANALYSIS_H
#define FERMATA_OPTIMIZE_OWNERSHIP_ESCAPEANALYSIS_H

#include "Optimize/Ownership/Callees.h"
#include <map>

namespace fermata {

class EscapeAnalysis {
public:
  /// For pointers in \p F, and in the functions that it calls.
  EscapeAnalysis(llvm::Function &F, Callees &Calls);

  using Filter = llvm::function_ref<bool(const llvm::Instruction &)>;

  /// What happens to the memory behind \p Pointer, here and in callees. A write
  /// by an instruction that \p IsLate accepts counts as an escape.
  Access accessThrough(llvm::Value *Pointer, Filter IsLate = nullptr);

  /// What \p Call does through its argument \p N.
  Access accessBy(const llvm::CallBase &Call, unsigned N);

  bool doesNotEscape(llvm::Value *Base) {
    return accessThrough(Base) != Access::Escapes;
  }

  /// Whether all writes through \p Result, an sret parameter, stay within its
  /// type. A constructor may also reach the members or elements beside it.
  bool staysInResult(llvm::Argument &Result);

  /// The same, for the sret argument of \p Call.
  bool staysInResult(const llvm::CallBase &Call) {
    const Summary *Ramp = Calls.summaryOf(Call);
    return Ramp && Ramp->StaysInResult;
  }

  /// Whether \p Call runs while the handle of the coroutine around it is
  /// published, so that the coroutine may be resumed or destroyed meanwhile.
  bool runsWhilePublished(const llvm::CallBase &Call) const {
    return Publishing.contains(&Call);
  }

  /// Forgets all answers, after a change of what Callees assumes.
  void clear();

private:
  Access accessOfUse(llvm::Use &U, Filter IsLate);
  Access accessByBody(const llvm::CallBase &Call, unsigned N);
  bool isOnlyReadThrough(Location Slot);
  bool isOnlyRead(llvm::Instruction &Merged);

  Callees &Calls;
  llvm::SmallPtrSet<const llvm::CallBase *, 8> Publishing;
  llvm::DenseMap<const llvm::Value *, Access> Cache;
  std::map<Location, bool> OnlyRead;
  unsigned Depth = 0;
};

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_ESCAPEANALYSIS_H
