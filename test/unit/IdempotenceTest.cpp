// What may come before a cold path that starts its function over.

#include "Optimize/Resume/Idempotence.h"
#include "Parse.h"
#include "Support/Host.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// The opcode of what keeps \p Code from running twice, or nothing.
static std::string obstacleIn(StringRef Code) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parse(R"(
    declare i64 @pure(i64) memory(none) nounwind willreturn
    !0 = !{!"root"}
    !1 = !{!"long", !0}
    !2 = !{!"pointer", !0}
    !3 = !{!1, !1, i64 0}
    !4 = !{!2, !2, i64 0}
    define void @f(ptr %frame, ptr %other, i64 %n, double %x, i1 %c) {
      %local = alloca i64
      %field = getelementptr inbounds i8, ptr %frame, i64 8
      )" + Code + R"(
      ret void
    })",
                                    Context);
  Function &F = *M->getFunction("f");
  TargetLibraryInfoImpl Library(tripleOf(*M));
  TargetLibraryInfo Info(Library);
  AssumptionCache Assumptions(F);
  BasicAAResult Basic(M->getDataLayout(), F, Info, Assumptions);
  TypeBasedAAResult Typed(/*UsingTypeSanitizer=*/false);
  AAResults AA(Info);
  AA.addAAResult(Basic);
  AA.addAAResult(Typed);
  Instruction *Obstacle =
      findNonIdempotent(F, reachableFrom(&F.getEntryBlock()), AA);
  return Obstacle ? Obstacle->getOpcodeName() : "";
}

TEST(Repeatable, StoresThatChangeNoInput) {
  EXPECT_EQ(obstacleIn("%v = load i64, ptr %frame  store i64 %v, ptr %field"),
            "");
  EXPECT_EQ(obstacleIn("store i64 %n, ptr %other  %v = load i64, ptr %frame"),
            "");
}

TEST(Repeatable, NoStoreOverAnInput) {
  EXPECT_EQ(obstacleIn("%v = load i64, ptr %field  store i64 %n, ptr %field"),
            "store");
  EXPECT_EQ(obstacleIn("%v = load i128, ptr %frame  store i8 0, ptr %field"),
            "store");
  EXPECT_EQ(obstacleIn("%v = load i64, ptr %frame  store i64 %n, ptr %other"),
            "store");
}

TEST(Repeatable, TypesProveNothing) {
  EXPECT_EQ(obstacleIn("%v = load i64, ptr %frame, !tbaa !3 "
                       "store ptr null, ptr %other, !tbaa !4"),
            "store");
}

TEST(Repeatable, InputsOfEarlierBlocksCount) {
  EXPECT_EQ(obstacleIn(R"(
      br i1 %c, label %read, label %write
    write:
      store i64 %n, ptr %field
      br label %end
    read:
      %v = load i64, ptr %field
      br label %write
    end:)"),
            "store");
}

TEST(Repeatable, NoLoop) {
  EXPECT_EQ(obstacleIn(R"(
      br label %loop
    loop:
      store i64 %n, ptr %field
      %v = load i64, ptr %other
      br i1 %c, label %loop, label %end
    end:)"),
            "br");
}

TEST(Repeatable, NothingThatCanBeSeen) {
  EXPECT_EQ(obstacleIn("%v = load volatile i64, ptr %other"), "load");
  EXPECT_EQ(obstacleIn("store atomic i64 0, ptr %other release, align 8"),
            "store");
  EXPECT_EQ(obstacleIn("%v = atomicrmw add ptr %other, i64 1 monotonic"),
            "atomicrmw");
  EXPECT_EQ(obstacleIn("fence seq_cst"), "fence");
  EXPECT_EQ(obstacleIn("call void @llvm.memset(ptr %other, i8 0, i64 8, i1 0)"),
            "call");
}

TEST(Repeatable, NothingThatMayDiffer) {
  EXPECT_EQ(obstacleIn("%v = freeze i64 %n"), "freeze");
  EXPECT_EQ(obstacleIn("%v = fmul contract double %x, %x"), "fmul");
  EXPECT_EQ(obstacleIn("store ptr %local, ptr %field"), "store");
  EXPECT_EQ(obstacleIn("%v = call i64 @pure(i64 %n)"), "call");
  EXPECT_EQ(obstacleIn("%v = call i64 @llvm.umin(i64 %n, i64 1)"), "");
}
