#include "Report/DescribeFrame.h"
#include "Lower/Debug/FrameTypes.h"
#include "Model/Summary.h"
#include "Support/Host.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace fermata;

/// The line of the coroutine itself that \p I belongs to, or 0.
static unsigned ownLine(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  while (At && At->getInlinedAt())
    At = At->getInlinedAt();
  return At ? At->getLine() : 0;
}

/// Where \p V is computed, or its lifetime starts, or else is first used.
static unsigned originLine(const Value &V) {
  if (isa<Instruction>(V) && !isa<AllocaInst>(V))
    return ownLine(cast<Instruction>(V));
  std::optional<std::pair<bool, unsigned>> Best;
  for (const User *U : V.users())
    if (unsigned Line = ownLine(*cast<Instruction>(U))) {
      std::pair Here{intrinsicOf(U) != Intrinsic::lifetime_start, Line};
      Best = std::min(Best.value_or(Here), Here);
    }
  return Best ? Best->second : 0;
}

/// The record that names \p F best, if any does.
static const DbgVariableRecord *findName(const Field &F) {
  SmallVector<DbgVariableRecord *> Records = findDebugRecords(F.Holds);
  // A pointer to an object, or the result of a calculation, is another thing.
  erase_if(Records, [&](DbgVariableRecord *R) {
    if (R->getVariable()->getName().empty() || R->hasArgList())
      return true;
    if (F.Is == Field::Spill)
      return R->getExpression()->isComplex();
    return R->isDbgValue() ? !R->getExpression()->startsWithDeref()
                           : R->getAddress() != F.Holds;
  });
  auto Rank = [&](const DbgVariableRecord *R) {
    auto Part = R->getFragment();
    bool IsSmaller = Part && Part->SizeInBits < F.Size * CHAR_BIT;
    return std::tuple(bool(R->getDebugLoc().getInlinedAt()), IsSmaller,
                      R->getVariable()->getLine(), R->getVariable()->getName());
  };
  auto *Best =
      min_element(Records, [&](auto *A, auto *B) { return Rank(A) < Rank(B); });
  return Best == Records.end() ? nullptr : *Best;
}

/// Clang names the types of objects even without debug information.
static std::string describeType(Type *T) {
  auto *Struct = dyn_cast<StructType>(T);
  if (Struct && !Struct->hasName())
    return "part of an object";
  if (Struct) {
    StringRef Name = Struct->getName();
    for (StringRef Prefix : {"class.", "struct.", "union."})
      Name.consume_front(Prefix);
    return Name.split('.').first.str();
  }
  std::string Text;
  raw_string_ostream(Text) << *T;
  return Text;
}

static void nameField(const Field &F, FieldRecord &Out) {
  auto *Local = dyn_cast<AllocaInst>(F.Holds);
  Out.Line = originLine(*F.Holds);
  if (Function *Child = placedCoroutine(F.Holds)) {
    Out.Name = demangle(Child->getName());
    Out.Symbol = Child->getName();
    Out.Kind = "child";
  } else if (const DbgVariableRecord *Named = findName(F)) {
    Out.Name =
        findSourcePart(*Named->getVariable(), *Named->getExpression()).Name;
    if (!Named->getDebugLoc().getInlinedAt())
      Out.Line = Named->getVariable()->getLine();
    else
      Out.Name += (" in " +
                   Named->getVariable()->getScope()->getSubprogram()->getName())
                      .str();
  } else {
    Out.Name =
        "(" +
        describeType(Local ? Local->getAllocatedType() : F.Holds->getType()) +
        ")";
  }
}

static FieldRecord describeField(const Field &F, const Coroutine &C,
                                 const Liveness &Live) {
  FieldRecord Out{F.name(), "internal", 0, F.Offset, F.Size};
  // F.Live also has the points where the bytes are only kept from others.
  const Range *Points = &F.Live;
  if (F.Is == Field::Header || F.Is == Field::Promise) {
    Out.Kind = Out.Name;
  } else if (F.Is == Field::Object) {
    Out.Kind = "local";
    Points = &Live.Objects.find(cast<AllocaInst>(F.Holds))->second.Live;
  } else if (F.Is == Field::Spill) {
    Out.Kind = "value";
    Points = &Live.Values.find(F.Holds)->second;
  }
  for (auto [N, S] : enumerate(C.Suspends))
    if (Points->contains(Live.Time.during(*S.Call)))
      Out.Live.append({Point(N), Point(N + 1)});
  if (F.Holds)
    nameField(F, Out);
  return Out;
}

static std::string namePromiseType(Function &F) {
  const DILocalVariable *Promise =
      F.getSubprogram() ? findPromise(*F.getSubprogram(), findOwnRecords(F))
                        : nullptr;
  return Promise ? nameWithoutArguments(Promise->getType()) : "";
}

void fermata::describeFrame(const Coroutine &C, const Liveness &Live,
                            const FramePlan &Plan, CoroutineRecord &Out) {
  for (const Suspend &S : C.Suspends)
    Out.Suspends.push_back({ownLine(*S.Call), S.IsFinal});
  for (const Field &F : Plan.Fields)
    Out.Fields.push_back(describeField(F, C, Live));
  stable_sort(Out.Fields, [](const FieldRecord &A, const FieldRecord &B) {
    return A.Offset < B.Offset;
  });
  Out.PromiseType = namePromiseType(C.F);
}
