// Assigns offsets to the fields of a frame. Two items may share bytes only if
// their live ranges do not overlap, and the aim is the smallest total size.
// This file does not depend on LLVM.

#ifndef FERMATA_LOWER_FRAME_PACKER_H
#define FERMATA_LOWER_FRAME_PACKER_H

#include "Support/Range.h"
#include <optional>
#include <span>

namespace fermata {

struct PackItem {
  uint64_t Size;
  uint64_t Alignment; ///< A power of two.
  Range Live;
  std::optional<uint64_t> FixedOffset = std::nullopt;
};

struct Packing {
  std::vector<uint64_t> Offsets; ///< One for each item.
  uint64_t Size = 0;             ///< Not rounded up to any alignment.
};

/// Items with a fixed offset must not conflict with each other.
Packing pack(std::span<const PackItem> Items);

} // namespace fermata

#endif // FERMATA_LOWER_FRAME_PACKER_H
