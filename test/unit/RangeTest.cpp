// Compares Range with a plain set of bits.

#include "Support/Range.h"
#include "gtest/gtest.h"
#include <bitset>
#include <random>

using namespace fermata;

static constexpr Point Horizon = 48;
using Bits = std::bitset<Horizon>;

static std::vector<Segment> randomSegments(std::mt19937 &Random) {
  std::vector<Segment> Parts(Random() % 6);
  for (Segment &S : Parts) {
    S.Begin = Random() % Horizon;
    S.End = std::min<Point>(Horizon, S.Begin + Random() % 10);
  }
  return Parts;
}

static Bits bitsOf(const std::vector<Segment> &Parts) {
  Bits Points;
  for (Segment S : Parts)
    for (Point P = S.Begin; P != S.End; ++P)
      Points.set(P);
  return Points;
}

/// \p R must be the one right list of segments for \p Points.
static void expectExactly(const Range &R, Bits Points) {
  std::vector<Segment> Runs;
  for (Point P = 0; P != Horizon; ++P) {
    if (Points[P] && (P == 0 || !Points[P - 1]))
      Runs.push_back({P, P});
    if (Points[P])
      ++Runs.back().End;
  }
  EXPECT_EQ(R.segments(), Runs);
}

TEST(Range, JoinsSegmentsThatTouch) {
  Range R = Range::unite({{4, 6}, {9, 9}, {1, 4}, {7, 8}});
  EXPECT_EQ(R.segments(), (std::vector<Segment>{{1, 6}, {7, 8}}));
}

TEST(Range, AlwaysMeetsAllButTheEmptyRange) {
  Range Late = Range::unite({{4'000'000'000, 4'000'000'001}});
  EXPECT_TRUE(Range::always().covers(Late));
  EXPECT_TRUE(Range::always().overlaps(Late));
  EXPECT_FALSE(Range::always().overlaps(Range()));
}

TEST(Range, AgreesWithBits) {
  for (unsigned Seed = 0; Seed != 2000 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    std::vector<Segment> PartsA = randomSegments(Random);
    std::vector<Segment> PartsB = randomSegments(Random);
    Range A = Range::unite(PartsA), B = Range::unite(PartsB);
    Bits InA = bitsOf(PartsA), InB = bitsOf(PartsB);

    expectExactly(A, InA);
    expectExactly(A & B, InA & InB);
    expectExactly(A | B, InA | InB);
    EXPECT_EQ(A.empty(), InA.none());
    EXPECT_EQ(A.length(), InA.count());
    EXPECT_EQ(A.overlaps(B), (InA & InB).any());
    EXPECT_EQ(A.covers(B), (InB & ~InA).none());

    std::vector<Point> Marks;
    Bits Positions;
    for (Point P = 0; P != Horizon; ++P) {
      EXPECT_EQ(A.contains(P), InA[P]);
      if (InB[P]) {
        Positions[Marks.size()] = InA[P];
        Marks.push_back(P);
      }
    }
    expectExactly(A.positionsIn(Marks), Positions);
  }
}
