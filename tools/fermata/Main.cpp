// The command line of the `fermata` tool.

#include "Format.h"
#include "Guards.h"
#include "Load.h"
#include "Lower.h"
#include "Output.h"
#include "Views.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include <csignal>

using namespace llvm;
using namespace fermata;

static cl::OptionCategory Category("Options");

static cl::SubCommand ReportCommand(
    "report", "Show the frames and calls recorded by -mllvm -fermata-report");

static cl::list<std::string> Files(cl::Positional, cl::OneOrMore,
                                   cl::sub(ReportCommand), cl::cat(Category),
                                   cl::desc("<object, archive or program>..."));

static cl::opt<std::string> Show(
    "show", cl::sub(ReportCommand), cl::cat(Category),
    cl::value_desc("pattern"),
    cl::desc("Show the fields of the coroutines that match, and no other"));

static cl::opt<bool> Allocating(
    "allocating", cl::sub(ReportCommand), cl::cat(Category),
    cl::desc("List only the calls that allocate, the most frequent first"));

static cl::opt<bool> AsJSON("json", cl::sub(ReportCommand), cl::cat(Category),
                            cl::desc("Print JSON"));

static cl::opt<std::string> Page("html", cl::sub(ReportCommand),
                                 cl::cat(Category), cl::value_desc("file"),
                                 cl::desc("Write a self-contained web page"));

static cl::opt<uint64_t> MaxFrame("max-frame", cl::sub(ReportCommand),
                                  cl::cat(Category), cl::value_desc("bytes"),
                                  cl::desc("Fail if a frame is larger"));

static cl::list<std::string> RequireElided(
    "require-elided", cl::sub(ReportCommand), cl::cat(Category),
    cl::value_desc("pattern"),
    cl::desc("Fail if a call of a coroutine that matches allocates"));

static cl::opt<bool> RequireLowered(
    "require-lowered", cl::sub(ReportCommand), cl::cat(Category),
    cl::desc("Fail if there is a coroutine that Fermata did not lower"));

static cl::list<std::string> OnlyNames(
    "only-name", cl::sub(ReportCommand), cl::cat(Category),
    cl::value_desc("pattern"),
    cl::desc("Limit guards and --allocating to the coroutines that match"));

static cl::list<std::string> OnlyFolders(
    "only-in", cl::sub(ReportCommand), cl::cat(Category),
    cl::value_desc("path"),
    cl::desc("Limit guards and --allocating to the coroutines defined there"));

static cl::SubCommand DiffCommand("diff",
                                  "Show what grew, shrank or lost its elision");

static cl::opt<std::string> OldFile(cl::Positional, cl::Required,
                                    cl::sub(DiffCommand), cl::cat(Category),
                                    cl::desc("<old>"));

static cl::opt<std::string> NewFile(cl::Positional, cl::Required,
                                    cl::sub(DiffCommand), cl::cat(Category),
                                    cl::desc("<new>"));

static cl::opt<bool> FullNames(
    "full-names", cl::sub(ReportCommand), cl::sub(DiffCommand),
    cl::cat(Category),
    cl::desc("Show return types, template arguments and parameters in full"));

static cl::SubCommand LowerCommand("lower", "Lower the coroutines in LLVM IR");

static cl::opt<std::string> Input(cl::Positional, cl::init("-"),
                                  cl::sub(LowerCommand), cl::cat(Category),
                                  cl::desc("<text IR or bitcode>"));

static cl::opt<std::string> Output("o", cl::init("-"), cl::sub(LowerCommand),
                                   cl::cat(Category), cl::value_desc("file"),
                                   cl::desc("Write here, not to stdout"));

static cl::opt<bool> AsText("S", cl::sub(LowerCommand), cl::cat(Category),
                            cl::desc("Write text IR, not bitcode"));

static cl::opt<std::string>
    Level("O", cl::Prefix, cl::sub(LowerCommand), cl::cat(Category),
          cl::value_desc("level"),
          cl::desc("Run LLVM's pipeline at -O0, -O1, -O2, -O3, -Os or -Oz"));

static cl::opt<bool> OnlyUpgrades(
    "upgrade-only", cl::sub(LowerCommand), cl::cat(Category),
    cl::desc("Make Swift's IR readable by LLVM's tools, and lower nothing"));

static Error keepShown(Record &R) {
  Pattern Wanted(Show);
  erase_if(R.Coroutines, [&](const CoroutineRecord &C) {
    return !Wanted.matches(C.Name, C.Symbol);
  });
  R.Functions.clear();
  R.Gaps.push_back("only the coroutines that match '" + Show + "' are shown");
  return R.Coroutines.empty() ? Wanted.unmatched("coroutine")
                              : Error::success();
}

