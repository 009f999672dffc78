#include "Optimize/Ownership/PointsToSolver.h"
#include "Support/Host.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace llvm;
using namespace fermata;

using Flow = PointerFlow;
using Variable = PointerFlow::Variable;

static constexpr unsigned MaxIterations = 64;
/// More offsets into one object are widened to a lower bound, and then to an
/// unknown offset, so that a loop over an array reaches a fixed point.
static constexpr unsigned MaxOffsets = 4;
/// A variable that would have more addresses lets the further ones escape.
static constexpr unsigned MaxAddresses = 32;

namespace {

struct Address {
  Variable Object;
  int32_t Offset;
  /// Whether each greater offset is included.
  bool IsLowerBound = false;

  bool isExact() const { return Offset != Flow::Unbounded && !IsLowerBound; }
  bool includes(Address Other) const {
    if (Object != Other.Object || Offset == Flow::Unbounded)
      return Object == Other.Object;
    return IsLowerBound
               ? Other.Offset != Flow::Unbounded && Offset <= Other.Offset
               : Other.isExact() && Offset == Other.Offset;
  }
};

struct AbstractValue {
  bool MayBeZero = false;
  /// A non-zero value that is none of Addresses. As a pointer, it points to
  /// unknown memory or to an object that has escaped.
  bool MayBeUnknown = false;
  SmallVector<Address, 1> Addresses{};

  bool mayBeNonZero() const { return MayBeUnknown || !Addresses.empty(); }
  bool isEmpty() const { return !MayBeZero && !mayBeNonZero(); }
};

/// A half-open range of offsets into an object.
struct ByteRange {
  int64_t Begin = INT32_MIN, End = Flow::Unbounded;

  static ByteRange get(Address Start, int32_t Size) {
    if (Start.Offset == Flow::Unbounded)
      return {};
    if (Start.IsLowerBound || Size == Flow::Unbounded)
      return {Start.Offset, Flow::Unbounded};
    return {Start.Offset, int64_t{Start.Offset} + Size};
  }
  bool isBounded() const { return End < Flow::Unbounded; }
  bool overlaps(ByteRange Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  /// Whether an access of this range reads all of a store to \p Other.
  bool covers(ByteRange Other) const {
    return isBounded() && Other.isBounded() && Begin <= Other.Begin &&
           Other.End <= End;
  }
  auto operator<=>(const ByteRange &) const = default;
};

class Solver {
public:
  /// Models the body of each call in \p ExpandedCalls, and no other body.
  Solver(const Flow &Input, const BitVector &ExpandedCalls);

  /// Returns whether it reached the fixed point.
  bool solve();
  /// The calls that receive a pointer from which a frame can be reached.
  BitVector findRelevantCalls() const;

  BitVector Escaped;

private:
  void applyConstraint(const Flow::Constraint &C);
  void merge(AbstractValue &Target, const AbstractValue &Source);
  void markEscaped(const AbstractValue &Pointers);
  AbstractValue load(const AbstractValue &Pointers, int32_t Size) const;
  void store(Variable Object, ByteRange Bytes, const AbstractValue &Value);
  void store(const AbstractValue &Pointers, int32_t Size,
             const AbstractValue &Value);
  void copyMemory(const AbstractValue &To, const AbstractValue &From,
                  int32_t Size);

