// A set of integers, stored as sorted intervals. It mostly holds the program
// points of a live range, but also suspend numbers and byte offsets. This file
// does not depend on LLVM.

#ifndef FERMATA_SUPPORT_RANGE_H
#define FERMATA_SUPPORT_RANGE_H

#include <cstdint>
#include <vector>

namespace fermata {

using Point = uint32_t;

/// The points from Begin up to, but not including, End.
struct Segment {
  Point Begin, End;
  bool operator==(const Segment &) const = default;
};

/// Sorted segments that neither overlap nor touch.
class Range {
public:
  /// The range of all points.
  static Range always();

  /// Adds \p Next, which must not begin before any segment that is already
  /// here.
  void append(Segment Next);

  bool empty() const { return Segments.empty(); }
  bool contains(Point P) const;
  bool overlaps(const Range &Other) const;
  bool covers(const Range &Other) const { return (*this & Other) == Other; }
  /// The number of points in the range.
  uint64_t length() const;

  Range operator&(const Range &Other) const;
  Range operator|(const Range &Other) const;
  bool operator==(const Range &) const = default;

  /// The indices of those elements of \p Sorted that this range contains. For
  /// the range [10, 30) and the list {5, 10, 20, 40}, that is [1, 3).
  Range positionsIn(const std::vector<Point> &Sorted) const;

  /// The union of segments in any order.
  static Range unite(std::vector<Segment> Parts);

  const std::vector<Segment> &segments() const { return Segments; }

private:
  bool overlaps(Segment Other) const;

  std::vector<Segment> Segments;
};

} // namespace fermata

#endif // FERMATA_SUPPORT_RANGE_H
