// The encoding is the variable count, and then WordsPerConstraint integers for
// each constraint, in the order of its members.

#include "Model/PointerFlow.h"

using namespace llvm;
using namespace fermata;

static constexpr size_t WordsPerConstraint = 6;
/// Above any count that buildPointerFlow() produces for a coroutine.
static constexpr int64_t MaxVariableCount = 1 << 20;

std::vector<int64_t> fermata::serializeFlow(const PointerFlow &Flow) {
  std::vector<int64_t> Words{Flow.VariableCount};
  auto Append = [&](const PointerFlow::Constraint &C) {
    Words.insert(Words.end(),
                 {C.Operation, C.Guard, C.Target, C.Source, C.Other, C.Bytes});
  };
  for (const PointerFlow::Call &Call : Flow.Calls)
    Append(
        {PointerFlow::Copy, Call.Guard, Call.BodyGuard, PointerFlow::NonZero});
  for_each(Flow.Constraints, Append);
  return Words;
}

std::unique_ptr<PointerFlow> fermata::deserializeFlow(ArrayRef<int64_t> Words,
                                                      size_t ParameterCount) {
  if (Words.size() % WordsPerConstraint != 1 || Words[0] > MaxVariableCount ||
      Words[0] < int64_t(PointerFlow::FirstParameter + ParameterCount))
    return nullptr;
  auto Flow = std::make_unique<PointerFlow>();
  Flow->VariableCount = Words[0];
  auto IsVariable = [&](uint64_t Word) { return Word < Flow->VariableCount; };
  for (Words = Words.drop_front(); !Words.empty();
       Words = Words.drop_front(WordsPerConstraint)) {
    if (uint64_t(Words[0]) > PointerFlow::Escape ||
        !all_of(Words.slice(1, 4), IsVariable))
      return nullptr;
    using Variable = PointerFlow::Variable;
    Flow->Constraints.push_back(
        {PointerFlow::Kind(Words[0]), Variable(Words[1]), Variable(Words[2]),
         Variable(Words[3]), Variable(Words[4]), int32_t(Words[5])});
  }
  return Flow;
}
