#include "Report/CallSites.h"
#include "Report/Explain.h"
#include "Report/Recorder.h"
#include "Report/Sources.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "Support/Options.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

static CallRecord storedIn(const char *Storage, const Explanation &Why = {}) {
  return {"", "", "", 0, Storage, Why.Reason, Why.Advice};
}

void fermata::noteElided(CallBase &Call, uint64_t Size, bool InFrame) {
  recordCall(Call, {}, storedIn(InFrame ? "frame" : "stack"));
  remark(RemarkKind::Passed, "Elided", Call, [&] {
    return "elided the frame of " + quotedName(*Call.getCalledFunction()) +
           " (" + utostr(Size) + " bytes) " +
           (InFrame ? "into the frame of " : "onto the stack of ") +
           quotedName(*Call.getFunction());
  });
}

void fermata::noteRecycled(CallBase &Call) {
  clearMark(Call, Mark::HeapReason);
  clearMark(Call, Mark::HandleLoss);
  recordCall(
      Call, Sites(*Call.getFunction()),
      storedIn("recycled",
               {"it is recursive, so it allocates one block for each depth",
                "write the recursion as a loop"}));
  remark(RemarkKind::Passed, "Recycled", Call, [&] {
    return "recursive calls of " + quotedName(*Call.getCalledFunction()) +
           " reuse one block for each depth";
  });
}

/// Keeps the loss as a record of one call.
static void noteLoss(CallBase &Call, const HandleLoss &Loss) {
  CallRecord Outcome = storedIn("heap", explain(Loss));
  Outcome.LostFile = Loss.File;
  Outcome.LostLine = Loss.Line;
  Outcome.IsLostByType = Loss.IsInAwait || Loss.How == HandleLoss::Reloaded;
  Record Piece{{}, {{"", "", "", 0, "", {Outcome}}}};
  LLVMContext &Context = Call.getContext();
  Call.setMetadata(
      nameOf(Mark::HandleLoss),
      MDNode::get(Context, MDString::get(Context, recordText(Piece))));
}

static std::optional<CallRecord> notedLoss(const CallBase &Call) {
  const MDNode *Node = Call.getMetadata(nameOf(Mark::HandleLoss));
  if (!Node)
    return std::nullopt;
  StringRef Text = cast<MDString>(Node->getOperand(0))->getString();
  return cantFail(parseRecord(Text)).Functions.front().Calls.front();
}

void fermata::noteHeap(CallBase &Call, const HeapReason &Why,
                       const Summaries &Coroutines) {
  clearMark(Call, Mark::HandleLoss);
  if ((Why.Is == HeapReason::Return || Why.Is == HeapReason::Repeat) &&
      (shouldRecord() || wantsRemarks(Call.getContext())))
    if (std::optional<HandleLoss> Loss = findHandleLoss(Call, Coroutines))
      noteLoss(Call, *Loss);
  setMark(Call, Mark::HeapReason,
          formatv("{0} {1} {2} {3}", unsigned(Why.Is), Why.Line, Why.Needed,
                  Why.Limit)
              .str());
}

static HeapReason notedReason(const CallBase &Call) {
  SmallVector<uint64_t, 4> Numbers;
  for (StringRef Word : split(markText(Call, Mark::HeapReason), ' '))
    if (uint64_t Number = 0; to_integer(Word, Number))
      Numbers.push_back(Number);
  if (Numbers.size() != 4)
    return {HeapReason::DirectTooLate};
  return {HeapReason::Kind(Numbers[0]), unsigned(Numbers[1]), Numbers[2],
          Numbers[3]};
}

