"""Calls between generated functions, and expressions that suspend.

A function calls only earlier ones and itself, so every program ends.
"""

from collections.abc import Callable

from . import values
from .model import Function, Kind, ReturnType, Scope

MAX_COST = 400
RECURSION_DEPTH = 2
AWAITERS = ("Pause", "Pause", "PauseUnlessReady", "Receive", "ReceiveOpaque",
            "PauseOutlined", "Decline", "DeclineAtomic", "DeclineOpaque",
            "Bounce", "BounceOpaque", "Polled")
THROWING_AWAITERS = ("ThrowInSuspend", "ThrowInBool", "ThrowInTransfer",
                     "ThrowAround")


def choose(scope: Scope, accept: Callable[[ReturnType], bool]
           ) -> Function | None:
    """Chooses a callee that is cheap enough here, unused ones first."""
    options = [(1 if f.used else 6, f) for f in scope.program.functions
               if accept(f.returns) and f.cost * scope.repeats <= MAX_COST]
    return scope.dice.weighted(options) if options else None


def sibling(scope: Scope, callee: Function) -> Function:
    """Chooses a callee with the same return type."""
    return choose(scope, lambda t: t == callee.returns) or callee


def call(scope: Scope, callee: Function, outlives: bool = False) -> str:
    """Writes a call. With `outlives`, it borrows nothing from the caller."""
    dice = scope.dice
    outlives |= callee.returns.kind in (Kind.DETACHED, Kind.FUTURE)
    pointee = "Global" if outlives or dice.chance(0.4) else values.word(scope)
    arguments = [values.expression(scope), f"&{pointee}"]
    if callee is scope.function:
        arguments.append("depth - 1")
    else:
        callee.used = True
        scope.function.cost += callee.cost * scope.repeats
        if callee.recursive:
            arguments.append(dice.choice([
                str(RECURSION_DEPTH), f"input() % {RECURSION_DEPTH + 1}"]))
    arguments += [values.construct(scope, t) for t in callee.value_types]
    for type_ in callee.handle_types:
        earlier = scope.program.functions
        sources = [(1 if f.used else 6, f)
                   for f in earlier[:earlier.index(callee)]
                   if f.returns == type_]
        arguments.append(call(scope, dice.weighted(sources), outlives))
    return f"{callee.name}({', '.join(arguments)})"


def _leaf(scope: Scope) -> str:
    awaiters = list(AWAITERS)
    if scope.program.throws:
        awaiters += THROWING_AWAITERS
    if not scope.program.tasks_rethrow:
        awaiters.append("ResumeInside")
    if scope.kind is Kind.DETACHED:
        awaiters += ["DestroyInside"] * 4
    awaiter = scope.dice.choice(awaiters)
    return f"(co_await {awaiter}{{{values.expression(scope)}}})"


def _task(scope: Scope) -> str:
    callee = choose(scope, lambda t: t.kind is Kind.TASK)
    if not callee:
        return _leaf(scope)
    first = call(scope, callee)
    if callee.returns.joinable and scope.dice.chance(0.6):
        second = call(scope, sibling(scope, callee))
        return f"(co_await Both<{callee.returns.name}>{{{first}, {second}}})"
    return f"(co_await {first})"


def _early_return(scope: Scope) -> str:
    callee = choose(scope, lambda t: t.kind is Kind.ATTEMPT)
    if callee and scope.dice.chance(0.6):
        return f"(co_await {call(scope, callee)})"
    present = scope.dice.choice(["!cut()", values.condition(scope)])
    return f"(co_await Maybe{{{values.expression(scope)}, {present}}})"


def _operand(scope: Scope) -> str:
    if scope.may_wait:
        return scope.dice.pick([(1, _leaf), (1.5, _task)])(scope)
    if scope.may_suspend and scope.kind is Kind.ATTEMPT:
        return _early_return(scope)
    return values.expression(scope)


def awaited(scope: Scope) -> str:
    """Writes an expression that suspends, where that is allowed."""
    dice = scope.dice
    first = _operand(scope)
    if dice.chance(0.65):
        return first
    other = _operand(scope) if dice.chance(0.4) else values.expression(scope)
    test = values.condition(scope)
    temporary = values.construct(scope, dice.choice(values.GUARDS))
    return dice.choice([
        f"({other} + {first})",
        f"({temporary}.Value + {first} * {other})",
        f"({test} ? {first} : {other})",
        f"({test} ? {temporary}.Value + {first} : {other})",
        f"u64({other} % 2 {dice.choice(['&&', '||'])} {first} % 2)"])
