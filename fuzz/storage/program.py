"""Writes scenarios: an owner creates coroutines and loses its storage, then they are used."""

from choices import Choices
from cxx.model import Lines, braced

from . import coroutines, exits
from .coroutines import Child, Context
from .model import Coroutine, Mechanism, Program, Scenario, Target


def _write_owner_body(choices: Choices, context: Context) -> Lines:
    scenario = context.scenario
    children: list[Child] = []
    lines: Lines = []

    def write_steps(choices: Choices) -> Lines:
        steps = [line for child in children if choices.chance(child.coroutine.name, 0.5)
                 for line in coroutines.write_step(choices.at(child.coroutine.name), context,
                                                   child)]
        return steps + exits.write_check(choices) * choices.chance("check", 0.15)

    for part in choices.parts("child", 1, 2):
        lines += coroutines.create_child(part, context, children)
        lines += write_steps(part.at("before"))
        if part.chance("discard", 0.85):
            lines += exits.write_discard_point(part.at("discard"), scenario)
    lines += write_steps(choices.at("after"))
    exit_lines: Lines = []
    # With no returning path, an owner seems to outlive even a detached coroutine.
    has_detached = any(coroutine.is_detached for coroutine in scenario.coroutines)
    if (scenario.mechanism is not Mechanism.ARENA
            and choices.chance("never_returns", 0.6 if has_detached else 0.1)):
        exit_lines = exits.write_final_exit(choices.at("exit"), scenario)
    for child in reversed(children):
        if child.coroutine.ownership == "Raw":
            method = choices.one(f"destroy_{child.coroutine.name}", ["destroy", "destroyOutOfLine"])
            lines.append(f"{child.name}.{method}();")
    return lines + exit_lines


def _write_coroutine_owner(choices: Choices, scenario: Scenario) -> Lines:
    """The owner's handle never escapes, since its frame may be discarded or left running."""
    heap, parameters, arguments, arena = "GlobalHeap", "", "0, X", "GlobalArena"
    lines, discard, release = [], [], []
    if scenario.mechanism is Mechanism.ARENA:
        heap = choices.one("heap", ["GlobalArenaHeap", "ArgumentArenaHeap"])
        if heap == "ArgumentArenaHeap":
            arena, parameters, arguments = "LocalArena", ", Arena &", "0, X, LocalArena"
            lines = ["Arena LocalArena = {};"]
        release = [f"{arena}.release();"]
        discard = [f"if (shouldDiscard()) return {arena}.release();"]
    owner = Coroutine(choices.name("owner_"), 0, choices.chance("eager", 0.5), "Suspend", "Raw",
                      heap)
    coroutines.define_coroutine(choices, scenario, owner, parameters,
                                _write_owner_body(choices, Context(scenario, is_coroutine=True)))
    return [*lines, f"auto Owner = {owner.name}({arguments});",
            *braced("while (Owner.isLive())", [*discard, "Owner.step();"]),
            "Owner.destroy();", *release]


def _write_later_uses(choices: Choices, scenario: Scenario) -> Lines:
    """Destroys parents first, since that unpublishes the children that they own."""
    uses, destructions, resets = [], [], []
    for coroutine in scenario.coroutines:
        if coroutine.target is Target.LOCAL:
            uses.append(f"useLocal<{coroutine.channel}>({coroutine.id});")
            resets.append(f"IsPublished[{coroutine.id}] = false;")
        elif coroutine.exposes_frame:
            arguments = (f"<{coroutine.promise_type}, {coroutine.channel}, "
                         f"{str(coroutine.target is Target.PROMISE).lower()}>({coroutine.id}")
            uses.append(f"useFrame{arguments}, {choices.number(coroutine.name, 0, 4)});")
            destructions.append(f"destroyFrame{arguments});")
    return uses + destructions + resets


def _write_scenario(choices: Choices, program: Program) -> Lines:
    """Defines the functions of a scenario, and returns the statements that run it."""
    mechanism = choices.weighted("mechanism", [
        (4, Mechanism.FIBER), (2, Mechanism.JUMP), (2, Mechanism.THREAD), (2, Mechanism.ARENA),
        (2 * program.has_exceptions, Mechanism.EXCEPTION)])
    scenario = Scenario(program, mechanism, 0.7 * choices.chance("escapes", 0.7))
    # A coroutine's implicit catch would stop unwinding, and makes longjmp out of it undefined.
    may_be_coroutine = mechanism is not Mechanism.JUMP and not scenario.unwinds
    if mechanism is Mechanism.ARENA or may_be_coroutine and choices.chance("coroutine", 0.3):
        body = _write_coroutine_owner(choices, scenario)
    else:
        body = _write_owner_body(choices, Context(scenario, is_coroutine=False))
    owner, start, use = (choices.name(prefix) for prefix in ("own_", "start_", "use_"))
    call = {
        Mechanism.FIBER: f"runOnFiber({owner}, X);",
        Mechanism.JUMP: f"if (!setjmp(JumpTarget)) {owner}(X);",
        Mechanism.THREAD: f"runOnThread({owner}, X);",
        Mechanism.ARENA: f"{owner}(X);",
        Mechanism.EXCEPTION: f"auto Registered = ThrowingListener::create(); {owner}(X);"}
    attribute = "[[gnu::noinline]] " * choices.chance(
        "noinline", 0.9 if mechanism is Mechanism.JUMP else 0.5)
    program.definitions += [
        "", *braced(f"{attribute}static void {owner}(u64 X)", body),
        *braced(f"static void {start}(u64 X)", [call[mechanism]]),
        *braced(f"static void {use}(u64)", _write_later_uses(choices.at("uses"), scenario))]
    return [f"runOwner({start}); runOwner({use});"]


def generate(choices: Choices) -> str:
    choices = choices.at("program")
    program = Program(has_exceptions=not choices.chance("exceptions_disabled", 0.35))
    calls = [line for part in choices.parts("scenario", 3, 3)
             for line in _write_scenario(part, program)]
    entry = braced("void entry()", [
        "HeapChannel::allocate();", *calls, "poolFree(HeapChannel::Addresses);"])
    return "\n".join([*["// traits: exceptions-disabled"] * (not program.has_exceptions),
                      '#include "storage.h"', *program.definitions, "", *entry, ""])
