// Plants faults in the planner's plans. The checker must pass each plan as it
// was made, and reject it afterwards for the right reason.

#include "Lower/Check/Checker.h"
#include "Lower/Check/ExitPaths.h"
#include "Lower/Frame/SwitchFrame.h"
#include "Lower/Normalize/Normalize.h"
#include "Lower/Prepare/EarlyUses.h"
#include "Lower/Prepare/Prepare.h"
#include "Parse.h"
#include "Support/Host.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/Regex.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace fermata;

/// A switched-resume coroutine around \p Body, in which SUSPEND is a suspend.
static std::string coroutineWith(StringRef Body, StringRef Locals) {
  std::string Text = R"(
    target datalayout = "e-i64:64"
    declare i64 @make()
    declare void @use(i64)
    declare void @keep(ptr)
    declare void @peek(ptr captures(none))
    declare ptr @pick(ptr, ptr)
    declare void @notify(ptr, ptr)
    declare i32 @personality(...)
    @global = global ptr null
    define ptr @f(ptr %memory, i1 %c, i64 %n) presplitcoroutine
        personality ptr @personality {
      %promise = alloca i64
      )";
  raw_string_ostream OS(Text);
  OS << Locals << R"(
      %id = call token @llvm.coro.id(i32 0, ptr %promise, ptr null, ptr null)
      %frame = call ptr @llvm.coro.begin(token %id, ptr %memory))";
  SmallVector<StringRef> Parts;
  Body.split(Parts, "SUSPEND");
  for (auto [N, Part] : enumerate(drop_end(Parts)))
    OS << Part << "%way" << N
       << " = call i8 @llvm.coro.suspend(token none, i1 false)\n"
       << "switch i8 %way" << N << ", label %out [i8 0, label %after" << N
       << " i8 1, label %out]\nafter" << N << ":";
  OS << Parts.back() << R"(
      br label %out
    out:
      call void @llvm.coro.end(ptr null, i1 false, token none)
      ret ptr %frame
    })";
  return Text;
}

namespace {
class Checker : public testing::Test {
protected:
  void normalizeBody(StringRef Body, StringRef Locals = "") {
    M = parse(coroutineWith(Body, Locals), Context);
    Function &F = *M->getFunction("f");
    TargetLibraryInfoImpl Library(tripleOf(*M));
    cantFail(prepareCoroutine(F, TargetLibraryInfo(Library)));
    C = std::make_unique<Coroutine>(cantFail(normalize(F)));
  }

  void load(StringRef Body, StringRef Locals = "") {
    normalizeBody(Body, Locals);
    Liveness Live = cantFail(analyzeLiveness(*C));
    Plan = cantFail(planFrame(*C, Live, switchRules(*C, Live, {})));
  }

  /// Plans, and then gives each value and object bytes of its own.
  void plan(StringRef Body, StringRef Locals = "") {
    load(Body, Locals);
    expectAccepted();
    for (Field &F : Plan.Fields)
      if (F.Holds)
        append(F);
    expectAccepted();
  }

  Value *value(StringRef Name) {
    return C->F.getValueSymbolTable()->lookup(Name);
  }
  Field &field(StringRef Name) {
    return Plan.Fields[Plan.FieldOfValue.at(value(Name))];
  }
  Field &field(Field::Role Role) {
    return *find_if(Plan.Fields, [&](Field &F) { return F.Is == Role; });
  }

  void append(Field &F) {
    F.Offset = alignTo(Plan.Size, 64);
    Plan.Size = F.Offset + 64;
  }
  void add(Field::Role Role, StringRef Name) {
    Plan.FieldOfValue[value(Name)] = Plan.Fields.size();
    append(Plan.Fields.emplace_back(Role, 8, Align(8), 0, value(Name)));
  }
  void drop(StringRef Name) {
    Plan.Fields.erase(Plan.Fields.begin() + Plan.FieldOfValue.at(value(Name)));
    Plan.FieldOfValue.clear();
    for (auto [N, F] : enumerate(Plan.Fields))
      if (F.Holds)
        Plan.FieldOfValue[F.Holds] = N;
  }
  void share(StringRef A, StringRef B) { field(B).Offset = field(A).Offset; }

  void expectAccepted() { EXPECT_EQ(toString(checkPlan(*C, Plan)), ""); }
  void expectRejected(StringRef Pattern) {
    std::string Message = toString(checkPlan(*C, Plan));
    EXPECT_TRUE(Regex(Pattern).match(Message))
        << "wanted: " << Pattern.str() << "\ngot: " << Message;
  }

  LLVMContext Context;
  std::unique_ptr<Module> M;
  std::unique_ptr<Coroutine> C;
  FramePlan Plan;
};
} // namespace

