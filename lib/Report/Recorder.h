// Gathers the record of a module under -fermata-report. Until it is complete it
// is kept in metadata, which no optimization looks at.

#ifndef FERMATA_REPORT_RECORDER_H
#define FERMATA_REPORT_RECORDER_H

#include "Lower/Frame/FramePlan.h"
#include "Model/Summary.h"
#include "Report/Sites.h"

namespace fermata {

/// \p Size is what the coroutine asks of its allocator.
void recordFrame(const Coroutine &C, const Liveness &Live,
                 const FramePlan &Plan, uint64_t Size, bool IsOnStack = false);

/// Records where the frame that \p Call makes lies, once for all copies of the
/// call. This fills in the callee and the site of \p Outcome.
void recordCall(llvm::CallBase &Call, const Sites &Around, CallRecord Outcome);

/// Puts the record, even an empty one, into the object.
void emitRecord(llvm::Module &M, const Summaries &Coroutines = {});

} // namespace fermata

#endif // FERMATA_REPORT_RECORDER_H