static Error present(Record R, bool SkipsOverview) {
  bool Shows = Show.getNumOccurrences(), WritesPage = Page.getNumOccurrences();
  if (Shows)
    if (Error Failure = keepShown(R))
      return Failure;
  if (WritesPage)
    if (Error Failure =
            writeFile(Page, [&](raw_ostream &OS) { printHTML(OS, R); }))
      return Failure;
  if (AsJSON)
    printJSON(outs(), R);
  else if (Shows && !WritesPage)
    interleave(
        R.Coroutines, outs(),
        [](const CoroutineRecord &C) { printFrame(outs(), C); }, "\n");
  else if (!WritesPage && !SkipsOverview)
    printOverview(outs(), R);
  return Error::success();
}

static Error runGuards(const Record &R, const Scope &Only) {
  Error Offenders = RequireLowered ? checkLowered(R, Only) : Error::success();
  if (MaxFrame.getNumOccurrences())
    Offenders =
        joinErrors(std::move(Offenders), checkFrameSizes(R, Only, MaxFrame));
  for (const std::string &Callees : RequireElided)
    Offenders = joinErrors(std::move(Offenders),
                           checkElided(R, Only, Pattern(Callees)));
  return Offenders;
}

static Error runReport() {
  bool IsGuarding =
      RequireLowered || MaxFrame.getNumOccurrences() || !RequireElided.empty();
  if (!IsGuarding && !Allocating && !(OnlyNames.empty() && OnlyFolders.empty()))
    return createStringError(
        "--only-name and --only-in need a guard or --allocating");
  if (Allocating && (AsJSON || Show.getNumOccurrences()))
    return createStringError(
        "--allocating goes with neither --json nor --show");
  Expected<Record> R = loadRecords(Files);
  if (!R)
    return R.takeError();
  Expected<Scope> Only = Scope::find(*R, OnlyNames, OnlyFolders);
  if (!Only)
    return Only.takeError();
  if (!RequireLowered)
    warnOfUnrecorded(*R, *Only);
  Error Offenders = runGuards(*R, *Only);
  if (Allocating)
    printAllocations(outs(), *R, *Only);
  return joinErrors(present(std::move(*R), IsGuarding || Allocating),
                    std::move(Offenders));
}

static Error runDiff() {
  Expected<Record> Old = loadRecords(OldFile);
  if (!Old)
    return Old.takeError();
  Expected<Record> New = loadRecords(NewFile);
  if (!New)
    return New.takeError();
  warnOfUnrecorded(*Old, {});
  warnOfUnrecorded(*New, {});
  printDiff(outs(), *Old, *New);
  return Error::success();
}

static Error runLower() {
  if (!Level.getNumOccurrences())
    return lower(
        {Input, Output, OnlyUpgrades ? "no-op-module" : "fermata", AsText});
  if (OnlyUpgrades)
    return createStringError("--upgrade-only runs no pipeline; leave out -O");
  if (Level.size() != 1 || !StringRef("0123sz").contains(Level))
    return createStringError("-O" + Level +
                             " is none of -O0, -O1, -O2, -O3, -Os and -Oz");
  return lower({Input, Output, "default<O" + Level + ">", AsText});
}

static Error run() {
  if (FullNames)
    showFullNames();
  if (ReportCommand)
    return runReport();
  if (DiffCommand)
    return runDiff();
  if (LowerCommand)
    return runLower();
  return createStringError("expected report, diff or lower; see --help");
}

/// Handles LLVM's fatal errors. Its readers raise them on some invalid input,
/// so print an ordinary error and not a crash report.
static void exitWithError(void *, const char *Reason, bool) {
  printErrors(createStringError(Reason));
  sys::RunInterruptHandlers();
  std::_Exit(1);
}

int main(int Count, char **Arguments) {
  InitLLVM Process(Count, Arguments);
  install_fatal_error_handler(exitWithError);
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmParsers();

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "fermata " FERMATA_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
  });
  cl::ParseCommandLineOptions(Count, Arguments,
                              "Fermata, a coroutine lowering for LLVM\n");
  // A write past the limit on file sizes should fail like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  Error Result = run();
  if (Error Failure = joinErrors(std::move(Result), flushStandardOutput())) {
    printErrors(std::move(Failure));
    return 1;
  }
  return 0;
}