static constexpr StringLiteral TwoValues = R"(
  %a = call i64 @make()
  %b = call i64 @make()
  SUSPEND
  call void @use(i64 %a)
  call void @use(i64 %b))";

static constexpr StringLiteral TwoLocals = R"(
  %x = alloca [2 x i64], align 16
  %y = alloca [2 x i64], align 16)";

static constexpr StringLiteral OneObject = R"(
  call void @peek(ptr %x)
  SUSPEND
  call void @peek(ptr %x))";

TEST_F(Checker, ValuesInOneSlot) {
  plan(TwoValues);
  share("a", "b");
  expectRejected("%a at .* does not hold its data");
}

TEST_F(Checker, ValuesWithOneByteInCommon) {
  plan(TwoValues);
  field("b").Alignment = Align(1);
  field("b").Offset = field("a").Offset + 8;
  expectAccepted();
  --field("b").Offset;
  expectRejected("%a at .* does not hold its data");
}

TEST_F(Checker, ValueWithoutSlot) {
  plan(TwoValues);
  drop("b");
  expectRejected("%b crosses a suspend, but is not in the frame");
}

TEST_F(Checker, ArgumentOverwritten) {
  plan(TwoValues.str() + "\ncall void @use(i64 %n)");
  share("n", "b");
  expectRejected("%n at .* does not hold");
}

TEST_F(Checker, OverwrittenOnlyOnTheWayRoundALoop) {
  plan(R"(
    %a = call i64 @make()
    br label %loop
  loop:
    SUSPEND
    call void @use(i64 %a)
    %b = call i64 @make()
    SUSPEND
    call void @use(i64 %b)
    br i1 %c, label %loop, label %done
  done:)");
  share("a", "b");
  expectRejected("%a at .* does not hold");
}

TEST_F(Checker, PhisAreStoredAfterAllTheirReloads) {
  plan(R"(
    %a = call i64 @make()
    %b = call i64 @make()
    SUSPEND
    br i1 %c, label %swap, label %join
  swap:
    br label %join
  join:
    %p = phi i64 [%a, %after0], [%b, %swap]
    %q = phi i64 [%b, %after0], [%a, %swap]
    SUSPEND
    call void @use(i64 %p)
    call void @use(i64 %q))");
  share("b", "p");
  share("a", "q");
  expectAccepted();
  share("p", "q");
  expectRejected("%p at .* does not hold");
}

TEST_F(Checker, ResultOfInvokeIsStoredOnlyIfItReturns) {
  plan(R"(
    %a = call i64 @make()
    %b = call i64 @make()
    SUSPEND
    %r = invoke i64 @make() to label %fine unwind label %pad
  pad:
    landingpad {ptr, i32} catch ptr null
    call void @use(i64 %a)
    br label %out
  fine:
    call void @use(i64 %b)
    SUSPEND
    call void @use(i64 %r))");
  share("a", "r");
  expectAccepted();
  share("b", "r");
  expectRejected("%b at .* does not hold");
}

TEST_F(Checker, DeadInstructionsReloadNothing) {
  plan(R"(
    %a = call i64 @make()
    SUSPEND
    %unused = add i64 %a, 1)");
  EXPECT_EQ(Plan.find(value("a")), nullptr);
}

TEST_F(Checker, RecomputationNeedsItsOperandAndNoCall) {
  plan(R"(
    %a = call i64 @make()
    %sum = add i64 %a, 1
    SUSPEND
    call void @use(i64 %a)
    %b = call i64 @make()
    SUSPEND
    call void @use(i64 %sum)
    call void @use(i64 %b))");
  drop("sum");
  Plan.Recomputed.insert(cast<Instruction>(value("sum")));
  expectAccepted();
  share("a", "b");
  expectRejected("%a at .* does not hold");
  drop("b");
  Plan.Recomputed.insert(cast<Instruction>(value("b")));
  expectRejected("%b may differ when it is recomputed");
}

TEST_F(Checker, ValueDefinedAfterATransferIsNeverStored) {
  normalizeBody(R"(
    SUSPEND
    %save = call token @llvm.coro.save(ptr null)
    call void @llvm.coro.await.suspend.handle(ptr null, ptr %frame, ptr @pick)
    br i1 %c, label %detour, label %wait
  detour:
    br label %wait
  wait:
    %a = call i64 @make()
    %way = call i8 @llvm.coro.suspend(token %save, i1 false)
    switch i8 %way, label %out [i8 0, label %next]
  next:
    call void @use(i64 %a))");
  EXPECT_TRUE(StringRef(toString(analyzeLiveness(*C).takeError()))
                  .contains("is defined after await_suspend"));
}

