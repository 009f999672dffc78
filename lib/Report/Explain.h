// Puts into words why a frame stays on the heap.

#ifndef FERMATA_REPORT_EXPLAIN_H
#define FERMATA_REPORT_EXPLAIN_H

#include "Model/HeapReason.h"
#include "Report/HandleLoss.h"
#include <string>

namespace fermata {

struct Explanation {
  std::string Reason;
  /// What the user could change.
  std::string Advice;
};

Explanation explain(const HeapReason &Why);

/// The advice is empty unless a change beside the call would help.
Explanation explain(const HandleLoss &Loss);

/// What is left to do about a call that nothing will elide. \p MayBePlain says
/// that the callee never waits, and is the user's to change.
std::string adviseWithoutElision(CacheUse Cache, bool MayBePlain);

} // namespace fermata

#endif // FERMATA_REPORT_EXPLAIN_H
