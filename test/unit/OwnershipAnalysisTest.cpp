// Whether the ownership analysis proves that a function destroys the coroutine
// that it starts, and which way out it blames otherwise.

#include "Optimize/Ownership/OwnershipAnalysis.h"
#include "Parse.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// \p Body follows `%h = call ptr @start()`. DESTROY destroys %h.
static std::optional<PathEnd::Way> findEscape(StringRef Body) {
  std::string Text = R"(
    @global = global ptr null
    declare ptr @start() nounwind
    declare void @work() nounwind
    declare void @mayThrow()
    declare void @jump() noreturn nounwind
    declare void @opaque(ptr) nounwind
    define internal void @destroy(ptr %h) nounwind {
      %word = getelementptr i8, ptr %h, i64 8
      %entry = load ptr, ptr %word
      call fastcc void %entry(ptr %h)
      ret void
    }
    define void @owner(i1 %c) {
      %slot = alloca ptr
      br label %begin
    begin:
      %h = call ptr @start()
    )";
  SmallVector<StringRef> Parts;
  Body.split(Parts, "DESTROY");
  LLVMContext Context;
  std::unique_ptr<Module> M =
      parse(Text + join(Parts, "call void @destroy(ptr %h)") + "}", Context);

  Summary Child;
  Child.Results.push_back({HandleSlot::Result, HandleSlot::Itself});
  Child.DestroyMayThrow = false;
  Summaries Coroutines;
  Coroutines.publish(*M->getFunction("start"), Child);
  Function &F = *M->getFunction("owner");
  Lifespan Life =
      OwnershipAnalysis(F, Coroutines)
          .followChild(*collect<CallBase>(F).front(), Child, DominatorTree(F));
  const PathEnd *Out = Life.findEscape();
  return Out ? std::optional(Out->How) : std::nullopt;
}

TEST(Ownership, HandleMayEscapeIfItIsDestroyed) {
  EXPECT_EQ(findEscape("store ptr %h, ptr @global\nDESTROY\nret void"),
            std::nullopt);
  EXPECT_EQ(findEscape("store ptr %h, ptr @global\nret void"), PathEnd::Return);
}

TEST(Ownership, HandleIsFollowedThroughUnescapedMemory) {
  std::string Reload =
      "%again = load ptr, ptr %slot\ncall void @destroy(ptr %again)\nret void";
  EXPECT_EQ(findEscape("store ptr %h, ptr %slot\n" + Reload), std::nullopt);
  EXPECT_EQ(
      findEscape("store ptr %h, ptr %slot\ncall void @opaque(ptr %slot)\n" +
                 Reload),
      PathEnd::Return);
}

TEST(Ownership, BranchesOnOneConditionAgree) {
  EXPECT_EQ(findEscape(R"(
      br i1 %c, label %early, label %middle
    early:
      DESTROY
      br label %middle
    middle:
      br i1 %c, label %end, label %late
    late:
      DESTROY
      br label %end
    end:
      ret void)"),
            std::nullopt);
}

TEST(Ownership, EachWayOutCounts) {
  EXPECT_EQ(findEscape("call void @mayThrow()\nDESTROY\nret void"),
            PathEnd::Throw);
  EXPECT_EQ(findEscape("br label %begin"), PathEnd::Repeat);
}

TEST(Ownership, PathThatNeverReturnsIsNoExit) {
  EXPECT_EQ(findEscape("call void @jump()\nunreachable"), std::nullopt);
  EXPECT_EQ(
      findEscape("br label %loop\nloop: call void @work()\nbr label %loop"),
      std::nullopt);
  EXPECT_EQ(findEscape("call void @mayThrow()\nunreachable"), PathEnd::Throw);
}
