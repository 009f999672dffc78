// A frame on the heap stays valid until it is destroyed. An elided frame can
// lose its storage earlier: longjmp, thread cancellation or a fiber switch
// abandons a stack, and an arena is released as a whole. No program can observe
// that unless a pointer into the frame has escaped, which is the case if
//
//  - unknown code or memory may have a pointer to its header, to its promise or
//    to a local that is in scope at a suspend point,
//  - the same is true of a coroutine that it calls, which may be elided in it,
//  or
//  - an argument or the result of a coroutine whose handle escapes leads to
//    such a pointer.

#ifndef FERMATA_OPTIMIZE_OWNERSHIP_FRAMEESCAPE_H
#define FERMATA_OPTIMIZE_OWNERSHIP_FRAMEESCAPE_H

#include "Model/Summary.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace fermata {

/// What the body of a coroutine does with pointers into its own frame.
struct FrameEscapeInfo {
  /// The value for Summary::Flow.
  std::shared_ptr<const PointerFlow> Flow;
  /// Whether the frame escapes, given that the coroutine ends within its ramp
  /// function. While it runs, its locals are those of an ordinary function.
  bool EscapesFromRamp = true;
  Witnesses AnalyzedCallees;
};

/// Must see the unsplit coroutine \p F before any frame is elided into it.
FrameEscapeInfo analyzeFrameEscape(llvm::Function &F,
                                   const Summaries &Coroutines,
                                   const llvm::TargetLibraryInfo &TLI);

/// Whether the frame of \p C may escape on a path through its ramp function
/// that ends in \p FinalTransfer. Adds to \p AnalyzedCallees if it does not.
bool mayEscapeBefore(const Coroutine &C, llvm::BasicBlock *FinalTransfer,
                     const Summaries &Coroutines,
                     const llvm::TargetLibraryInfo &TLI,
                     Witnesses &AnalyzedCallees);

struct NonEscapingFrames {
  /// The calls of ramp functions whose frames do not escape.
  llvm::SmallPtrSet<const llvm::CallBase *, 8> Calls;
  Witnesses AnalyzedCallees;
};

NonEscapingFrames findNonEscapingFrames(llvm::Function &Caller,
                                        const Summaries &Coroutines,
                                        const llvm::TargetLibraryInfo &TLI);

} // namespace fermata

#endif // FERMATA_OPTIMIZE_OWNERSHIP_FRAMEESCAPE_H
