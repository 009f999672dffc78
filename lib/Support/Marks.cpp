#include "Support/Marks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace fermata;

namespace {
enum class Carrier : uint8_t {
  Function,
  Call,
  Instruction,
  Global,
  Declaration,
  Module
};

struct Row {
  Mark Id;
  StringLiteral Name;
  Carrier On;
  Deadline GoneAfter;
};
} // namespace

static constexpr Row Table[] = {
#define MARK(Id, Name, On, GoneAfter)                                          \
  {Mark::Id, Name, Carrier::On, Deadline::GoneAfter},
#include "Support/Marks.def"
};

static const Row &rowOf(Mark Which) { return Table[unsigned(Which)]; }

StringRef fermata::nameOf(Mark Which) { return rowOf(Which).Name; }

/// A call does not inherit the marks of its callee.
static Attribute findAttribute(const Value &V, const Row &R) {
  if (const auto *F = dyn_cast<Function>(&V); F && R.On == Carrier::Function)
    return F->getFnAttribute(R.Name);
  if (const auto *Call = dyn_cast<CallBase>(&V); Call && R.On == Carrier::Call)
    return Call->getAttributes().getFnAttr(R.Name);
  return {};
}

bool fermata::hasMark(const Value &V, Mark Which) {
  const Row &R = rowOf(Which);
  if (const auto *I = dyn_cast<Instruction>(&V);
      I && R.On == Carrier::Instruction)
    return I->hasMetadataOtherThanDebugLoc() && I->hasMetadata(R.Name);
  if (const auto *G = dyn_cast<GlobalVariable>(&V))
    return R.On == Carrier::Global && G->hasMetadata(R.Name);
  return findAttribute(V, R).isValid();
}

void fermata::setMark(Value &V, Mark Which, StringRef Text) {
  const Row &R = rowOf(Which);
  LLVMContext &Context = V.getContext();
  if (R.On == Carrier::Function)
    cast<Function>(V).addFnAttr(R.Name, Text);
  else if (R.On == Carrier::Call)
    cast<CallBase>(V).addFnAttr(Attribute::get(Context, R.Name, Text));
  else if (R.On == Carrier::Instruction)
    cast<Instruction>(V).setMetadata(R.Name, MDNode::get(Context, {}));
  else
    cast<GlobalVariable>(V).setMetadata(R.Name, MDNode::get(Context, {}));
}

void fermata::clearMark(Value &V, Mark Which) {
  if (!hasMark(V, Which))
    return;
  const Row &R = rowOf(Which);
  if (R.On == Carrier::Function)
    cast<Function>(V).removeFnAttr(R.Name);
  else if (R.On == Carrier::Call)
    cast<CallBase>(V).removeFnAttr(R.Name);
  else if (R.On == Carrier::Instruction)
    cast<Instruction>(V).setMetadata(R.Name, nullptr);
  else
    cast<GlobalVariable>(V).setMetadata(R.Name, nullptr);
}

StringRef fermata::markText(const Value &V, Mark Which) {
  return findAttribute(V, rowOf(Which)).getValueAsString();
}

std::optional<uint64_t> fermata::markNumber(const Value &V, Mark Which) {
  uint64_t Number = 0;
  if (!to_integer(markText(V, Which), Number))
    return std::nullopt;
  return Number;
}

/// The first mark that is due by \p Step and that \p IsPresent accepts.
static std::optional<Mark> findDue(Deadline Step,
                                   function_ref<bool(const Row &)> IsPresent) {
  for (const Row &R : Table)
    if (R.GoneAfter <= Step && IsPresent(R))
      return R.Id;
  return std::nullopt;
}

bool fermata::isDueBy(StringRef Name, Deadline Step) {
  return findDue(Step, [&](const Row &R) { return R.Name == Name; })
      .has_value();
}

static std::optional<Mark> findDueOn(const Value &V, Deadline Step) {
  return findDue(Step, [&](const Row &R) { return hasMark(V, R.Id); });
}

static bool mayHaveMark(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return I.hasMetadataOtherThanDebugLoc() ||
         (Call && Call->getAttributes().hasFnAttrs());
}

std::optional<Mark> fermata::findLeftover(const Function &F, Deadline Step) {
  for (const Instruction &I : make_filter_range(instructions(F), mayHaveMark))
    if (std::optional<Mark> Found = findDueOn(I, Step))
      return Found;
  return findDueOn(F, Step);
}

std::optional<Mark> fermata::findLeftover(const Module &M, Deadline Step) {
  for (const Function &F : M)
    if (std::optional<Mark> Found = findLeftover(F, Step))
      return Found;
  for (const GlobalVariable &G : M.globals())
    if (std::optional<Mark> Found = findDueOn(G, Step))
      return Found;
  return findDue(Step, [&](const Row &R) {
    return (R.On == Carrier::Declaration && M.getFunction(R.Name)) ||
           (R.On == Carrier::Module && M.getNamedMetadata(R.Name));
  });
}

void fermata::clearMarks(Function &F, ArrayRef<Mark> Marks) {
  for (Mark Which : Marks)
    clearMark(F, Which);
  for (Instruction &I : make_filter_range(instructions(F), mayHaveMark))
    for (Mark Which : Marks)
      clearMark(I, Which);
}
