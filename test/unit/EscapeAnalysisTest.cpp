// What the escape analysis says of a local, for each thing that code may do
// with its address.

#include "Optimize/Ownership/EscapeAnalysis.h"
#include "Parse.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

namespace {
class Escapes : public testing::Test {
protected:
  Access accessTo(StringRef Body) {
    M = parse(R"(
      @global = global ptr null
      declare void @opaque(ptr)
      declare void @fill(ptr captures(none))
      define void @read(ptr %p) {
        load i8, ptr %p
        ret void
      }
      define linkonce_odr void @inline(ptr %p) {
        store i8 0, ptr %p
        ret void
      }
      define weak_odr void @instantiated(ptr %p) { ret void }
      define weak void @weak(ptr %p) { ret void }
      define void @naked(ptr %p) naked { unreachable }
      define void @writeThenResume(ptr %p, ptr %handle) {
        store i8 0, ptr %p
        call void @opaque(ptr %handle)
        ret void
      }
      define void @resumeThenWrite(ptr %p, ptr %handle) {
        call void @opaque(ptr %handle)
        store i8 0, ptr %p
        ret void
      }
      define void @f(i1 %c) {
        %local = alloca ptr
        %other = alloca ptr
        )" + Body +
                  "\n ret void }",
              Context);
    Function &F = *M->getFunction("f");
    Callees Calls(Coroutines);
    Access Result = EscapeAnalysis(F, Calls).accessThrough(&F.front().front());
    pinWitnesses(Calls.witnesses());
    return Result;
  }

  Access accessWhileSuspending(StringRef Wrapper) {
    return accessTo(
        ("%save = call token @llvm.coro.save(ptr null)\n"
         "call void @llvm.coro.await.suspend.void(ptr %local, ptr null, ptr " +
         Wrapper +
         ")\n"
         "call i8 @llvm.coro.suspend(token %save, i1 false)")
            .str());
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  Summaries Coroutines;
};
} // namespace

TEST_F(Escapes, PlainAccesses) {
  EXPECT_EQ(accessTo("load ptr, ptr %local"), Access::Reads);
  EXPECT_EQ(accessTo("store ptr null, ptr %local"), Access::Writes);
  EXPECT_EQ(accessTo("store ptr %local, ptr @global"), Access::Escapes);
}

TEST_F(Escapes, WriteThroughASelectCannotBeFollowed) {
  std::string Select = "%p = select i1 %c, ptr %local, ptr %other\n";
  EXPECT_EQ(accessTo(Select + "load i8, ptr %p"), Access::Reads);
  EXPECT_EQ(accessTo(Select + "store i8 0, ptr %p"), Access::Escapes);
}

TEST_F(Escapes, AddressInAnotherLocalMayBeReadThrough) {
  std::string Load =
      "store ptr %local, ptr %other\n%p = load ptr, ptr %other\n";
  EXPECT_EQ(accessTo(Load + "load i8, ptr %p"), Access::Reads);
  EXPECT_EQ(accessTo(Load + "store i8 0, ptr %p"), Access::Escapes);
}

TEST_F(Escapes, Calls) {
  EXPECT_EQ(accessTo("call void @read(ptr %local)"), Access::Reads);
  EXPECT_EQ(accessTo("call void @fill(ptr %local)"), Access::Writes);
  EXPECT_EQ(accessTo("call void @opaque(ptr %local)"), Access::Escapes);
}

TEST_F(Escapes, InlineCalleeIsPinnedOnceItIsReliedOn) {
  EXPECT_EQ(accessTo("call void @inline(ptr %local)"), Access::Writes);
  EXPECT_TRUE(M->getFunction("inline")->hasInternalLinkage());
  EXPECT_EQ(accessTo("call void @inline(ptr %other)"), Access::Reads);
  EXPECT_FALSE(M->getFunction("inline")->hasInternalLinkage());
}

TEST_F(Escapes, BodyThatMayNotRunIsNotRead) {
  for (std::string Callee : {"@instantiated", "@weak", "@naked"})
    EXPECT_EQ(accessTo("call void " + Callee + "(ptr %local)"), Access::Escapes)
        << Callee;
  EXPECT_EQ(
      accessTo("store ptr @inline, ptr @global\ncall void @inline(ptr %local)"),
      Access::Escapes);
}

TEST_F(Escapes, AwaitSuspendMayWriteOnlyBeforeItHandsOver) {
  EXPECT_EQ(accessWhileSuspending("@writeThenResume"), Access::Writes);
  EXPECT_EQ(accessWhileSuspending("@resumeThenWrite"), Access::Escapes);
}
