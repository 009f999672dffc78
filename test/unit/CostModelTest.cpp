// Checks the choices of the cost model, and that none breaks a limit.

#include "Optimize/Elide/CostModel.h"
#include "gtest/gtest.h"
#include <algorithm>
#include <random>

using namespace fermata;

/// A parent whose body waits once at each of \p Count places.
static CostModel parentWithWaits(unsigned Count) {
  CostModel Model;
  Model.Waits.assign(Count, {1, true});
  Model.MaxSize = 16384;
  Model.MaxIdle = 1024;
  return Model;
}

static CostModel::Child childAt(unsigned Wait, uint64_t Size, double Worth) {
  return {Size, 0, Worth, true, {Wait}, {Wait}};
}

TEST(CostModel, PlacesALargeChildThatIsNeverIdle) {
  CostModel Model = parentWithWaits(1);
  Model.Children = {childAt(0, 8000, 192)};
  CostModel::Choice Choice = Model.choose();
  EXPECT_FALSE(Choice.Refusals[0]);
  EXPECT_EQ(Choice.Idle, 0U);
}

TEST(CostModel, CountsOnlyTheLargestOfChildrenThatTakeTurns) {
  CostModel Model = parentWithWaits(2);
  Model.Children = {childAt(0, 200, 192), childAt(1, 300, 192)};
  EXPECT_EQ(Model.choose().Size, 300U);
}

TEST(CostModel, RefusesOnlyTheChildThatWouldLieIdle) {
  CostModel Model = parentWithWaits(2);
  Model.Children = {childAt(0, 900, 192), childAt(1, 100, 192)};
  CostModel::Choice Choice = Model.choose();
  EXPECT_TRUE(Choice.Refusals[0]);
  EXPECT_FALSE(Choice.Refusals[1]);
}

TEST(CostModel, NoWorthBuysMoreThanTheLimitOfIdleBytes) {
  for (unsigned Seed = 0; Seed != 2000; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    unsigned Waits = 1 + Random() % 4;
    CostModel Model = parentWithWaits(Waits);
    for (unsigned Count = Random() % 6; Count; --Count)
      Model.Children.push_back(childAt(Random() % Waits, Random() % 3000, 1e9));

    CostModel::Choice Choice = Model.choose();
    std::vector<uint64_t> Used(Waits);
    for (size_t N = 0; N != Model.Children.size(); ++N)
      if (!Choice.Refusals[N])
        Used[Model.Children[N].MustExist[0]] += Model.Children[N].Size;
    auto [Least, Most] = std::ranges::minmax(Used);
    ASSERT_EQ(Choice.Size, Most);
    ASSERT_LE(Most - Least, Model.MaxIdle);
  }
}
