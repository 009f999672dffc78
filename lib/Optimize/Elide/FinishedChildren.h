// On a normal path, an owner nearly always destroys a child that has finished.
// One comparison of its state then replaces the call:
//
//   call @child.destroy(%frame)   =>   if (%frame.state == final)
//                                        <the last cleanups>
//                                      else
//                                        call @child.destroy(%frame)

#ifndef FERMATA_OPTIMIZE_ELIDE_FINISHEDCHILDREN_H
#define FERMATA_OPTIMIZE_ELIDE_FINISHEDCHILDREN_H

#include "Model/Summary.h"

namespace fermata {

/// Whether the last cleanups of \p C are short enough for this.
bool isWorthFinishing(const Coroutine &C);

/// Adds the comparison to a call that destroys a frame made by Entries.Start,
/// and returns the new call of Entries.Finish.
llvm::CallBase *expectFinished(llvm::CallBase &Destroy,
                               const SwitchEntries &Entries);

/// Notes that \p Destroy ends a placed frame of \p Ramp, which has a Finish.
/// The comparison waits until the owner is split, so that it keeps nothing
/// alive.
void markPlacedDestroy(llvm::CallBase &Destroy, const llvm::Function &Ramp);

/// Gives the comparison to the marked calls that are on a normal path of a
/// function that is not cold, or where it is sure to fold. Returns whether it
/// found any.
bool expectFinishedChildren(llvm::Function &F, const Summaries &Coroutines,
                            bool IsCold);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_FINISHEDCHILDREN_H
