#include "Report/Explain.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace fermata;

static Explanation overBudget(const HeapReason &Why, const char *Where,
                              const char *Suffix) {
  return {utostr(Why.Needed) + " bytes " + Where + " are over the budget of " +
              utostr(Why.Limit),
          std::string("raise it with -mllvm -fermata-budget") + Suffix + "=N"};
}

Explanation fermata::explain(const HeapReason &Why) {
  const char *Optimize =
      "optimize it, and drop any option or attribute that says otherwise";
  const char *UseLoop = "write the recursion as a loop";
  switch (Why.Is) {
  case HeapReason::CalleeNotOptimized:
    return {"elision is turned off for it", Optimize};
  case HeapReason::OptedOut:
    return {"it or its promise is annotated with fermata-no-elide",
            "remove the annotation"};
  case HeapReason::CalleeNoInline:
    return {"it is marked noinline", "remove the attribute"};
  case HeapReason::ExternTemplate:
    return {"another file instantiates it, and may link what this one cannot",
            "remove the extern template declaration"};
  case HeapReason::Sanitized:
    return {"the sanitizer watches its allocation",
            "measure a build without it"};
  case HeapReason::NoCoroAlloc:
    return {"it allocates without asking llvm.coro.alloc",
            "have the front end ask"};
  case HeapReason::UnforwardableArguments:
    return {"its arguments cannot be forwarded",
            "give it a fixed list of parameters, with objects by reference"};
  case HeapReason::ExceptionInRamp:
    return {
        "an exception can leave its first call without destroying it",
        "make unhandled_exception and the constructor of its result noexcept"};
  case HeapReason::TooManyPathsInRamp:
    return {"its first call has too many paths to follow",
            "move the code before its first suspend into a function"};
  case HeapReason::Detached:
    return {"its result does not hold its handle, so the caller cannot own it",
            "return an object that holds the handle and destroys it"};
  case HeapReason::AddsCode:
    return {"eliding it would add code",
            "build with -Os, or make it static and call it from one place"};
  case HeapReason::StartsRecursion:
    return {"it starts a recursion, and owns the blocks that are reused in it",
            UseLoop};

  case HeapReason::Recursive:
    return {"it is recursive, so its frame cannot contain itself", UseLoop};
  case HeapReason::Replaceable:
    return {"its definition can be replaced at link time",
            "make it inline, static or hidden, and not weak"};
  case HeapReason::CallerNotOptimized:
    return {"elision is turned off for the caller", Optimize};
  case HeapReason::CallerUsesSetjmp:
    return {"the caller uses setjmp", "move this call into another function"};
  case HeapReason::CallNoInline:
    return {"the call is marked noinline or musttail", "remove the attribute"};
  case HeapReason::DirectTooLate:
    return {"the call became direct too late",
            "call the coroutine by its name"};
  case HeapReason::EscapesFromStack:
    return {"a pointer into its frame escapes, and longjmp, cancellation or a "
            "fiber switch could abandon the caller's stack",
            "call it from a coroutine that suspends while it exists"};
  case HeapReason::EscapesFromArena:
    return {"a pointer into its frame escapes, and the caller's custom "
            "allocator could release the caller's frame without destroying it",
            "if that cannot happen, add [[clang::coro_await_elidable]] to the "
            "task type"};

  case HeapReason::Return:
    return {
        "it may outlive the caller, which can end without destroying it",
        "keep its result in a local that destroys it, and do not move it away"};
  case HeapReason::Throw:
    return {"an exception can leave the caller without destroying it",
            "keep its result in a local that destroys it, or make the calls in "
            "between noexcept"};
  case HeapReason::Repeat:
    return {"it may still exist when this call runs again",
            "keep its result in a local of the loop's body, and pass that on "
            "only by reference"};
  case HeapReason::TooManyPaths:
    return {"the caller, or a coroutine that it passes the handle to, has too "
            "many paths to follow",
            "split that function into smaller ones"};

  case HeapReason::OverTotal:
    return overBudget(Why, "in one owner", "");
  case HeapReason::OverCold:
    return overBudget(Why, "on a cold path", "-cold");
  case HeapReason::OverIdle:
    return overBudget(Why, "held while the caller waits without it",
                      "-conditional");
  case HeapReason::OverPooled:
    return overBudget(Why, "in a parent with its own allocator", "-pooled");
  case HeapReason::OverReentrant:
    return overBudget(Why, "on the stack of a function that may be re-entered",
                      "-recursive");
  case HeapReason::NotWorthIt:
    return {"the caller would often hold its " + utostr(Why.Needed) +
                " bytes without using them",
            "accept that with -mllvm -fermata-budget-conditional=N"};
  }
  llvm_unreachable("unknown reason");
}

Explanation fermata::explain(const HandleLoss &Loss) {
  const char *Keep =
      "keep its result in a local that destroys it, and do not move it away";
  std::string Name = Loss.Within.empty() ? "" : quotedName(Loss.Within);
  std::string Library = Loss.IsInLibrary ? ", inside a library" : "";
  std::string In = (Name.empty() ? "" : ", by " + Name) + Library;
  bool IsEasy = Loss.IsBesideCall && !Loss.IsInLibrary;
  auto Say = [&](const std::string &What, const std::string &Advice) {
    return Explanation{"it may outlive the caller: " + What,
                       IsEasy ? Advice : ""};
  };
  switch (Loss.How) {
  case HandleLoss::Reloaded:
    return {"its handle is read back from its frame to destroy it" + In,
            IsEasy ? "destroy it through the handle that its result holds"
                   : ""};
  case HandleLoss::GivenToCoroutine:
  case HandleLoss::Adopted:
    return Say(Name + " takes it, and is not proved to destroy it" + Library,
               "keep its result in a local, and have " + Name +
                   " only read that through a reference");
  case HandleLoss::ResultEscapes:
    return Say("the address of its result is given away" + In,
               "hand out its handle, not the address of its result");
  case HandleLoss::Returned:
    return Say("it is returned" + In,
               "call it directly from the function that destroys it");
  case HandleLoss::Stored:
    return Say("its handle is stored outside the caller" + In, Keep);
  case HandleLoss::Passed:
    return Say("its handle is passed to code that is not visible" + In, Keep);
  }
  llvm_unreachable("unknown loss");
}

std::string fermata::adviseWithoutElision(CacheUse Cache, bool MayBePlain) {
  SmallVector<std::string> Ways;
  if (MayBePlain)
    Ways.push_back("make it an ordinary function, since it never waits");
  if (Cache == CacheUse::NeedsGlobal || Cache == CacheUse::NeedsAll)
    Ways.push_back(std::string("reuse its blocks with -mllvm -fermata-cache=") +
                   (Cache == CacheUse::NeedsAll ? "all" : "global"));
  return join(Ways, ", or ");
}
