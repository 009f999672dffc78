"""Writes the statements at which an owner may stop for good."""

from choices import Choices
from cxx.model import Lines, braced

from .model import Mechanism, Scenario

_EXITS = {
    Mechanism.FIBER: ["exitFiber();", "setcontext(&SchedulerContext);"],
    Mechanism.JUMP: ["std::longjmp(JumpTarget, 1);", "hidden(std::longjmp)(JumpTarget, 1);"],
    Mechanism.THREAD: ["pthread_exit(nullptr);",
                       "pthread_cancel(pthread_self()); pthread_testcancel();"],
    Mechanism.EXCEPTION: ["throw Error(2);"],
}
_ABORTS = ["std::abort();", "failCheck();", "assert(false);", "std::terminate();",
           "__builtin_trap();", "std::exit(1);"]
_YIELDS = ["yieldFiber();",
           "IsFiberRunnable = true; swapcontext(&FiberContext, &SchedulerContext);"]


def write_check(choices: Choices) -> Lines:
    """The condition is never true, but the optimizer cannot know that."""
    return [f"if (Global == {choices.number('value', 1, 9)}) {choices.one('abort', _ABORTS)}"]


def _call_helper(choices: Choices, scenario: Scenario, body: str, is_noreturn: bool) -> str:
    name = choices.name("exit_" if is_noreturn else "poll_")
    linkage = choices.one("linkage", ["[[gnu::noinline]] static", "[[gnu::weak]]", "static"])
    noexcept = " noexcept" * (not scenario.unwinds and choices.chance("noexcept", 0.8))
    scenario.program.definitions += ["", *braced(
        f"{'[[noreturn]] ' * is_noreturn}{linkage} void {name}(){noexcept}", [body])]
    return f"hidden({name})();" if choices.chance("indirect", 0.15) else f"{name}();"


def _write_exit(choices: Choices, scenario: Scenario) -> str:
    statement = choices.one("exit", _EXITS[scenario.mechanism])
    has_handler = choices.chance("handler", 0.3)
    if has_handler or choices.chance("aborts", 0.5):
        statement += " " + choices.one("abort", [*_ABORTS, "__builtin_unreachable();"])
    if has_handler:
        return _call_helper(choices.at("handler"), scenario, statement, is_noreturn=True)
    return statement


def write_final_exit(choices: Choices, scenario: Scenario) -> Lines:
    return [f"allowLeaks(); {_write_exit(choices, scenario)}"]


def write_discard_point(choices: Choices, scenario: Scenario) -> Lines:
    """The runner has one run that stops at this point, and others that continue."""
    if scenario.mechanism is Mechanism.ARENA:
        return ["co_yield X;"]
    if scenario.mechanism is Mechanism.FIBER and choices.chance("yields", 0.4):
        statement = choices.one("yield", _YIELDS)
    else:
        statement = f"if (shouldDiscard()) {{ {_write_exit(choices, scenario)} }}"
    if choices.chance("helper", 0.75):
        statement = _call_helper(choices.at("poll"), scenario, statement, is_noreturn=False)
    return [statement]
