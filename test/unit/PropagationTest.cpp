// What propagation through the memory of a placed frame finds out, and what it
// must not.

#include "Optimize/Fuse/Propagation.h"
#include "Parse.h"
#include "Support/IR.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// What a function returns after propagation, if that is a constant. Its frame
/// has a state at offset 0, which is 1 when \p Body starts and is then
/// returned, and a field at offset 8 that only the ramp writes.
static std::optional<uint64_t> resultOf(StringRef Body,
                                        StringRef Read = "%frame") {
  LLVMContext Context;
  std::unique_ptr<Module> M = parse(R"(
    declare void @opaque(ptr)
    define i64 @f(i1 %c, ptr %unknown) {
      %frame = alloca [24 x i8], align 8
      %constant = getelementptr i8, ptr %frame, i64 8
      %pointer = getelementptr i8, ptr %frame, i64 16
      store i64 1, ptr %frame
      store i64 7, ptr %constant
      )" + Body + "\n%result = load i64, ptr " +
                                        Read + "\nret i64 %result }",
                                    Context);
  Function &F = *M->getFunction("f");
  std::pair<uint64_t, uint64_t> ConstantField{8, 8};
  FrameGroup Frames;
  Frames[cast<AllocaInst>(&F.front().front())] = ConstantField;
  propagateThroughFrames(F, Frames);
  EXPECT_FALSE(verifyFunction(F, &errs()));
  auto *Number =
      dyn_cast<ConstantInt>(collect<ReturnInst>(F).front()->getReturnValue());
  return Number ? std::optional(Number->getZExtValue()) : std::nullopt;
}

TEST(Propagation, UnknownCodeWritesOnlyAFrameThatHasEscaped) {
  EXPECT_EQ(resultOf("call void @opaque(ptr %unknown)"), 1U);
  EXPECT_EQ(resultOf("call void @opaque(ptr %frame)"), std::nullopt);
  EXPECT_EQ(
      resultOf("store ptr %frame, ptr %unknown\nstore i64 2, ptr %unknown"),
      std::nullopt);
  EXPECT_EQ(resultOf("call void @opaque(ptr %frame)", "%constant"), 7U);
}

TEST(Propagation, FrameMayHoldItsOwnAddress) {
  EXPECT_EQ(resultOf(R"(
      store ptr %frame, ptr %pointer
      call void @opaque(ptr %unknown)
      %self = load ptr, ptr %pointer
      store i64 2, ptr %self)"),
            2U);
}

TEST(Propagation, EscapeOnADeadPathDoesNotCount) {
  EXPECT_EQ(resultOf(R"(
      br label %loop
    loop:
      %state = load i64, ptr %frame
      %failed = icmp eq i64 %state, 2
      br i1 %failed, label %report, label %next
    report:
      call void @opaque(ptr %frame)
      br label %next
    next:
      call void @opaque(ptr %unknown)
      br i1 %c, label %loop, label %end
    end:)"),
            1U);
}

TEST(Propagation, PathsThatDisagreeDecideNothing) {
  EXPECT_EQ(resultOf(R"(
      br i1 %c, label %write, label %end
    write:
      store i64 2, ptr %frame
      br label %end
    end:)"),
            std::nullopt);
}
