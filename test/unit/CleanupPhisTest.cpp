// An input of a phi goes only if no way from it reaches a use.

#include "Optimize/Resume/CleanupPhis.h"
#include "Parse.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// The names of the inputs that %result keeps, where \p Rest ends its block.
static std::string inputsBefore(StringRef Rest) {
  LLVMContext Context;
  std::unique_ptr<Module> M = parse(R"(
    declare void @use(i64)
    define void @f(i8 %from, i64 %a, i64 %b, i64 %c, i1 %unknown) {
    first:
      switch i8 %from, label %cleanup [i8 1, label %second  i8 2, label %third]
    second:
      br label %cleanup
    third:
      br label %cleanup
    cleanup:
      %result = phi i64 [%a, %first], [%b, %second], [%c, %third]
      %flag = phi i1 [false, %first], [true, %second], [%unknown, %third]
      %way = phi i8 [0, %first], [1, %second], [2, %third]
      )" + Rest + R"(
    needs:
      call void @use(i64 %result)
      br label %end
    end:
      ret void
    })",
                                    Context);
  Function &F = *M->getFunction("f");
  dropUnusedPhiInputs(F);
  std::string Kept;
  for (Value *Input :
       cast<PHINode>(F.getValueSymbolTable()->lookup("result"))->operands())
    Kept += Input->getName();
  return Kept;
}

TEST(CleanupPhis, DropsWhatGoesElsewhere) {
  EXPECT_EQ(inputsBefore("br i1 %flag, label %needs, label %end"), "bc");
  EXPECT_EQ(inputsBefore("br i1 %flag, label %end, label %needs"), "ac");
  EXPECT_EQ(inputsBefore("switch i8 %way, label %end [i8 2, label %needs]"),
            "c");
  EXPECT_EQ(inputsBefore("switch i8 %way, label %needs [i8 2, label %end]"),
            "ab");
}

TEST(CleanupPhis, KeepsWhatTheCleanupUses) {
  EXPECT_EQ(inputsBefore("call void @use(i64 %result) "
                         "br i1 %flag, label %needs, label %end"),
            "abc");
}

TEST(CleanupPhis, KeepsWhatArrivesByAnotherWay) {
  EXPECT_EQ(inputsBefore(R"(
      br i1 %flag, label %needs, label %detour
    detour:
      br i1 %unknown, label %needs, label %end)"),
            "abc");
  EXPECT_EQ(inputsBefore("switch i8 %way, label %end "
                         "[i8 0, label %needs  i8 1, label %needs]")
                .substr(0, 2),
            "ab");
}
