// Tells the user where the frame of each call to a coroutine went, and why.

#ifndef FERMATA_REPORT_CALLSITES_H
#define FERMATA_REPORT_CALLSITES_H

#include "Model/Summary.h"

namespace fermata {

struct CallRecord;

/// The frame that \p Call makes lies in its caller's frame or on its stack.
void noteElided(llvm::CallBase &Call, uint64_t Size, bool InFrame);

/// The frame that \p Call makes reuses the block of an earlier one.
void noteRecycled(llvm::CallBase &Call);

/// Only keeps the reason on \p Call. Inlining may yet bring the call to a
/// function that owns the frame.
void noteHeap(llvm::CallBase &Call, const HeapReason &Why,
              const Summaries &Coroutines);

/// Reports the calls whose frames can no longer be elided.
class HeapCallReporter {
public:
  /// \p Calls are in one function.
  void report(llvm::ArrayRef<llvm::CallBase *> Calls,
              const Summaries &Coroutines);

  /// Also removes the reasons from the calls.
  void reportAll(llvm::Module &M, const Summaries &Coroutines);

private:
  void remarkOnce(llvm::CallBase &Call, const CallRecord &Outcome);

  /// Splitting and inlining copy a call, but one remark is enough.
  llvm::DenseSet<std::tuple<const llvm::Function *, const llvm::DIFile *,
                            unsigned, unsigned>>
      Seen;
};

} // namespace fermata

#endif // FERMATA_REPORT_CALLSITES_H
