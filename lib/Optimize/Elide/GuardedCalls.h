// Where a handle is probably that of a placed child, a comparison makes sure:
//
//   %destroy = load ptr, ptr %h.destroy        if (%h == %child)
//   call %destroy(%h)                    =>      call @f.destroy(%child)
//                                              else
//                                                <as before>
//
// So a wrong guess costs time and nothing else. The child's memory must be
// reserved there, or another frame could have the same address.

#ifndef FERMATA_OPTIMIZE_ELIDE_GUARDEDCALLS_H
#define FERMATA_OPTIMIZE_ELIDE_GUARDEDCALLS_H

#include "Model/Summary.h"

namespace fermata {

/// A call through a header, and the placed frame that it probably gets.
struct GuessedCall {
  llvm::CallBase *Call;
  llvm::AllocaInst *Frame;
};

/// Whether \p Call goes through \p Word of a header, and has no guard yet.
bool isGuardable(const llvm::CallBase &Call, HeaderWord Word);

/// Returns whether it guarded any of \p Guesses, which are all in \p F.
bool guardCalls(llvm::Function &F, llvm::ArrayRef<GuessedCall> Guesses,
                const Summaries &Coroutines);

/// Guards the calls on hot paths after which a child is known to be gone. Its
/// handle may have passed through callees that hide it from makeCallsDirect().
bool guardDestroyCalls(llvm::Function &F, const Summaries &Coroutines);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_GUARDEDCALLS_H
