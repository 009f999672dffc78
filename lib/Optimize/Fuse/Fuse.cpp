#include "Optimize/Fuse/Fuse.h"
#include "Optimize/Elide/Budget.h"
#include "Optimize/Elide/DirectCalls.h"
#include "Optimize/Fuse/DebugScopes.h"
#include "Optimize/Fuse/HiddenResumes.h"
#include "Optimize/Fuse/Propagation.h"
#include "Support/Calls.h"
#include "Support/Diagnostics.h"
#include "Support/Options.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace fermata;

// All sizes are in instructions.
static constexpr unsigned MaxChildSize = 300;
/// An owner may grow by this much, and by a multiple of its own size.
static constexpr unsigned MaxGrowth = 3000, MaxGrowthFactor = 20;
/// Each round costs time in step with the owner.
static constexpr unsigned MaxOwnerSize = 200'000;
static constexpr unsigned MaxRounds = 16;

static bool isSmall(const SwitchEntries &Entries) {
  unsigned Size = 0;
  for (Function *Entry : Entries.Groups)
    Size += Entry->getInstructionCount();
  return Size <= MaxChildSize &&
         Entries.Destroy->getInstructionCount() <= MaxChildSize;
}

/// Whether a call that is no intrinsic lies between a save and its suspend. A
/// child fused there would keep its state in values that cannot be spilled.
static bool callsWhilePublished(Function &F) {
  return any_of(publishingCalls(F),
                [](CallBase *Call) { return isRealCall(*Call); });
}

namespace {
class Fuser {
public:
  Fuser(Function &F, const Summaries &Coroutines, FunctionAnalysisManager &FAM)
      : F(F), Coroutines(Coroutines), FAM(FAM),
        Budget(MaxGrowth + MaxGrowthFactor * F.getInstructionCount()) {}

  /// Returns whether it inlined anything.
  bool inlineEntries();
  /// The same for calls that only probably reach an entry.
  bool guessEntries();
  FrameGroup frames() const;
  bool isOverBudget() const { return Growth > Budget; }
  void remarkOnChildren() const;

private:
  const SwitchEntries *entriesOf(Value *Frame) const {
    const Summary *Child = Coroutines.find(placedCoroutine(Frame));
    return Child ? &Child->Entries : nullptr;
  }
  bool isFused(Value *Frame) const {
    return is_contained(make_first_range(Fused), Frame);
  }
  bool neverRanInProfile(const CallBase &Call) const;
  SmallVector<CallBase *> findCalls() const;

  Function &F;
  const Summaries &Coroutines;
  FunctionAnalysisManager &FAM;
  /// The frame of each child whose code has been inlined, and its ramp. The
  /// frame becomes null when it has dissolved.
  SmallVector<std::pair<WeakVH, Function *>> Fused;
  unsigned Budget, Growth = 0;
};
} // namespace

bool Fuser::neverRanInProfile(const CallBase &Call) const {
  return F.hasProfileData() &&
         FAM.getResult<BlockFrequencyAnalysis>(F).getBlockProfileCount(
             Call.getParent()) == 0;
}

/// The calls of entries to inline: all those of each child that is worth it.
SmallVector<CallBase *> Fuser::findCalls() const {
  SmallVector<CallBase *> Calls, Destroys;
  SmallPtrSet<Value *, 8> Wanted;
  insertAll(Wanted, make_first_range(Fused));
  for (CallBase *Call : collect<CallBase>(F)) {
    Function *Callee = Call->getCalledFunction();
    Value *Frame =
        Callee && Call->arg_size() == 1 ? Call->getArgOperand(0) : nullptr;
    const SwitchEntries *Entries = Frame ? entriesOf(Frame) : nullptr;
    if (!Entries || !isEnabled(Optimization::Fuse, *Callee) ||
        !canAffordToInline(*Call))
      continue;
    if (Callee == Entries->Destroy)
      Destroys.push_back(Call);
    if ((Callee != Entries->Resume && !is_contained(Entries->Groups, Callee)) ||
        !isSmall(*Entries))
      continue;
    Calls.push_back(Call);
    if (!neverRanInProfile(*Call))
      Wanted.insert(Frame);
  }
  append_range(Calls, Destroys);
  erase_if(Calls, [&](CallBase *Call) {
    return !Wanted.contains(Call->getArgOperand(0));
  });
  return Calls;
}

bool Fuser::inlineEntries() {
  bool Changed = false;
  for (CallBase *Call : findCalls()) {
    Function *Entry = Call->getCalledFunction();
    Value *Frame = Call->getArgOperand(0);
    if (Growth += Entry->getInstructionCount(); Growth > Budget)
      break;
    if (!isFused(Frame))
      Fused.emplace_back(Frame, placedCoroutine(Frame));
    // The header holds this already. Once LLVM sees that, a later test of
    // done() depends only on the way that the child has just taken.
    if (is_contained(entriesOf(Frame)->Groups, Entry))
      IRBuilder<>(Call).CreateStore(Entry, Frame);
    Changed |= inlineCall(*Call);
  }
  for (const auto &[Frame, Ramp] : Fused)
    if (const SwitchEntries *Entries = Frame ? entriesOf(Frame) : nullptr)
      attributeToRamp(F, *Entries, *Ramp);
  return Changed;
}

bool Fuser::guessEntries() {
  unsigned Size = F.getInstructionCount();
  if (isOverBudget() || !exposeResumes(F, frames(), Coroutines))
    return false;
  Growth += std::max(F.getInstructionCount(), Size) - Size;
  FAM.invalidate(F, PreservedAnalyses::none());
  inlineEntries();
  return true;
}

void Fuser::remarkOnChildren() const {
  for (const auto &[Frame, Ramp] : Fused)
    remark(RemarkKind::Passed, "Fused", F, [&] {
      std::string Names = quotedName(*Ramp) + " into " + quotedName(F);
      return Frame ? "inlined " + Names + ", but kept its frame in memory"
                   : "fused " + Names;
    });
}

FrameGroup Fuser::frames() const {
  // A fused child may hold the handles of others that nobody has resumed yet.
  FrameGroup Frames;
  for (Instruction &I : F.getEntryBlock())
    if (const SwitchEntries *Entries = entriesOf(&I);
        Entries && (isFused(&I) || isSmall(*Entries)))
      Frames[cast<AllocaInst>(&I)] = Entries->ConstantFields;
  return Frames;
}

bool fermata::fuseChildren(Function &F, const Summaries &Coroutines,
                           FunctionAnalysisManager &FAM,
                           function_ref<void()> Tidy) {
  if (!isEnabled(Optimization::Fuse, F) || F.hasOptSize() ||
      F.nullPointerIsDefined() || F.getInstructionCount() > MaxOwnerSize ||
      callsWhilePublished(F))
    return false;
  Fuser Children(F, Coroutines, FAM);
  unsigned Rounds = 0;
  for (; Rounds != MaxRounds &&
         (Children.inlineEntries() || Children.guessEntries());
       ++Rounds) {
    Tidy();
    propagateThroughFrames(F, Children.frames());
    Tidy();
    makeCallsDirect(F, Coroutines, FAM);
  }
  if (Children.isOverBudget() || Rounds == MaxRounds)
    remark(RemarkKind::Missed, "Unfused", F, [&] {
      return "stopped fusing children into " + quotedName(F) +
             ": it has grown past the budget";
    });
  if (Rounds == 0)
    return false;
  // The dead paths that the last round removed may have hidden more.
  propagateThroughFrames(F, Children.frames());
  Tidy();
  Children.remarkOnChildren();
  return true;
}
