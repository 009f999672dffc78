#include "Support/Options.h"
#include "Support/Diagnostics.h"
#include "Support/Marks.h"
#include "llvm/IR/PrintPasses.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace fermata;

static cl::OptionCategory Category("Fermata options");

static cl::opt<bool> Verify("fermata-verify", cl::cat(Category),
                            cl::desc("Check every frame plan"));

static cl::opt<bool>
    Poison("fermata-poison", cl::cat(Category),
           cl::desc("Overwrite the dead bytes of a frame at each suspend, and "
                    "trap if an elided frame outlives its memory"));

static cl::opt<bool>
    Report("fermata-report", cl::cat(Category),
           cl::desc("Record frames and calls for `fermata report`"));

static cl::opt<bool>
    FullNames("fermata-full-names", cl::cat(Category),
              cl::desc("Do not shorten names in remarks and errors"));

static cl::opt<bool>
    Conservative("fermata-conservative", cl::cat(Category),
                 cl::desc("Turn every optimization off and the checker on"));

static cl::bits<Optimization> Disabled(
    "fermata-disable", cl::cat(Category), cl::CommaSeparated,
    cl::desc("Turn these optimizations off"),
    cl::values(clEnumValN(Optimization::Share, "share",
                          "Sharing bytes within a frame"),
               clEnumValN(Optimization::Recompute, "recompute",
                          "Recomputing values after a suspend"),
               clEnumValN(Optimization::Hoist, "hoist",
                          "Inlining call-free awaiters before the suspend"),
               clEnumValN(Optimization::Entries, "entries",
                          "Resume functions for single suspends"),
               clEnumValN(Optimization::Direct, "direct",
                          "Direct calls to known coroutines"),
               clEnumValN(Optimization::Elide, "elide", "Heap elision"),
               clEnumValN(Optimization::Fuse, "fuse",
                          "Inlining an elided child into its owner"),
               clEnumValN(Optimization::Recycle, "recycle",
                          "Reusing blocks in a recursion"),
               clEnumValN(Optimization::Lean, "lean",
                          "Keeping the costs of cold paths off hot ones"),
               clEnumValN(Optimization::Merge, "merge",
                          "One cleanup for states that clean up alike"),
               clEnumValN(Optimization::Cache, "cache",
                          "The frame cache, even with -fermata-cache")));

static cl::opt<CacheMode> Cache(
    "fermata-cache", cl::cat(Category), cl::init(CacheMode::Off),
    cl::desc("Keep the blocks of freed frames for the thread's next frames"),
    cl::values(clEnumValN(CacheMode::Off, "off", "Of no coroutine"),
               clEnumValN(CacheMode::Global, "global",
                          "Of coroutines that use the global operator new"),
               clEnumValN(CacheMode::All, "all",
                          "Also in place of a promise's operator new that "
                          "receives only the size")));

namespace {
/// Rejects a value that is not a valid regular expression.
struct RegexParser : cl::parser<std::string> {
  using parser::parser;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as cl asks.
  bool parse(cl::Option &Option, StringRef /*Name*/, StringRef Text,
             std::string &Value) {
    if (std::string Message; !Regex(Text).isValid(Message))
      return Option.error("invalid regular expression '" + Text +
                          "': " + Message);
    Value = Text.str();
    return false;
  }
};

struct RegexListOption : cl::list<std::string, bool, RegexParser> {
  RegexListOption(StringRef Name, StringRef Help)
      : list(Name, cl::cat(Category), cl::value_desc("regex"), cl::desc(Help)) {
  }

  bool matchesAny(StringRef Text) const {
    return any_of(
        *this, [&](StringRef Pattern) { return Regex(Pattern).match(Text); });
  }
};
} // namespace

static RegexListOption IncludedPromises(
    "fermata-cache-promise",
    "Cache the frames of these promise types, and bypass their allocators");
static RegexListOption
    ExcludedPromises("fermata-no-cache-promise",
                     "Never cache the frames of these promise types");