/// Whether the advice for \p Why is about code that is not the user's.
static bool needsChangeInLibrary(const CallBase &Call, HeapReason::Kind Why) {
  const DILocation *At = ownLocation(Call);
  const DIScope *Changed = At ? At->getScope() : nullptr;
  switch (Why) {
  case HeapReason::OptedOut:
  case HeapReason::CalleeNoInline:
  case HeapReason::ExternTemplate:
  case HeapReason::UnforwardableArguments:
  case HeapReason::ExceptionInRamp:
  case HeapReason::TooManyPathsInRamp:
  case HeapReason::Detached:
  case HeapReason::StartsRecursion:
  case HeapReason::Recursive:
  case HeapReason::Replaceable:
    Changed = Call.getCalledFunction()->getSubprogram();
    break;
  case HeapReason::CallerUsesSetjmp:
  case HeapReason::CallNoInline:
  case HeapReason::DirectTooLate:
  case HeapReason::Return:
  case HeapReason::Throw:
  case HeapReason::EscapesFromStack:
  case HeapReason::Repeat:
  case HeapReason::TooManyPaths:
    break;
  default:
    return false;
  }
  return Changed && isInLibrary(*Changed, *Call.getModule());
}

static CallRecord describeHeapCall(const CallBase &Call,
                                   const Summary &Callee) {
  HeapReason Why =
      Callee.Obstacle ? HeapReason{*Callee.Obstacle} : notedReason(Call);
  CallRecord Outcome = storedIn("heap", explain(Why));
  if (const DILocation *At = Call.getDebugLoc(); At && Why.Line) {
    Outcome.LostFile = pathOf(*At->getInlinedAtScope(), *Call.getModule());
    Outcome.LostLine = Why.Line;
  }
  if (std::optional<CallRecord> Loss = notedLoss(Call)) {
    Outcome = std::move(*Loss);
  } else if (needsChangeInLibrary(Call, Why.Is)) {
    Outcome.Reason += ", inside a library";
    Outcome.Advice.clear();
  } else if (Why.Is == HeapReason::Detached) {
    // Such a coroutine is usually meant to outlive its caller.
    if (std::string Other = adviseWithoutElision(Callee.Cache, false);
        !Other.empty())
      Outcome.Advice = Other + ", or " + Outcome.Advice;
  }
  Outcome.IsCached = Callee.Cache == CacheUse::Used;
  const DISubprogram *Source = Call.getCalledFunction()->getSubprogram();
  if (Outcome.Advice.empty())
    Outcome.Advice = adviseWithoutElision(
        Callee.Cache,
        !Callee.Waits && Source && !isInLibrary(*Source, *Call.getModule()));
  return Outcome;
}

void HeapCallReporter::remarkOnce(CallBase &Call, const CallRecord &Outcome) {
  const Function *Ramp = Call.getCalledFunction();
  const DILocation *At = Call.getDebugLoc();
  if (At && !Seen.insert({Ramp, At->getFile(), At->getLine(), At->getColumn()})
                 .second)
    return;
  remark(RemarkKind::Missed, "Heap", Call, [&] {
    std::string Text = "the frame of " + quotedName(*Ramp) +
                       " stays on the heap: " + Outcome.Reason;
    if (Outcome.LostLine)
      Text += ", at " + Outcome.LostFile + ":" + utostr(Outcome.LostLine);
    return Outcome.Advice.empty() ? Text : Text + "; " + Outcome.Advice;
  });
  if (Outcome.IsCached)
    remark(RemarkKind::Passed, "Cached", Call, [&] {
      return "the frame of " + quotedName(*Ramp) + " comes from the cache";
    });
}

void HeapCallReporter::report(ArrayRef<CallBase *> Calls,
                              const Summaries &Coroutines) {
  if (Calls.empty() ||
      !(shouldRecord() || wantsRemarks(Calls[0]->getContext())))
    return;
  Sites Around(*Calls[0]->getFunction());
  for (CallBase *Call : Calls) {
    const Summary &Callee = *Coroutines.find(Call->getCalledFunction());
    CallRecord Outcome =
        Callee.IsOnStack ? storedIn("stack") : describeHeapCall(*Call, Callee);
    if (!Outcome.isElided())
      remarkOnce(*Call, Outcome);
    recordCall(*Call, Around, std::move(Outcome));
  }
}

void HeapCallReporter::reportAll(Module &M, const Summaries &Coroutines) {
  for (Function &F : M) {
    SmallVector<CallBase *> Calls = collect<CallBase>(F);
    erase_if(Calls, [&](CallBase *Call) {
      return !Coroutines.find(Call->getCalledFunction());
    });
    report(Calls, Coroutines);
    clearMarks(F, {Mark::HeapReason, Mark::HandleLoss});
  }
}
