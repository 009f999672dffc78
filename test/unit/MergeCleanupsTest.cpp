// Two cleanups are merged only if nothing tells them apart.

#include "Optimize/Resume/MergeCleanups.h"
#include "Parse.h"
#include "llvm/IR/Instructions.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// In a cleanup, $ makes a name its own.
static std::string named(StringRef Code, char Prefix) {
  std::string Text = Code.str();
  replace(Text, '$', Prefix);
  return Text;
}

namespace {
class MergeCleanups : public testing::Test {
protected:
  bool merges(StringRef Original, StringRef Copy, StringRef Join = "") {
    M = parse(R"(
      declare void @use(i64)
      declare i32 @personality(...)
      define void @f(ptr %frame, i8 %state, i64 %n) personality ptr @personality {
        switch i8 %state, label %c.start [i8 0, label %o.start]
      o.start:)" + named(Original, 'o') +
                  "\nc.start:" + named(Copy, 'c') + "\njoin:" + Join +
                  "\nret void }",
              Context);
    bool Merged = mergeEqualCleanups(*M->getFunction("f"));
    EXPECT_FALSE(verifyModule(*M, &errs()));
    return Merged;
  }

  /// Whether \p Code is merged with itself, but not once \p From is \p To.
  bool notices(StringRef Code, StringRef From, StringRef To) {
    auto [Before, After] = Code.split(From);
    return merges(Code, Code) && !merges(Code, (Before + To + After).str());
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
};
} // namespace

TEST_F(MergeCleanups, ValuesAcrossBlocks) {
  StringRef Code = R"(
      %$a = load i64, ptr %frame
      %$b = add i64 %$a, 1
      %$zero = icmp eq i64 %$a, 0
      br i1 %$zero, label %join, label %$release
    $release:
      call void @use(i64 %$b)
      br label %join)";
  EXPECT_TRUE(notices(Code, "i64 %$b", "i64 %$a"));
  EXPECT_TRUE(notices(Code, "i64 %$b", "i64 %n"));
  EXPECT_TRUE(notices(Code, "load", "load volatile"));
  EXPECT_TRUE(notices(Code, "icmp eq", "icmp ne"));
  EXPECT_TRUE(
      notices(Code, "%join, label %$release", "%$release, label %join"));
  EXPECT_TRUE(notices(Code, "br label", "call void @use(i64 0) br label"));
}

TEST_F(MergeCleanups, Loops) {
  EXPECT_TRUE(notices(R"(
      br label %$loop
    $loop:
      %$i = phi i64 [0, %$.start], [%$next, %$loop]
      call void @use(i64 %$i)
      %$next = add i64 %$i, 1
      %$more = icmp ult i64 %$next, %n
      br i1 %$more, label %$loop, label %join)",
                      "[%$next,", "[%$i,"));
}

TEST_F(MergeCleanups, CaseValues) {
  EXPECT_TRUE(notices(R"(
      switch i64 %n, label %join [i64 1, label %$release]
    $release:
      call void @use(i64 %n)
      br label %join)",
                      "i64 1", "i64 2"));
}

TEST_F(MergeCleanups, LandingPads) {
  EXPECT_TRUE(notices(R"(
      invoke void @use(i64 %n) to label %join unwind label %$pad
    $pad:
      %$thrown = landingpad {ptr, i32} cleanup catch ptr @use
      resume {ptr, i32} %$thrown)",
                      " cleanup", ""));
}

TEST_F(MergeCleanups, InputsOfTheJoin) {
  StringRef Code = "%$a = load i64, ptr %frame  br label %join";
  EXPECT_TRUE(
      merges(Code, Code, "%v = phi i64 [%oa, %o.start], [%ca, %c.start]"));
  EXPECT_FALSE(
      merges(Code, Code, "%v = phi i64 [%oa, %o.start], [%n, %c.start]"));
}

TEST_F(MergeCleanups, KeepsOnlyCommonPromises) {
  ASSERT_TRUE(merges("%$a = add nuw i64 %n, 1  br label %join",
                     "%$a = add i64 %n, 1  br label %join"));
  BasicBlock *Kept = M->getFunction("f")->front().getUniqueSuccessor();
  ASSERT_TRUE(Kept);
  EXPECT_FALSE(Kept->front().hasNoUnsignedWrap());
}
