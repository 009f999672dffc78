#include "Report/Frames.h"
#include "Report/Recorder.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace fermata;

static void remarkOnFrame(const Coroutine &C, const FramePlan &Plan,
                          uint64_t Size) {
  remark(RemarkKind::Analysis, "Frame", *C.Id, [&] {
    return "the frame of " + quotedName(C.F) + " takes " + utostr(Size) +
           " bytes";
  });
  remark(RemarkKind::Passed, "Lowered", *C.Id,
         [&] { return "lowered " + quotedName(C.F); });
  if (size_t Shared = count(Plan.findShared(), true))
    remark(RemarkKind::Passed, "Shared", *C.Id, [&] {
      return utostr(Shared) + " fields of " + quotedName(C.F) + " share bytes";
    });
  if (!Plan.Recomputed.empty())
    remark(RemarkKind::Passed, "Recomputed", *C.Id, [&] {
      return quotedName(C.F) + " recomputes " + utostr(Plan.Recomputed.size()) +
             " of its values";
    });
}

void fermata::reportFrame(const Coroutine &C, const Liveness &Live,
                          const FramePlan &Plan, uint64_t Size,
                          const SwitchRequest &Request) {
  bool IsOnStack = Request.Where == SwitchRequest::Stack;
  remarkOnFrame(C, Plan, Size);
  recordFrame(C, Live, Plan, Size, IsOnStack);
  if (IsOnStack)
    remark(RemarkKind::Passed, "OnStack", *C.Id, [&] {
      return "elided the frame of " + quotedName(C.F) +
             " onto its own stack: it ends within its first call";
    });
  if (Request.ResumeGroups.size() > 1)
    remark(RemarkKind::Passed, "Entries", *C.Begin, [&] {
      return "gave " + quotedName(C.F) + " " +
             utostr(Request.ResumeGroups.size()) + " resume functions";
    });
}

void fermata::remarkOnGrowth(const Function &Ramp, uint64_t Size,
                             uint64_t ChildBytes) {
  constexpr uint64_t LeastBytes = 1024, LeastFactor = 8;
  uint64_t Own = Size - std::min(Size, ChildBytes);
  if (ChildBytes >= LeastBytes && Own && Size >= LeastFactor * Own)
    remark(RemarkKind::Passed, "Grown", Ramp, [&] {
      return "elided children have grown the frame of " + quotedName(Ramp) +
             " from about " + utostr(Own) + " to " + utostr(Size) +
             " bytes, which it holds before it starts and after it ends; limit "
             "them with -mllvm -fermata-budget=N";
    });
}