TEST_F(Checker, NothingIsStoredAfterAwaitSuspend) {
  plan(R"(
    %save = call token @llvm.coro.save(ptr null)
    call void @llvm.coro.await.suspend.void(ptr null, ptr %frame, ptr @notify)
    %a = call i64 @make()
    %way = call i8 @llvm.coro.suspend(token %save, i1 false)
    switch i8 %way, label %out [i8 0, label %next]
  next:)");
  add(Field::Spill, "a");
  expectRejected("%a at .* is written on the exit path");
}

TEST_F(Checker, AddressFromBeforeBeginIsNotUsedAfterIt) {
  normalizeBody(R"(
    call void @peek(ptr %x)
    SUSPEND
    call void @peek(ptr %x))",
                "%x = alloca i64\nstore i64 0, ptr %x");
  auto *Old = cast<AllocaInst>(value("x"));
  ASSERT_TRUE(separateEarlyUses(Old, *C->Begin));
  Liveness Live = cantFail(analyzeLiveness(*C));
  Plan = cantFail(planFrame(*C, Live, switchRules(*C, Live, {})));
  expectAccepted();

  IRBuilder<> B(C->Begin);
  Value *Address = B.CreatePtrToInt(Old, B.getInt64Ty());
  B.SetInsertPoint(
      C->Begin->getParent()->getSingleSuccessor()->getTerminator());
  B.CreateCall(M->getFunction("use"), Address);
  expectRejected("has before llvm.coro.begin is used after it");
}

TEST_F(Checker, ObjectOutsideTheFrameIsNotReadWhenResumed) {
  load(OneObject, "%x = alloca i64, !coro.outside.frame !{}");
  expectRejected("%x crosses a suspend, but is not in the frame");
}

/// The ramp builds a temporary after it has suspended.
static constexpr StringLiteral TemporaryOnExit = R"(
    %way = call i8 @llvm.coro.suspend(token none, i1 false)
    switch i8 %way, label %convert [i8 0, label %next i8 1, label %out]
  convert:
    call void @keep(ptr %temporary)
    br label %out
  next:
    call void @use(i64 %n))";

TEST_F(Checker, ExitPathNeverWritesTheFrame) {
  plan(TemporaryOnExit, "%temporary = alloca i64");
  add(Field::Object, "temporary");
  expectRejected("%temporary at .* is written on the exit path");
}

TEST_F(Checker, EmittedExitPathNeverWritesTheFrame) {
  load(TemporaryOnExit, "%temporary = alloca i64");
  Liveness Live = cantFail(analyzeLiveness(*C));
  EXPECT_EQ(toString(ExitPathChecker(*C, Live, Plan).check(C->F)), "");

  // As a faulty emitter might, which the plan would not show.
  auto *Keep = cast<Instruction>(value("temporary")->user_back());
  IRBuilder<> B(Keep);
  Keep->setOperand(0, createAddress(B, C->Begin, field("n").Offset));
  EXPECT_NE(toString(ExitPathChecker(*C, Live, Plan).check(C->F))
                .find("accessed on the exit path"),
            std::string::npos);
}

TEST_F(Checker, UnwindingEntersTheFinalState) {
  plan(R"(
    %a = call i64 @make()
    SUSPEND
    invoke void @use(i64 0) to label %last unwind label %pad
  pad:
    %thrown = landingpad {ptr, i32} cleanup
    %b = call i64 @make()
    SUSPEND
    call void @use(i64 %b)
    call void @llvm.coro.end(ptr null, i1 true, token none)
    resume {ptr, i32} %thrown
  last:
    %way = call i8 @llvm.coro.suspend(token none, i1 true)
    switch i8 %way, label %out [i8 1, label %cleanup]
  cleanup:
    call void @use(i64 %a))");
  share("a", "b");
  expectRejected("%a at .* does not hold");
}

TEST_F(Checker, ObjectLeftOnTheStack) {
  plan(OneObject, TwoLocals);
  drop("x");
  expectRejected("%x crosses a suspend, but is not in the frame");
}

TEST_F(Checker, EscapedObjectLeftOnTheStack) {
  plan("\ncall void @keep(ptr %x)\nSUSPEND", TwoLocals);
  drop("x");
  expectRejected("%x crosses a suspend, but is not in the frame");
}

TEST_F(Checker, AddressOnTheStackIsReloaded) {
  plan(R"(
    %inner = getelementptr i8, ptr %x, i64 %n
    SUSPEND
    call void @peek(ptr %inner))",
       TwoLocals);
  drop("x");
  expectRejected("%inner crosses a suspend, but points into the stack");
}

TEST_F(Checker, LateWriteHitsTheNextTenant) {
  plan(OneObject.str() + R"(
    %a = call i64 @make()
    SUSPEND
    store i8 0, ptr %x
    call void @use(i64 %a))",
       TwoLocals);
  share("x", "a");
  expectRejected("%x at .* does not hold");
}

