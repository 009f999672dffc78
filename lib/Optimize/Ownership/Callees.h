// The one way in which a proof may look into a callee.
//
// The body that we see must be the one that will run. That is not so for an
// inline function: the linker may keep the copy from another file, which may
// have a path that was optimized out of ours. So each function that a proof
// reads is noted as a witness, and before anything is built on the proof, its
// witnesses get internal linkage. A function that cannot get it is opaque.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_CALLEES_H
#define FERMATA_OPTIMIZE_OWNERSHIP_CALLEES_H

#include "Model/Summary.h"
#include "llvm/ADT/SetVector.h"

namespace fermata {

class Callees {
public:
  explicit Callees(const Summaries &Coroutines) : Coroutines(Coroutines) {}

  /// The function whose body runs for \p Call, with the same first arguments,
  /// or null. For llvm.coro.await.suspend.* that is the wrapper.
  llvm::Function *bodyOf(const llvm::CallBase &Call);

  /// Like bodyOf(), but notes no witness. Only for deciding whether to look, or
  /// for a look whose result is thrown away unless bodyOf() follows.
  llvm::Function *peek(const llvm::CallBase &Call) const;

  /// The summary of the coroutine that \p Call starts, or null.
  const Summary *summaryOf(const llvm::CallBase &Call);

  /// Says that \p Calls will be made to run this module's copy of a coroutine,
  /// whatever its linkage. Replaces what an earlier call said.
  void assume(llvm::ArrayRef<llvm::CallBase *> Calls, const Summary *Callee);

  /// Whether summaryOf() finds a summary for \p Call with no assumption.
  bool hasReliableSummary(const llvm::CallBase &Call) const;

  Witnesses witnesses() const { return Witnesses(Read.begin(), Read.end()); }

private:
  bool canPin(const llvm::Function &F) const;

  const Summaries &Coroutines;
  /// canPinDefinition() looks at every use of a function.
  mutable llvm::DenseMap<const llvm::Function *, bool> CanPin;
  llvm::SmallVector<const llvm::CallBase *> AssumedCalls;
  const Summary *Assumed = nullptr;
  llvm::SetVector<llvm::Value *> Read;
};

/// Whether calls in this module run this module's body of \p F, or could be
/// made to by pinDefinition().
bool canPinDefinition(const llvm::Function &F);
void pinDefinition(llvm::Function &F);

void pinWitnesses(const Witnesses &Functions);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_CALLEES_H