static cl::bits<Phase> Printed(
    "fermata-print", cl::cat(Category), cl::CommaSeparated,
    cl::desc("Print each coroutine after these phases"),
    cl::values(
        clEnumValN(Phase::Prepared, "prepared", "Ready for LLVM's optimizer"),
        clEnumValN(Phase::Placed, "placed",
                   "Simplified, with its children elided"),
        clEnumValN(Phase::Normal, "normal", "In normal form"),
        clEnumValN(Phase::Liveness, "liveness", "What is live at each suspend"),
        clEnumValN(Phase::Plan, "plan", "The layout of its frame"),
        clEnumValN(Phase::Split, "split", "Its ramp and its entries"),
        clEnumValN(Phase::Summary, "summary", "What its callers may assume")));

static cl::opt<int>
    BisectLimit("fermata-bisect-limit", cl::cat(Category), cl::init(-1),
                cl::value_desc("N"),
                cl::desc("Optimize only the first N coroutines of each file"));

namespace {
struct BudgetOption : cl::opt<uint64_t> {
  BudgetOption(StringRef Name, uint64_t Default, StringRef Help)
      : opt(Name, cl::cat(Category), cl::init(Default), cl::value_desc("bytes"),
            cl::desc(Help)) {}
};
} // namespace

static BudgetOption TotalBudget("fermata-budget", 16384,
                                "Elided frames in one owner at one time");
static BudgetOption ConditionalBudget(
    "fermata-budget-conditional", 1024,
    "Elided frames that a task holds while it waits without them");
static BudgetOption ColdBudget("fermata-budget-cold", 128,
                               "An elided frame on a cold path");
static BudgetOption
    PooledBudget("fermata-budget-pooled", 1024,
                 "Elided frames in a parent with its own allocator");
static BudgetOption RecursiveBudget(
    "fermata-budget-recursive", 512,
    "Elided frames on the stack of a function that may be re-entered");

static BudgetOption CacheBytes("fermata-cache-bytes", uint64_t{256} << 10,
                               "Free blocks that each thread may keep");

bool fermata::isEnabled(Optimization Which, const Function &F) {
  return !Conservative && !Disabled.isSet(Which) && !F.hasOptNone() &&
         !hasMark(F, Mark::Conservative) && !hasMark(F, Mark::Unoptimized);
}

bool fermata::shouldVerify() { return Verify || Conservative; }
bool fermata::shouldPoison() { return Poison; }
bool fermata::shouldRecord() { return Report; }
bool fermata::wantsFullNames() { return FullNames; }

Budgets fermata::getBudgets() {
  return {TotalBudget,
          ConditionalBudget,
          ColdBudget,
          PooledBudget,
          RecursiveBudget,
          ConditionalBudget.getNumOccurrences() ||
              ColdBudget.getNumOccurrences()};
}

CacheMode fermata::getCacheMode() { return Cache; }

bool fermata::isPromiseIncludedInCache(StringRef Name) {
  return IncludedPromises.matchesAny(Name);
}

bool fermata::isPromiseExcludedFromCache(StringRef Name) {
  return ExcludedPromises.matchesAny(Name);
}

uint64_t fermata::getCacheBytes() {
  // The count is a signed word, on 32-bit targets too.
  return std::min<uint64_t>(CacheBytes, uint64_t{1} << 29);
}

std::optional<unsigned> fermata::getBisectLimit() {
  return BisectLimit < 0 ? std::nullopt : std::optional<unsigned>(BisectLimit);
}

void fermata::printPhase(Phase Step, const Function &F,
                         function_ref<void(raw_ostream &)> Print) {
  if (!Printed.isSet(Step) || !isFunctionInPrintList(F.getName()))
    return;
  errs() << "*** " << Printed.getParser().getOption(unsigned(Step)) << ": "
         << quotedName(F) << " ***\n";
  Print(errs());
}
