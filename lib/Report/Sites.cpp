// Mark::Site is first an empty distinct node. Freezing replaces it by a node of
// strings, which cloning leaves as it is.

#include "Report/Sites.h"
#include "Report/Sources.h"
#include "Support/IR.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

static SmallVector<CallBase *> callsOf(Function &F) {
  SmallVector<CallBase *> Calls = collect<CallBase>(F);
  erase_if(Calls, [](CallBase *Call) { return Call->getIntrinsicID(); });
  return Calls;
}

void fermata::markSites(Module &M) {
  if (!shouldRecord())
    return;
  for (Function &F : M)
    for (CallBase *Call : callsOf(F))
      if (!hasMark(*Call, Mark::Site))
        Call->setMetadata(nameOf(Mark::Site),
                          MDNode::getDistinct(M.getContext(), {}));
}

FunctionRecord fermata::describeFunction(const Function &F) {
  const std::string &Unit = F.getParent()->getSourceFileName();
  const DISubprogram *Program = F.getSubprogram();
  return {"", F.getName().str(),
          Program ? pathOf(*Program, *F.getParent()) : Unit,
          Program ? Program->getLine() : 0, F.hasLocalLinkage() ? Unit : ""};
}

static const MDNode *frozenSite(const CallBase &Call) {
  const MDNode *Node = Call.getMetadata(nameOf(Mark::Site));
  return Node && Node->getNumOperands() ? Node : nullptr;
}

/// Each inlining of a function makes calls of its own. Where a pass has dropped
/// the mark, the location has to do.
static MDString *identify(const CallBase &Call) {
  if (const MDNode *Frozen = frozenSite(Call))
    return cast<MDString>(Frozen->getOperand(0));
  const DILocation *At = Call.getDebugLoc();
  const void *Own = Call.getMetadata(nameOf(Mark::Site));
  if (!Own)
    Own = At && At->getLine() ? cast<MDNode>(At)
                              : MDNode::getDistinct(Call.getContext(), {});
  const void *Inlining = At ? At->getInlinedAt() : nullptr;
  return MDString::get(Call.getContext(),
                       formatv("{0} {1}", Own, Inlining).str());
}

Sites::Sites(Function &F) {
  if (!shouldRecord() || !F.hasProfileData())
    return;
  DominatorTree Tree(F);
  LoopInfo Loops(Tree);
  BranchProbabilityInfo Branches(F, Loops);
  BlockFrequencyInfo Frequencies(F, Branches, Loops);
  for (CallBase *Call : callsOf(F)) {
    // An invoke has kept its count from the profile, the same in each copy.
    // Frequencies are a guess in a loop that only an exception leaves.
    uint64_t &Count = Counts[identify(*Call)];
    if (SmallVector<uint32_t, 2> Ways;
        extractBranchWeights(*Call, Ways) && Ways.size() == 2)
      Count = std::max(Count, uint64_t{Ways[0]} + Ways[1]);
    else
      Count += Frequencies.getBlockProfileCount(Call->getParent()).value_or(0);
  }
}

Site Sites::describe(const CallBase &Call) const {
  MDString *Identity = identify(Call);
  if (const MDNode *Frozen = frozenSite(Call)) {
    auto Text = [&](unsigned N) {
      return cast<MDString>(Frozen->getOperand(N))->getString().str();
    };
    auto Number = [&](unsigned N) -> std::optional<uint64_t> {
      uint64_t Value = 0;
      return to_integer(Text(N), Value) ? std::optional(Value) : std::nullopt;
    };
    return {Identity,
            {"", Text(1), Text(2), Number(3).value_or(0), Text(4)},
            Text(5),
            Number(6).value_or(0),
            Number(7)};
  }
  FunctionRecord Caller = describeFunction(*Call.getFunction());
  const DILocation *At = ownLocation(Call);
  auto Count = Counts.find(Identity);
  return {Identity, Caller,
          At ? pathOf(*At->getScope(), *Call.getModule()) : Caller.File,
          At ? At->getLine() : 0,
          Count == Counts.end() ? std::nullopt : std::optional(Count->second)};
}

void fermata::freezeSites(Function &F) {
  Sites All(F);
  auto Text = [&](StringRef S) { return MDString::get(F.getContext(), S); };
  for (CallBase *Call : callsOf(F)) {
    Site S = All.describe(*Call);
    Call->setMetadata(
        nameOf(Mark::Site),
        MDNode::get(F.getContext(),
                    {S.Identity, Text(S.Caller.Symbol), Text(S.Caller.File),
                     Text(utostr(S.Caller.Line)), Text(S.Caller.Unit),
                     Text(S.File), Text(utostr(S.Line)),
                     Text(S.Count ? utostr(*S.Count) : "")}));
  }
}
