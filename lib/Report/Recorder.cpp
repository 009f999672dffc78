#include "Report/Recorder.h"
#include "Report/DescribeFrame.h"
#include "Report/Explain.h"
#include "Report/References.h"
#include "Report/Sources.h"
#include "Support/Host.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;
using namespace fermata;

// Mark::Record lists pieces. Each is a pair of a small record and, for a call,
// the identity of its site.

static void addPiece(Module &M, const Record &R, Metadata *Identity = nullptr) {
  LLVMContext &Context = M.getContext();
  M.getOrInsertNamedMetadata(nameOf(Mark::Record))
      ->addOperand(MDNode::get(
          Context, {MDString::get(Context, recordText(R)), Identity}));
}

void fermata::recordFrame(const Coroutine &C, const Liveness &Live,
                          const FramePlan &Plan, uint64_t Size,
                          bool IsOnStack) {
  if (!shouldRecord())
    return;
  CoroutineRecord Out{describeFunction(C.F), Size, Plan.Alignment.value(),
                      IsOnStack};
  Out.Name = demangle(Out.Symbol);
  describeFrame(C, Live, Plan, Out);
  freezeSites(C.F);
  addPiece(*C.F.getParent(), {{std::move(Out)}, {}});
}

void fermata::recordCall(CallBase &Call, const Sites &Around,
                         CallRecord Outcome) {
  if (!shouldRecord())
    return;
  Site S = Around.describe(Call);
  Outcome.Symbol = Call.getCalledFunction()->getName();
  Outcome.Callee = demangle(Outcome.Symbol);
  Outcome.File = S.File;
  Outcome.Line = S.Line;
  if (!Outcome.isElided())
    Outcome.Count = S.Count;
  S.Caller.Name = demangle(S.Caller.Symbol);
  S.Caller.Calls.push_back(std::move(Outcome));
  addPiece(*Call.getModule(), {{}, {std::move(S.Caller)}}, S.Identity);
}

static Record joinPieces(const NamedMDNode &Pieces) {
  Record All;
  SmallPtrSet<const MDNode *, 16> Seen;
  for (const MDNode *Node : Pieces.operands())
    if (!Node->getOperand(1) || Seen.insert(Node).second)
      All.append(cantFail(
          parseRecord(cast<MDString>(Node->getOperand(0))->getString())));
  All.gatherCalls();
  return All;
}

static void addSummaries(Record &All, const Module &M,
                         const Summaries &Coroutines) {
  for (CoroutineRecord &C : All.Coroutines) {
    const Function *Ramp = M.getFunction(C.Symbol);
    const Summary *S = Coroutines.find(Ramp);
    if (!S)
      continue;
    C.Cache = S->Cache;
    C.Waits = S->Waits;
    C.IsAddressTaken = Ramp->hasAddressTaken(
        nullptr, /*IgnoreCallbackUses=*/false, /*IgnoreAssumeLikeCalls=*/true,
        /*IngoreLLVMUsed=*/true);
    if (S->Obstacle)
      C.Obstacle = explain({*S->Obstacle}).Reason;
  }
}

void fermata::emitRecord(Module &M, const Summaries &Coroutines) {
  if (!shouldRecord())
    return;
  NamedMDNode *Pieces = M.getOrInsertNamedMetadata(nameOf(Mark::Record));
  Record All = joinPieces(*Pieces);
  Pieces->eraseFromParent();
  addSummaries(All, M, Coroutines);
  All.Directory = directoryOf(M);
  All.Unit = M.getSourceFileName();
  All.SeesOtherFiles = true;
  All.IsFromLink = StringRef(M.getModuleInlineAsm()).contains(RecordSection);
  if (!All.IsFromLink)
    All.Outside = findReferences(M);
  for (Function &F : M)
    clearMarks(F, Mark::Site);

  // LLVM takes a module without a target for ELF.
  if (tripleOf(M).isOSBinFormatELF() || tripleOf(M).str().empty())
    M.appendModuleInlineAsm(recordAssembly(All));
  else
    M.getContext().diagnose(DiagnosticInfoGeneric(
        "-fermata-report records nothing for a target that does not use ELF",
        DS_Warning));
}
