#include "Load.h"
#include "Format.h"
#include "Input.h"
#include "Link.h"
#include "Merge.h"
#include "Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace fermata;

static std::string explainNoRecords(const Input &File) {
  std::string Compile =
      "compile with the Fermata plugin and -mllvm -fermata-report";
  if (!File.IsStripped)
    return "no records; " + Compile;
  return "no records, and it has been stripped; strip it with "
         "--keep-section=.fermata, or else " +
         Compile;
}

/// Takes over what a saved report says of its own inputs.
static void addInputs(Record &All, const Record &Saved) {
  append_range(All.Inputs, Saved.Inputs);
  append_range(All.Stripped, Saved.Stripped);
  append_range(All.Gaps, Saved.Gaps);
}

static void joinUnits(Record &All, std::vector<Record> Units) {
  LocalPaths Local;
  Local.respell(All);
  linkCalls(Units, All.Unrecorded);
  All.SeesOtherFiles = all_of(Units, std::mem_fn(&Record::SeesOtherFiles));
  for (Record &Unit : Units) {
    Local.respell(Unit);
    All.append(std::move(Unit));
  }
  mergeCopies(All);
  stable_sort(All.Coroutines,
              [](const CoroutineRecord &A, const CoroutineRecord &B) {
                return A.FrameSize > B.FrameSize;
              });
}

Expected<Record> fermata::loadRecords(ArrayRef<std::string> Paths) {
  Record All;
  std::vector<Record> Units;
  std::vector<std::string> Empty;
  bool IsUnlinked = true;
  for (const std::string &Path : Paths) {
    blameLackOfMemoryOn(Path);
    Expected<Input> File = readInput(Path);
    if (!File)
      return File.takeError();
    if (File->Records.empty())
      Empty.push_back(Path + ": " + explainNoRecords(*File));
    if (File->Records.size() == 1 && !File->Records.front().Inputs.empty())
      addInputs(All, File->Records.front());
    else
      All.Inputs.push_back(Path);
    if (File->IsStripped)
      All.Stripped.push_back(Path);
    IsUnlinked &= File->IsUnlinked;
    llvm::move(File->Unrecorded, std::back_inserter(All.Unrecorded));
    llvm::move(File->Records, std::back_inserter(Units));
  }
  if (Units.empty()) {
    Error Failures = Error::success();
    for (const std::string &Message : Empty)
      addError(Failures, Message);
    return Failures;
  }
  for_each(Empty, warn);
  append_range(All.Gaps, Empty);
  if (IsUnlinked)
    All.Gaps.emplace_back("these are objects, not a linked program, so calls "
                          "of coroutines in other objects are missing");
  joinUnits(All, std::move(Units));
  return All;
}

void fermata::warnOfUnrecorded(const Record &R, const Scope &Only) {
  for (const FunctionRecord &F : R.Unrecorded)
    if (Only.contains(F))
      warn(describeUnrecorded(R, F));
}

std::string fermata::describeUnrecorded(const Record &R,
                                        const FunctionRecord &F) {
  std::string Where =
      F.File.empty() ? join(R.Inputs, ", ") : sourceLine(F.File, F.Line);
  return Where + ": '" + shown(F.Name) +
         "' was not lowered by Fermata, or not with -mllvm -fermata-report";
}
