// Every packing must be valid, and small cases close to the best possible.

#include "Lower/Frame/Packer.h"
#include "gtest/gtest.h"
#include <algorithm>
#include <numeric>
#include <random>

using namespace fermata;

using Items = std::vector<PackItem>;

static Range during(Point Begin, Point End) {
  return Range::unite({{Begin, End}});
}

static bool collide(const PackItem &A, uint64_t AtA, const PackItem &B,
                    uint64_t AtB) {
  return std::max(AtA, AtB) < std::min(AtA + A.Size, AtB + B.Size) &&
         A.Live.overlaps(B.Live);
}

static void expectValid(const Items &All, const Packing &Result) {
  ASSERT_EQ(Result.Offsets.size(), All.size());
  uint64_t End = 0;
  for (size_t I = 0; I != All.size(); ++I) {
    uint64_t At = Result.Offsets[I];
    EXPECT_EQ(At % All[I].Alignment, 0U) << I;
    EXPECT_EQ(At, All[I].FixedOffset.value_or(At)) << I;
    for (size_t J = 0; J != I; ++J)
      ASSERT_FALSE(collide(All[I], At, All[J], Result.Offsets[J]))
          << I << " and " << J;
    End = std::max(End, At + All[I].Size);
  }
  EXPECT_EQ(Result.Size, End);
}

/// Taken in the order of a best packing, no item lands higher than it lies
/// there. So the lowest free offset, in every order, finds the best size.
static uint64_t bestSize(const Items &All) {
  std::vector<size_t> Order(All.size());
  std::iota(Order.begin(), Order.end(), 0);
  uint64_t Best = UINT64_MAX;
  std::vector<uint64_t> At(All.size());
  do {
    uint64_t End = 0;
    for (auto Next = Order.begin(); Next != Order.end(); ++Next) {
      const PackItem &Item = All[*Next];
      uint64_t &Offset = At[*Next] = 0;
      while (std::any_of(Order.begin(), Next, [&](size_t J) {
        return collide(Item, Offset, All[J], At[J]);
      }))
        Offset += Item.Alignment;
      End = std::max(End, Offset + Item.Size);
    }
    Best = std::min(Best, End);
  } while (std::ranges::next_permutation(Order).found);
  return Best;
}

static Items randomItems(std::mt19937 &Random, size_t Count, Point Horizon) {
  Items All;
  while (All.size() != Count) {
    uint64_t Alignment = uint64_t{1} << Random() % 5;
    std::vector<Segment> Parts(1 + Random() % 2);
    for (Segment &S : Parts) {
      S.Begin = Random() % Horizon;
      S.End = S.Begin + 1 + Random() % 4;
    }
    All.push_back(
        {Alignment * (1 + Random() % 3), Alignment, Range::unite(Parts)});
  }
  return All;
}

TEST(Packer, PacksNothing) { EXPECT_EQ(pack({}).Size, 0U); }

TEST(Packer, PutsTwoItemsWhereOneWas) {
  Items All{
      {256, 8, during(0, 1)}, {128, 8, during(1, 2)}, {128, 8, during(1, 2)}};
  expectValid(All, pack(All));
  EXPECT_EQ(pack(All).Size, 256U);
}

TEST(Packer, FillsTheGapBetweenFixedItems) {
  Items All{{16, 8, Range::always(), 0},
            {32, 32, Range::always(), 32},
            {1, 1, Range::always()},
            {8, 8, during(0, 1)}};
  expectValid(All, pack(All));
  EXPECT_EQ(pack(All).Size, 64U);
}

TEST(Packer, PutsScalarsBeforeLargeObjects) {
  Items All{{16, 8, Range::always(), 0},
            {256, 8, during(0, 1)},
            {256, 8, during(1, 2)},
            {8, 8, Range::always()},
            {1, 1, Range::always()}};
  Packing Result = pack(All);
  // The byte stays last, where it needs no padding.
  EXPECT_EQ(Result.Offsets, (std::vector<uint64_t>{0, 24, 24, 16, 280}));
  EXPECT_EQ(Result.Size, 281U);
}

TEST(Packer, IsValidWithFixedEmptyAndOddItems) {
  for (unsigned Seed = 0; Seed != 500 && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    Items All = randomItems(Random, Random() % 40, 20);
    for (PackItem &Item : All) {
      if (Random() % 3 == 0)
        Item.Size = Random() % 20;
      if (Random() % 10 == 0)
        Item.Live = {};
    }
    All.push_back({16, 8, Range::always(), 0});
    All.push_back({1 + Random() % 40, 16, Range::always(), 32});
    expectValid(All, pack(All));
  }
}

TEST(Packer, IsValidWhenItCutsTheSearchShort) {
  for (unsigned Seed = 0; Seed != 3; ++Seed) {
    std::mt19937 Random(Seed);
    Items All = randomItems(Random, 1500, 6);
    expectValid(All, pack(All));
  }
}

TEST(Packer, IsNearlyAlwaysBest) {
  constexpr unsigned Cases = 1000;
  unsigned Optimal = 0;
  uint64_t Total = 0, BestTotal = 0;
  for (unsigned Seed = 0; Seed != Cases && !HasFailure(); ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    Items All = randomItems(Random, 2 + Seed % 5, 8);
    Packing Result = pack(All);
    uint64_t Best = bestSize(All);
    expectValid(All, Result);
    EXPECT_GE(Result.Size, Best);
    Optimal += Result.Size == Best;
    Total += Result.Size;
    BestTotal += Best;
  }
  RecordProperty("optimal", Optimal);
  EXPECT_GE(Optimal, Cases * 95 / 100);
  EXPECT_LE(Total * 100, BestTotal * 101);
}
