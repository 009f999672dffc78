// The solver and the encoding of pointer constraints.

#include "Optimize/Ownership/PointsToSolver.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

namespace {
class PointsTo : public testing::Test {
protected:
  using Variable = PointerFlow::Variable;

  Variable define(PointerFlow::Kind Operation, Variable Source = {},
                  int32_t Bytes = 0) {
    Variable Target = Flow.createVariable();
    Flow.Constraints.push_back({Operation, Guard, Target, Source, {}, Bytes});
    return Target;
  }
  void store(Variable Address, Variable Value, int32_t Bytes = 8) {
    Flow.Constraints.push_back(
        {PointerFlow::Store, Guard, Address, Value, {}, Bytes});
  }
  void leakLoad(int32_t Offset, int32_t Bytes) {
    Variable Address = define(PointerFlow::Offset, Local, Offset);
    define(PointerFlow::Escape, define(PointerFlow::Load, Address, Bytes));
  }
  bool doesFrameEscape() { return findEscapedObjects(Flow).Objects[Frame]; }

  PointerFlow Flow;
  Variable Guard = PointerFlow::NonZero;
  Variable Frame = define(PointerFlow::Frame);
  Variable Local = define(PointerFlow::Object);
};
} // namespace

TEST_F(PointsTo, OnlyOverlappingLoadsSeeAnAddress) {
  store(Local, Frame);
  leakLoad(8, 8);
  EXPECT_FALSE(doesFrameEscape());
  leakLoad(7, 1);
  EXPECT_TRUE(doesFrameEscape());
}

TEST_F(PointsTo, ContentsEscapeWithTheirObject) {
  define(PointerFlow::Escape, Local);
  EXPECT_FALSE(doesFrameEscape());
  store(Local, Frame);
  EXPECT_TRUE(doesFrameEscape());
}

TEST_F(PointsTo, NullTestGuardsCodeUntilTheObjectEscapes) {
  store(Local, PointerFlow::Zero);
  Guard = define(PointerFlow::IfNonZero, define(PointerFlow::Load, Local, 8));
  store(PointerFlow::Opaque, Frame);
  EXPECT_FALSE(doesFrameEscape());
  Guard = PointerFlow::NonZero;
  define(PointerFlow::Escape, Local);
  EXPECT_TRUE(doesFrameEscape());
}

TEST_F(PointsTo, HandMadeFrameEscapesWhenItIsResumed) {
  store(Local, Frame);
  define(PointerFlow::HeaderCall, Frame);
  EXPECT_FALSE(doesFrameEscape());
  define(PointerFlow::HeaderCall, Local);
  EXPECT_TRUE(doesFrameEscape());
}

TEST_F(PointsTo, EncodingRoundTripsAndRejectsUnknownVariables) {
  store(Local, Frame);
  leakLoad(0, 8);
  std::vector<int64_t> Words = serializeFlow(Flow);
  std::unique_ptr<PointerFlow> Decoded = deserializeFlow(Words, 0);
  ASSERT_NE(Decoded, nullptr);
  EXPECT_EQ(serializeFlow(*Decoded), Words);
  EXPECT_EQ(deserializeFlow(Words, Flow.VariableCount), nullptr);
  EXPECT_EQ(deserializeFlow(ArrayRef(Words).drop_back(), 0), nullptr);
  --Words.front();
  EXPECT_EQ(deserializeFlow(Words, 0), nullptr);
}
