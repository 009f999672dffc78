"""Statements that suspend, call or contain others, and the choice among all."""

from dataclasses import replace

from choices import Choices
from cxx.model import Lines, braced

from . import effects
from .calls import call
from .handles import borrow, operation
from .model import Function, Owner, Scope
from .options import Option, choose

MAX_DEPTH = 2


def suspend(choices: Choices, scope: Scope) -> Lines:
    own = scope.function.returns
    if not own:
        return []
    if own.detached:
        return ["co_await Enqueue{};"]
    return [choices.weighted("suspend", [
        (3, f"co_yield {scope.value(choices)};"),
        (1, "co_await std::suspend_always{};")])]


def _resume_inline(choices: Choices, scope: Scope) -> Lines:
    awaiter = choices.one("awaiter", [
        "ResumeInline", "ResumeOutOfSight", "TransferToSelf", "Decline"])
    return [f"co_await {awaiter}{{}};"]


def _lend(choices: Choices, scope: Scope) -> Lines:
    turns = [f"{{ {element} Lent[4]; co_yield Lent; }}"
             for element in effects.lent_elements(scope)]
    own = scope.function.returns
    if own and not own.complete_only and choices.chance("endless", 0.5):
        return braced("for (;;)", turns)
    return turns


def _take_turns(choices: Choices, scope: Scope) -> Lines:
    """Objects that are never live together, and so may share their bytes."""
    lines: Lines = []
    for part in choices.parts("turn", 2, 3):
        inner = scope.nested()
        made = part.one("object", [effects.polygon, effects.define])(part, inner)
        use = [f"mix({inner.values[-1]});"]
        lines += braced("", made + use * part.chance("early", 0.5) + suspend(part, inner) + use)
    return lines


def _invoke(choices: Choices, scope: Scope, callee: Function) -> Lines:
    text = call(choices, scope, callee)
    if not callee.returns or callee.returns.detached:
        return [f"{text};"]
    if (scope.may_transfer and not callee.returns.complete_only
            and choices.chance("at_once", 0.35)):
        return [f"co_await {text};"]
    owner = Owner(choices.name("g"), callee.returns)
    scope.owners.append(owner)
    lines = [f"{owner.type} {owner} = {text};"]
    if callee.lends and choices.chance("borrows", 0.8):
        lines += borrow(choices, scope, owner)
    for part in choices.parts("operation", 0, 4):
        lines += operation(part, scope, owner)
    return lines


def call_any(choices: Choices, scope: Scope) -> Lines:
    if not scope.callees:
        return []
    return _invoke(choices, scope, choices.among("callee", scope.callees))


def _call_in_cycle(choices: Choices, scope: Scope) -> Lines:
    callees = [callee for callee in scope.program.functions
               if scope.may_call(callee) and callee not in scope.callees]
    if not callees:
        return []
    return braced("if (spendFuel())", _invoke(
        choices, scope.nested(), choices.among("callee", callees)))


def _operate(choices: Choices, scope: Scope) -> Lines:
    return operation(choices.at("operation"), scope,
                     choices.among("owner", scope.owners))


def _inner(choices: Choices, scope: Scope) -> Lines:
    return block(choices, scope.nested(), 1, 3)


def _branch(choices: Choices, scope: Scope) -> Lines:
    return braced(f"if ({scope.condition(choices)})",
                  _inner(choices, scope) + _leave(choices, scope))


def _leave(choices: Choices, scope: Scope) -> Lines:
    if not choices.chance("leaves", 0.3):
        return []
    return ["co_return;" if scope.function.returns else "return;"]


def _loop(choices: Choices, scope: Scope) -> Lines:
    return braced("for (u64 Round = 0; Round <= X % 2; ++Round)",
                  _inner(choices, scope))


def _scoped(choices: Choices, scope: Scope) -> Lines:
    return braced("", _inner(choices, scope))


def catching(lines: Lines) -> Lines:
    return [*braced("try", lines), "catch (const Error &E) { mix(E.Code); }"]


def _try(choices: Choices, scope: Scope) -> Lines:
    return catching(_inner(choices, scope))


def _hold_array(choices: Choices, scope: Scope) -> Lines:
    """Changes an array before and after other work, as a counter would."""
    name = effects.array(choices, scope)
    return [*effects.update(choices.at("before"), scope, name),
            *_scoped(choices, scope), *suspend(choices, scope),
            *effects.update(choices.at("after"), scope, name)]


def _set_jump(choices: Choices, scope: Scope) -> Lines:
    """The jump comes before anything is changed or constructed."""
    row = choices.name("row")
    inner = scope.nested()
    inner.values.append(f"{row}[X & 7]")
    return [*braced("if (setjmp(JumpTarget))",
                    effects.mix(choices, scope) + _leave(choices, scope)),
            *braced("else", [f"u64 {row}[8];", f"fillOrJump({row}, 8, JumpTarget);",
                             *block(choices, inner, 0, 2), *suspend(choices, inner),
                             f"mix({row}[0]);"])]


def _await_relay(choices: Choices, scope: Scope) -> Lines:
    return ["co_await Relayed;"]


def block(choices: Choices, scope: Scope, low: int, high: int) -> Lines:
    own = scope.function.returns
    nests = scope.depth < MAX_DEPTH
    throws = scope.program.throws
    lines: Lines = []
    for part in choices.parts("statement", low, high):
        relays = any(owner.name == "Relayed.Held" for owner in scope.owners)
        options: list[Option[[Choices, Scope]]] = [
            (1.5, effects.mix), (1, effects.trace), (2, effects.define),
            (2 * throws, effects.risk), (0.7, effects.update_array),
            (4 * bool(own), suspend), (1 * bool(own), _resume_inline),
            (0.4 * bool(own and not own.detached), _lend),
            (1 * bool(own), _take_turns),
            (3 * relays, _await_relay), (5 * bool(scope.callees), call_any),
            (1, _call_in_cycle), (3 * bool(scope.owners), _operate),
            (1 * nests, _branch), (0.7 * nests, _loop), (0.7 * nests, _scoped),
            (1 * nests * throws, _try), (0.8 * nests, _hold_array),
            (0.3 * nests, _set_jump)]
        lines += choose(part, scope, options)(part, scope)
    return lines


def coroutine_body(choices: Choices, scope: Scope) -> Lines:
    own = scope.function.returns
    assert own
    lines: Lines = []
    held = [type for type in scope.program.types if not type.detached]
    # The frame must outlast await_suspend, so its owner must not run meanwhile.
    if not own.transfers and not own.detached and choices.chance("relay", 0.2):
        type = choices.among("held", held)
        lines.append(f"Relay<{type}> Relayed;")
        scope = replace(scope, owners=[*scope.owners, Owner("Relayed.Held", type)])
    body = _lend(choices.at("lending"), scope) if scope.function.lends else []
    body += block(choices, scope, 1, 4)
    if not own.detached and not own.complete_only and choices.chance("endless", 0.15):
        body = braced("for (;;)", body + suspend(choices, scope))
    return [*lines, *body, "co_return;"]
