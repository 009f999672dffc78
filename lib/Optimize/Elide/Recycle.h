// A recursive child cannot lie in its parent, but the children that a parent
// has one after another can take turns in one block, and so can theirs. Each
// frame has a spare word that points to the block for its children:
//
//   %h = call @f(%n)        =>      if (!%frame.spare) %frame.spare = new(size)
//                                   %h = call @f.start(%n, %frame.spare)
//
// As the recursion unwinds, each frame notes how many unused blocks hang below
// it, and frees them if they are more than the budget for idle bytes allows.
// The frame that started the recursion frees the rest.

#ifndef FERMATA_OPTIMIZE_ELIDE_RECYCLE_H
#define FERMATA_OPTIMIZE_ELIDE_RECYCLE_H

#include "Model/Summary.h"
#include "llvm/IR/PassManager.h"

namespace fermata {

/// The calls that \p C, whose summary is \p Own, makes of itself, if no two of
/// their frames exist together. Adds what that rests on to \p RestsOn.
llvm::SmallVector<llvm::CallBase *>
findRecyclableCalls(const Coroutine &C, const Summary &Own,
                    const Summaries &Coroutines, Witnesses &RestsOn);

/// How many unused blocks of \p FrameSize bytes may be kept.
unsigned maxUnusedBlocks(uint64_t FrameSize);

/// Before the split: makes \p C manage its spare word, and marks \p Calls. The
/// function stays in normal form, but \p C no longer describes it.
/// Returns a new function that the coroutine now calls.
llvm::Function *prepareRecycling(const Coroutine &C, const Summary &Own,
                                 llvm::ArrayRef<llvm::CallBase *> Calls,
                                 uint64_t FrameSize,
                                 llvm::FunctionAnalysisManager &FAM);

/// After the split: rewrites the marked calls in \p Created, and adds to it the
/// function that they now call. It allocates with the symbol \p OperatorNew.
void finishRecycling(llvm::Function &Ramp, const SwitchEntries &Entries,
                     uint64_t SpareOffset, llvm::StringRef OperatorNew,
                     llvm::SmallVectorImpl<llvm::Function *> &Created);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_ELIDE_RECYCLE_H
