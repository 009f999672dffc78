// Set operations on sorted lists of intervals.

#include "Support/Range.h"
#include <algorithm>
#include <limits>

using namespace fermata;

Range Range::always() {
  Range All;
  All.append({0, std::numeric_limits<Point>::max()});
  return All;
}

void Range::append(Segment Next) {
  if (Next.Begin >= Next.End)
    return;
  if (!empty() && Segments.back().End >= Next.Begin)
    Segments.back().End = std::max(Segments.back().End, Next.End);
  else
    Segments.push_back(Next);
}

bool Range::overlaps(Segment Other) const {
  auto It = std::ranges::upper_bound(Segments, Other.Begin, {}, &Segment::End);
  return It != Segments.end() && It->Begin < Other.End;
}

bool Range::contains(Point P) const { return overlaps(Segment{P, P + 1}); }

bool Range::overlaps(const Range &Other) const {
  bool IsShorter = Segments.size() < Other.Segments.size();
  const Range &Few = IsShorter ? *this : Other,
              &Many = IsShorter ? Other : *this;
  return std::ranges::any_of(Few.Segments,
                             [&](Segment S) { return Many.overlaps(S); });
}

uint64_t Range::length() const {
  uint64_t Sum = 0;
  for (Segment S : Segments)
    Sum += S.End - S.Begin;
  return Sum;
}

Range Range::operator&(const Range &Other) const {
  Range Both;
  auto A = Segments.begin(), B = Other.Segments.begin();
  while (A != Segments.end() && B != Other.Segments.end()) {
    Both.append({std::max(A->Begin, B->Begin), std::min(A->End, B->End)});
    ++(A->End < B->End ? A : B);
  }
  return Both;
}

Range Range::operator|(const Range &Other) const {
  std::vector<Segment> Parts = Segments;
  Parts.insert(Parts.end(), Other.Segments.begin(), Other.Segments.end());
  return unite(std::move(Parts));
}

Range Range::positionsIn(const std::vector<Point> &Sorted) const {
  auto Position = [&](Point P) {
    return Point(std::ranges::lower_bound(Sorted, P) - Sorted.begin());
  };
  Range Positions;
  for (Segment S : Segments)
    Positions.append({Position(S.Begin), Position(S.End)});
  return Positions;
}

Range Range::unite(std::vector<Segment> Parts) {
  std::ranges::sort(Parts, {}, &Segment::Begin);
  Range Either;
  for (Segment S : Parts)
    Either.append(S);
  return Either;
}