  const Flow &Input;
  const BitVector &ExpandedCalls;
  std::vector<AbstractValue> Values;
  /// For each object, all that is ever stored in each range of its bytes.
  std::map<Variable, std::map<ByteRange, AbstractValue>> Memory;
  BitVector IsFrame;
  bool Changed = false;
};

} // namespace

static AbstractValue getOpaqueValue() { return {true, true}; }

Solver::Solver(const Flow &Input, const BitVector &ExpandedCalls)
    : Escaped(Input.VariableCount), Input(Input), ExpandedCalls(ExpandedCalls),
      Values(Input.VariableCount), IsFrame(Input.VariableCount) {
  Values[Flow::Zero].MayBeZero = true;
  Values[Flow::NonZero].MayBeUnknown = true;
  Values[Flow::Opaque] = getOpaqueValue();
}

void Solver::markEscaped(const AbstractValue &Pointers) {
  for (Address A : Pointers.Addresses) {
    Changed |= !Escaped[A.Object];
    Escaped.set(A.Object);
  }
}

void Solver::merge(AbstractValue &Target, const AbstractValue &Source) {
  bool MayBeZero = Source.MayBeZero, MayBeUnknown = Source.MayBeUnknown;
  for (Address A : to_vector(Source.Addresses)) {
    if (any_of(Target.Addresses, [&](Address B) { return B.includes(A); }))
      continue;
    if (Target.Addresses.size() == MaxAddresses) {
      markEscaped({false, false, {A}});
      MayBeUnknown = true;
      continue;
    }
    unsigned OffsetCount = count_if(
        Target.Addresses, [&](Address B) { return B.Object == A.Object; });
    A.IsLowerBound |= OffsetCount == MaxOffsets;
    if (OffsetCount > MaxOffsets)
      A.Offset = Flow::Unbounded;
    Target.Addresses.push_back(A);
    Changed = true;
  }
  Changed |= MayBeZero > Target.MayBeZero || MayBeUnknown > Target.MayBeUnknown;
  Target.MayBeZero |= MayBeZero;
  Target.MayBeUnknown |= MayBeUnknown;
}

AbstractValue Solver::load(const AbstractValue &Pointers, int32_t Size) const {
  AbstractValue Result;
  bool IsOpaque = Pointers.MayBeUnknown;
  for (Address A : Pointers.Addresses) {
    IsOpaque |= Escaped[A.Object];
    auto Object = Memory.find(A.Object);
    if (Object == Memory.end())
      continue;
    ByteRange Read = ByteRange::get(A, Size);
    for (const auto &[Written, Value] : Object->second) {
      if (!Read.overlaps(Written))
        continue;
      // A part of a value can be zero, or not, whatever the whole is.
      IsOpaque |= !Read.covers(Written) && Value.mayBeNonZero();
      Result.MayBeZero |= Value.MayBeZero;
      Result.MayBeUnknown |= Value.MayBeUnknown;
      append_range(Result.Addresses, Value.Addresses);
    }
  }
  Result.MayBeZero |= IsOpaque;
  Result.MayBeUnknown |= IsOpaque;
  return Result;
}

void Solver::store(Variable Object, ByteRange Bytes,
                   const AbstractValue &Value) {
  merge(Memory[Object][Bytes], Value);
}

void Solver::store(const AbstractValue &Pointers, int32_t Size,
                   const AbstractValue &Value) {
  if (Pointers.MayBeUnknown)
    markEscaped(Value);
  for (Address A : Pointers.Addresses)
    store(A.Object, ByteRange::get(A, Size), Value);
}

void Solver::copyMemory(const AbstractValue &To, const AbstractValue &From,
                        int32_t Size) {
  if (To.MayBeUnknown)
    markEscaped(load(From, Size));
  if (From.MayBeUnknown)
    store(To, Size, getOpaqueValue());
  for (Address Source : From.Addresses) {
    if (Escaped[Source.Object])
      store(To, Size, getOpaqueValue());
    ByteRange Read = ByteRange::get(Source, Size);
    // The destination may be the same object, so iterate over a copy.
    for (const auto &[Written, Value] : std::map(Memory[Source.Object])) {
      if (!Read.overlaps(Written))
        continue;
      for (Address Target : To.Addresses) {
        int64_t Shift = int64_t{Target.Offset} - Source.Offset;
        if (Read.covers(Written) && Target.isExact() &&
            Target.Object != Source.Object) {
          store(Target.Object, {Written.Begin + Shift, Written.End + Shift},
                Value);
          continue;
        }
        store(Target.Object, ByteRange::get(Target, Size),
              {true, Value.mayBeNonZero(), Value.Addresses});
      }
    }
  }
}

static AbstractValue addOffset(AbstractValue Pointers, int32_t Offset) {
  for (Address &A : Pointers.Addresses) {
    int64_t Sum = int64_t{A.Offset} + Offset;
    bool IsKnown = A.Offset != Flow::Unbounded && Offset != Flow::Unbounded &&
                   isInt<24>(Sum);
    A.Offset = IsKnown ? Sum : Flow::Unbounded;
  }
  return Pointers;
}

/// Whether both values are addresses in one object, so that their difference
/// tells neither.
static bool areInOneObject(const AbstractValue &Left,
                           const AbstractValue &Right) {
  auto IsAddress = [](const AbstractValue &V) {
    return !V.MayBeZero && !V.MayBeUnknown;
  };
  return IsAddress(Left) && IsAddress(Right) &&
         all_equal(
             map_range(concat<const Address>(Left.Addresses, Right.Addresses),
                       std::mem_fn(&Address::Object)));
}

void Solver::applyConstraint(const Flow::Constraint &C) {
  AbstractValue &Target = Values[C.Target];
  const AbstractValue &Source = Values[C.Source], &Other = Values[C.Other];
  switch (C.Operation) {
  case Flow::Frame:
    IsFrame.set(C.Target);
    [[fallthrough]];
  case Flow::Object:
  case Flow::SuspendedLocal:
  case Flow::CalleeLocal:
    return merge(Target, {false, false, {{C.Target, 0}}});
  case Flow::Copy:
    return merge(Target, Source);
  case Flow::Offset:
    return merge(Target, addOffset(Source, C.Bytes));
  case Flow::Difference:
    if (!areInOneObject(Source, Other)) {
      markEscaped(Source);
      markEscaped(Other);
    }
    return merge(Target, getOpaqueValue());
  case Flow::Equal:
    if (Source.isEmpty() || Other.isEmpty())
      return;
    return merge(Target, {Source.mayBeNonZero() || Other.mayBeNonZero(),
                          (Source.MayBeZero && Other.MayBeZero) ||
                              (Source.mayBeNonZero() && Other.mayBeNonZero())});
  case Flow::IfZero:
    return merge(Target, {false, Source.MayBeZero});
  case Flow::IfNonZero:
    return merge(Target, {false, Source.mayBeNonZero()});
  case Flow::Load:
    return merge(Target, load(Source, C.Bytes));
  case Flow::Store:
    return store(Target, C.Bytes, Source);
  case Flow::CopyMemory:
    return copyMemory(Target, Source, C.Bytes);
  case Flow::HeaderCall:
    // A frame that is built by hand contains pointers to unknown functions.
    for (Address A : Source.Addresses)
      if (!IsFrame[A.Object] || A.Offset != 0 || !A.isExact())
        markEscaped({false, false, {A}});
    return;
  case Flow::Retain:
    if (!Escaped[C.Target])
      return;
    [[fallthrough]];
  case Flow::Escape:
    return markEscaped(Source);
  }
  llvm_unreachable("unknown constraint");
}

bool Solver::solve() {
  DenseMap<Variable, Variable> CallGuards;
  for (auto [Index, Call] : enumerate(Input.Calls))
    CallGuards[ExpandedCalls[Index] ? Call.BodyGuard : Call.OpaqueGuard] =
        Call.Guard;
  auto IsEnabled = [&](Variable Guard) {
    // The guard of a call may itself be the guard of an enclosing call.
    while (Values[Guard].isEmpty() && CallGuards.contains(Guard))
      Guard = CallGuards.lookup(Guard);
    return !Values[Guard].isEmpty();
  };

  for (unsigned Iteration = 0; Iteration != MaxIterations; ++Iteration) {
    Changed = false;
    for (const Flow::Constraint &C : Input.Constraints)
      if (IsEnabled(C.Guard))
        applyConstraint(C);
    for (const auto &[Object, Contents] : Memory)
      if (Escaped[Object])
        for (const AbstractValue &Value : make_second_range(Contents))
          markEscaped(Value);
    if (!Changed)
      return true;
  }
  return false;
}

BitVector Solver::findRelevantCalls() const {
  DenseMap<Variable, SmallVector<Variable, 1>> Containers;
  for (const auto &[Object, Contents] : Memory)
    for (const AbstractValue &Value : make_second_range(Contents))
      for (Address A : Value.Addresses)
        Containers[A.Object].push_back(Object);
  SetVector<Variable> Relevant;
  for (const Flow::Constraint &C : Input.Constraints)
    if (C.Operation > Flow::Object && C.Operation <= Flow::Frame)
      Relevant.insert(C.Target);
  for (size_t Index = 0; Index != Relevant.size(); ++Index)
    insertAll(Relevant, Containers.lookup(Relevant[Index]));

  BitVector Calls(Input.Calls.size());
  for (auto [Index, Call] : enumerate(Input.Calls))
    for (Variable Argument : Call.Arguments)
      for (Address A : Values[Argument].Addresses)
        if (Relevant.contains(A.Object))
          Calls.set(Index);
  return Calls;
}

EscapedObjects fermata::findEscapedObjects(const PointerFlow &Flow) {
  EscapedObjects Result{BitVector(Flow.VariableCount, true), {}};
  // A callee whose body a proof has read gets internal linkage, which costs
  // code. So the first solution only selects the calls that matter.
  BitVector AllCalls(Flow.Calls.size(), true);
  Solver Selection(Flow, AllCalls);
  if (!Selection.solve())
    return Result;
  BitVector RelevantCalls = Selection.findRelevantCalls();
  Solver Proof(Flow, RelevantCalls);
  if (!Proof.solve())
    return Result;

  Result.Objects = std::move(Proof.Escaped);
  append_range(Result.AnalyzedCallees, Flow.Ramps);
  for (unsigned Index : RelevantCalls.set_bits())
    Result.AnalyzedCallees.push_back(Flow.Calls[Index].Callee);
  return Result;
}
