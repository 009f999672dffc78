#include "Guards.h"
#include "Format.h"
#include "Load.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace fermata;

Error fermata::checkFrameSizes(const Record &R, const Scope &Only,
                               uint64_t Limit) {
  Error Offenders = Error::success();
  for (const CoroutineRecord &C : R.Coroutines)
    if (C.FrameSize > Limit && Only.contains(C))
      addError(Offenders,
               formatv("{0}: the frame of '{1}' takes {2} bytes, over the "
                       "limit of {3}",
                       sourceLine(C.File, C.Line), shown(C.Name), C.FrameSize,
                       Limit));
  return Offenders;
}

Error fermata::checkElided(const Record &R, const Scope &Only,
                           const Pattern &Callees) {
  Error Offenders = Error::success();
  bool Matched = false;
  for (const CoroutineRecord &C : R.Coroutines) {
    if (!Only.contains(C) || !Callees.matches(C.Name, C.Symbol))
      continue;
    // Its calls may have been inlined without being recorded.
    Matched |= C.IsOnStack;
    if (C.IsAddressTaken && !C.IsOnStack)
      warn(sourceLine(C.File, C.Line) + ": '" + shown(C.Name) +
           "' can be called through a pointer; such calls allocate, and no "
           "guard sees them");
  }
  if (!R.SeesOtherFiles)
    warn("an older release made some of these records, so calls between files "
         "may be missing");
  for (const FunctionRecord *Caller : R.callers())
    for (const CallRecord &Call : Caller->Calls) {
      if (!Only.contains(Call) || !Callees.matches(Call.Callee, Call.Symbol))
        continue;
      Matched = true;
      if (!Call.isElided())
        addError(Offenders,
                 formatv("{0}: the call of '{1}' in '{2}' {3}: {4}",
                         sourceLine(Call.File, Call.Line), shown(Call.Callee),
                         shown(Caller->Name),
                         Call.IsCached ? "is only cached" : "allocates",
                         Call.Reason));
    }
  if (Offenders || Matched)
    return Offenders;
  return Callees.unmatched("call of a coroutine");
}

Error fermata::checkLowered(const Record &R, const Scope &Only) {
  Error Offenders = Error::success();
  for (const std::string &Path : R.Stripped)
    addError(Offenders, Path +
                            ": cannot tell what lowered its coroutines, "
                            "since it has been stripped; check it before that");
  for (const FunctionRecord &F : R.Unrecorded)
    if (Only.contains(F))
      addError(Offenders, describeUnrecorded(R, F));
  return Offenders;
}
