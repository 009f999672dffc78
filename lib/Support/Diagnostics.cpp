#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Names.h"
#include "Support/Options.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace fermata;

static constexpr const char *PassName = "fermata";

static DiagnosticLocation locate(const Instruction &At) {
  if (At.getDebugLoc() && At.getDebugLoc().getLine())
    return At.getDebugLoc();
  return At.getFunction()->getSubprogram();
}

namespace {
struct Refusal : ErrorInfo<Refusal> {
  static inline char ID;
  DiagnosticLocation Where;
  std::string Why;

  Refusal(DiagnosticLocation Where, std::string Why)
      : Where(Where), Why(std::move(Why)) {}
  void log(raw_ostream &OS) const override { OS << Why; }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }
};
} // namespace

std::string fermata::quotedName(StringRef Symbol) {
  std::string Name = demangle(Symbol);
  return "'" + (wantsFullNames() ? Name : shortName(Name)) + "'";
}

std::string fermata::quotedName(const Function &F) {
  return quotedName(F.getName());
}

Error fermata::refuse(const Instruction &At, const Twine &Why) {
  return make_error<Refusal>(locate(At), Why.str());
}

Error fermata::internalError(const Instruction &At, const Twine &What) {
  return refuse(At, What + ", which is a bug in Fermata");
}

void fermata::warn(const Instruction &At, const Twine &Text) {
  At.getContext().diagnose(DiagnosticInfoUnsupported(*At.getFunction(), Text,
                                                     locate(At), DS_Warning));
}

/// Leaves \p F an ordinary function whose body is `unreachable`.
static void discardBody(Function &F) {
  F.dropAllReferences();
  F.setSplittedCoroutine();
  while (std::optional<Mark> Left = findLeftover(F, Deadline::Split))
    clearMark(F, *Left);
  IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F)).CreateUnreachable();
}

void fermata::reportAndDiscard(Function &F, Error Failure) {
  handleAllErrors(std::move(Failure), [&](const Refusal &R) {
    F.getContext().diagnose(DiagnosticInfoUnsupported(
        F, "fermata cannot lower " + quotedName(F) + ": " + R.Why, R.Where));
  });
  discardBody(F);
}

bool fermata::wantsRemarks(LLVMContext &Context) {
  return OptimizationRemarkEmitter::allowExtraAnalysis(Context, PassName);
}

static void emitRemark(RemarkKind Kind, StringRef Name,
                       const DiagnosticLocation &Where, const BasicBlock *Block,
                       function_ref<std::string()> Text) {
  LLVMContext &Context = Block->getContext();
  if (!wantsRemarks(Context))
    return;
  auto Emit = [&](DiagnosticInfoOptimizationBase &&Remark) {
    Remark.insert(Text());
    Context.diagnose(Remark);
  };

  switch (Kind) {
  case RemarkKind::Passed:
    return Emit(OptimizationRemark(PassName, Name, Where, Block));
  case RemarkKind::Missed:
    return Emit(OptimizationRemarkMissed(PassName, Name, Where, Block));
  case RemarkKind::Analysis:
    return Emit(OptimizationRemarkAnalysis(PassName, Name, Where, Block));
  }
}

void fermata::remark(RemarkKind Kind, StringRef Name, const Instruction &At,
                     function_ref<std::string()> Text) {
  emitRemark(Kind, Name, locate(At), At.getParent(), Text);
}

void fermata::remark(RemarkKind Kind, StringRef Name, const Function &F,
                     function_ref<std::string()> Text) {
  emitRemark(Kind, Name, F.getSubprogram(), &F.getEntryBlock(), Text);
}
