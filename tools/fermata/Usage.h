// Computes a frame's padding, and how many of its bytes are live at each
// suspend.

#ifndef FERMATA_TOOL_USAGE_H
#define FERMATA_TOOL_USAGE_H

#include "Report/Record.h"
#include <optional>

namespace fermata {

struct Usage {
  explicit Usage(const CoroutineRecord &C);

  /// The offsets of the bytes that belong to no field.
  Range Padding;
  /// For each suspend, the number of live bytes.
  std::vector<uint64_t> LiveBytes;
  /// The first suspend with the most live bytes. The frame cannot be smaller
  /// than what is live there.
  std::optional<unsigned> Peak;
};

} // namespace fermata

#endif // FERMATA_TOOL_USAGE_H