/// Two objects in turn, where \p First is all that happens to the first.
static std::string inTurn(StringRef First, StringRef Between = "") {
  return ("\ncall void @llvm.lifetime.start(ptr %x)\n" + First + "\nSUSPEND\n" +
          Between + R"(
    call void @peek(ptr %y)
    SUSPEND
    call void @peek(ptr %y))")
      .str();
}

TEST_F(Checker, EscapedObjectLivesToTheEndOfItsLifetime) {
  for (StringRef Escape :
       {"call void @keep(ptr %x)", "store ptr %x, ptr @global",
        "%bits = ptrtoint ptr %x to i64\ncall void @use(i64 %bits)",
        "%s = select i1 %c, ptr %x, ptr null\ncall void @keep(ptr %s)"}) {
    SCOPED_TRACE(Escape.str());
    plan(inTurn(Escape, "call void @llvm.lifetime.end(ptr %x)"), TwoLocals);
    share("x", "y");
    expectAccepted();
    plan(inTurn(Escape), TwoLocals);
    share("x", "y");
    expectRejected("%y at .* is written while %x at .* has escaped");
  }
}

TEST_F(Checker, StoredAddressEscapesInLaterLifetimes) {
  plan(inTurn("store ptr %x, ptr @global", R"(
    call void @llvm.lifetime.end(ptr %x)
    call void @llvm.lifetime.start(ptr %x))"),
       TwoLocals);
  share("x", "y");
  expectRejected("while %x at .* has escaped");
}

TEST_F(Checker, ComparedAddressesMustDiffer) {
  plan(inTurn("call void @peek(ptr %x)", "call void @peek(ptr %x)") + R"(
    %same = icmp eq ptr %x, %y
    store i1 %same, ptr @global)",
       TwoLocals);
  share("x", "y");
  expectRejected("does not hold");
}

TEST_F(Checker, ObjectsOnDifferentPathsMayShareWhereThosePathsMerge) {
  plan(R"(
    br i1 %c, label %left, label %right
  left:
    call void @keep(ptr %x)
    br label %join
  right:
    call void @keep(ptr %y)
    br label %join
  join:
    SUSPEND)",
       TwoLocals);
  share("x", "y");
  expectAccepted();
}

TEST_F(Checker, ObjectsThatCannotLieInTheFrame) {
  plan(TwoValues, "%z = alloca i64, !coro.outside.frame !{}");
  add(Field::Object, "z");
  expectRejected("%z at .* must stay on the stack");
  plan(TwoValues, "%z = alloca i64\nstore i64 0, ptr %z");
  add(Field::Object, "z");
  expectRejected("%z at .* is used before the frame exists");
}

TEST_F(Checker, SizesAlignmentsAndBounds) {
  plan(OneObject.str() + TwoValues.str(), TwoLocals);
  FramePlan Good = Plan;
  auto Expect = [&](StringRef Pattern) {
    expectRejected(Pattern);
    Plan = Good;
  };
  --field("x").Size;
  Expect("%x at .* is too small");
  --field("a").Size;
  Expect("%a at .* is too small");
  field("x").Offset += 8;
  field("x").Alignment = Align(8);
  Expect("%x at .* is misaligned");
  field("a").Offset += 4;
  Expect("%a at .* is misaligned");
  Plan.Alignment = Align(8);
  Expect("%x at .* is misaligned");
  field("a").Offset = Plan.Size;
  Expect("%a at .* lies outside the frame");
  std::swap(Plan.FieldOfValue[value("a")], Plan.FieldOfValue[value("b")]);
  Expect("is not the field that its uses find");
  append(field(Field::Promise));
  Expect("the promise at .* is not where the ABI puts it");
  append(field(Field::Header));
  Expect("the header at .* is not where the ABI puts it");
  field("a").Offset = field(Field::Promise).Offset;
  Expect("the promise at .* shares its bytes");
  field(Field::State).Is = Field::OnHeap;
  Expect("a field that the ABI needs is missing");
}

TEST_F(Checker, ThousandsOfSuspends) {
  std::string Body;
  for (unsigned N = 0; N != 3000; ++N)
    raw_string_ostream(Body) << "\n%v" << N << " = call i64 @make()\nSUSPEND\n"
                             << "call void @use(i64 %v" << N << ")";
  plan(Body + "\ncall void @use(i64 %v100)");
  share("v0", "v2999");
  expectAccepted();
  share("v100", "v2999");
  expectRejected("%v100 at .* does not hold");
  field(Field::State).Size = 1;
  expectRejected("the state at .* is too small");
}
