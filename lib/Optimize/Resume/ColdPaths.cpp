#include "Optimize/Resume/ColdPaths.h"
#include "Optimize/Resume/Idempotence.h"
#include "Support/Calls.h"
#include "Support/Clone.h"
#include "Support/Diagnostics.h"
#include "Support/Host.h"
#include "Support/Options.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace fermata;

/// A block is cold if it runs once in this many calls, or less.
static constexpr unsigned ColdRatio = 500;
/// The instructions that a function and its copy may have in common.
static constexpr unsigned MaxDuplicated = 80;

namespace {
/// The blocks of a function, by what becomes of them.
struct Regions {
  Regions(Function &F, const BlockFrequencyInfo &Counts);

  /// Those that can be reached without passing a cold one.
  BlockSet Hot;
  /// The hot ones that can branch to a cold one.
  SmallVector<BasicBlock *> Guards;
  /// The guards, and the hot blocks that lead to them.
  BlockSet Prefix;
  /// The cold blocks, and all that can follow them.
  BlockSet AfterCold;
};
} // namespace

Regions::Regions(Function &F, const BlockFrequencyInfo &Counts) {
  uint64_t Rare = Counts.getEntryFreq().getFrequency() / ColdRatio;
  Hot = closure(&F.getEntryBlock(), [&](BasicBlock *BB) {
    return make_filter_range(successors(BB), [&](BasicBlock *Next) {
      return Counts.getBlockFreq(Next).getFrequency() > Rare;
    });
  });
  auto IsHot = [&](BasicBlock *BB) { return Hot.contains(BB); };
  copy_if(Hot, std::back_inserter(Guards),
          [&](BasicBlock *BB) { return !all_of(successors(BB), IsHot); });
  Prefix = closure(Guards, [&](BasicBlock *BB) {
    return make_filter_range(predecessors(BB), IsHot);
  });
  AfterCold = reachableFrom(
      filter_to_vector(make_pointer_range(F), std::not_fn(IsHot)));
}

static bool needsStackFrame(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I))
    return !isa<ConstantInt>(Bulk->getLength());
  return Call && !isa<IntrinsicInst>(Call) && !Call->isInlineAsm() &&
         !Call->isMustTailCall();
}

static bool isWorthACopy(Function &F, const Regions &Blocks) {
  unsigned Duplicated = 0;
  for (BasicBlock *BB : Blocks.Hot) {
    if (any_of(*BB, needsStackFrame) ||
        !isa<BranchInst, SwitchInst, ReturnInst>(BB->getTerminator()))
      return false;
    if (Blocks.Prefix.contains(BB) || Blocks.AfterCold.contains(BB))
      Duplicated += count_if(
          *BB, std::not_fn(IsaPred<GetElementPtrInst, PHINode, AllocaInst>));
  }
  return Duplicated <= MaxDuplicated &&
         any_of(instructions(F), needsStackFrame);
}

/// Elsewhere the jump to the copy may be a call, which needs a stack frame.
static bool isCheapToTailCall(const Function &F) {
  Triple Target = tripleOf(*F.getParent());
  return Target.isX86() || Target.isAArch64() || Target.isRISCV();
}

static bool canCopy(Function &F) {
  return !F.hasFnAttribute(Attribute::OptimizeForDebugging) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken)) &&
         none_of(collect<CallBase>(F), std::mem_fn(&CallBase::cannotDuplicate));
}

/// Sends the edges of \p From to \p To, if they lead to a block that \p IsCut.
static void divert(BasicBlock *From, BasicBlock *To,
                   function_ref<bool(BasicBlock *)> IsCut) {
  Instruction *Branch = From->getTerminator();
  for (unsigned N = 0; N != Branch->getNumSuccessors(); ++N)
    if (BasicBlock *Next = Branch->getSuccessor(N); IsCut(Next)) {
      Next->removePredecessor(From, /*KeepOneInputPHIs=*/true);
      Branch->setSuccessor(N, To);
    }
}

/// The copy repeats a run that reached a cold block, so it stays in the prefix
/// until it has reached one too.
static void pruneCopy(Function &Slow, const Regions &Blocks,
                      ValueToValueMapTy &Map) {
  SmallPtrSet<Value *, 16> Beyond;
  for (BasicBlock *BB : Blocks.Hot)
    if (!Blocks.Prefix.contains(BB))
      Beyond.insert(Map[BB]);
  BasicBlock *Never = BasicBlock::Create(Slow.getContext(), "never", &Slow);
  IRBuilder<> B(Never);
  if (shouldPoison())
    B.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
  B.CreateUnreachable();
  for (BasicBlock *BB : Blocks.Prefix)
    if (!Blocks.AfterCold.contains(BB))
      divert(cast<BasicBlock>(Map[BB]), Never,
             [&](BasicBlock *Next) { return Beyond.contains(Next); });
}

static Function *createSlowCopy(Function &F, const Regions &Blocks) {
  Function *Slow = declareCopy(F, F.getFunctionType(), ".slow");
  Slow->addParamAttrs(
      0, AttrBuilder(F.getContext(), F.getAttributes().getParamAttrs(0)));
  if (F.doesNotThrow())
    Slow->setDoesNotThrow();
  ValueToValueMapTy Map;
  copyBody(F, *Slow, Map);
  Slow->removeFnAttr(Attribute::Hot);
  for (Attribute::AttrKind Kind :
       {Attribute::Cold, Attribute::NoInline, Attribute::OptimizeForSize,
        Attribute::MinSize})
    Slow->addFnAttr(Kind);
  pruneCopy(*Slow, Blocks, Map);
  return Slow;
}

void fermata::outlineColdPaths(Function &F, FunctionAnalysisManager &FAM) {
  Regions Blocks(F, FAM.getResult<BlockFrequencyAnalysis>(F));
  if (!isWorthACopy(F, Blocks) || !canCopy(F) || !isCheapToTailCall(F))
    return;
  if (Instruction *Obstacle =
          findNonIdempotent(F, Blocks.Prefix, FAM.getResult<AAManager>(F))) {
    remark(RemarkKind::Missed, "Unrepeatable", *Obstacle, [&] {
      return quotedName(F) + " saves registers for its cold paths: this comes "
                             "before one, and cannot be done twice";
    });
    return;
  }

  Function *Slow = createSlowCopy(F, Blocks);
  SimplifyCFGPass().run(*Slow, FAM);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "restart", &F));
  makeTailCallToResume(*createCall(B, Slow, F.getArg(0)));
  B.CreateRetVoid();
  for (BasicBlock *Guard : Blocks.Guards)
    divert(Guard, B.GetInsertBlock(),
           [&](BasicBlock *Next) { return !Blocks.Hot.contains(Next); });
  EliminateUnreachableBlocks(F);
  FAM.invalidate(F, PreservedAnalyses::none());
  remark(RemarkKind::Passed, "Lean", F, [&] {
    return "kept saved registers off the hot path of " + quotedName(F);
  });
}
