"""Statements and control flow."""

from dataclasses import replace

from . import calls, ownership, values
from .model import YIELDING, Kind, Lines, Scope, braced

MAX_DEPTH = 3


def return_(scope: Scope) -> str:
    if scope.kind in YIELDING:
        return "co_return;"
    keyword = "return" if scope.kind is Kind.PLAIN else "co_return"
    return f"{keyword} {values.expression(scope)};"


def suspend(scope: Scope) -> Lines:
    dice = scope.dice
    if scope.may_yield and not (scope.may_wait and dice.chance(0.4)):
        return ownership.yield_(scope, dice.choice([
            values.word(scope), values.expression(scope)]))
    if scope.may_wait and dice.chance(0.15):
        return ["{ Ticket place; co_await PauseOn{{}, place}; }"]
    return [values.update(scope, calls.awaited(scope))]


def _assign(scope: Scope) -> Lines:
    return [values.update(scope, values.expression(scope, 2))]


def _trace(scope: Scope) -> Lines:
    return [f"trace({scope.dice.unique()}, {values.expression(scope)});"]


def _refill(scope: Scope) -> Lines:
    """Overwrites all of an array, or only its start."""
    array = scope.dice.choice(scope.arrays)
    size = scope.dice.choice([array.size, array.size // 2])
    return [scope.dice.choice([
        f"fill({array.name}, {size}, {values.expression(scope)});",
        f"__builtin_memset({array.name}, 0, {size} * sizeof({array.type}));",
        f"__builtin_memmove({array.name}, {array.name} + 1, "
        f"{size - 1} * sizeof({array.type}));"])]


def _address(scope: Scope) -> Lines:
    dice = scope.dice
    one, two = dice.choice(scope.objects), dice.choice(scope.objects)
    return [dice.choice([
        f"checkAligned(&{one}, __alignof__({one}));",
        f"Checksum += launder(&{one}) == &{two};",
        f"Checksum += &{values.word(scope)} == &{values.word(scope)};",
        "poke();"])]


def _call(scope: Scope) -> Lines:
    callee = calls.choose(scope, lambda _: True)
    if not callee:
        return suspend(scope)
    return ownership.use(replace(scope, depth=scope.depth + 1), callee)


def _throw(scope: Scope) -> Lines:
    tag = scope.dice.unique()
    if scope.dice.chance(0.75):
        return [f"risky({tag});"]
    return [f"if (input() % 6 == 0) throw Error({tag});"]


def _exit(scope: Scope) -> Lines:
    jumps = [f"{jump};" for jump in scope.exits] + [return_(scope)]
    return [f"if (input() % 4 == 0) {scope.dice.choice(jumps)}"]


def _if(scope: Scope) -> Lines:
    lines = braced(f"if ({values.condition(scope)})", block(scope))
    if scope.dice.chance(0.5):
        lines += braced("else", block(scope))
    return lines


def loop(scope: Scope) -> Lines:
    dice = scope.dice
    index, trips = dice.name("i"), dice.randint(2, 3)
    body = block(scope.in_loop(trips))
    bound = dice.choice([str(trips), f"1 + a % {trips}",
                         f"input() % {trips + 1}"])
    if dice.chance(0.75):
        return braced(f"for (u64 {index} = 0; {index} < {bound}; ++{index})",
                      body)
    return [f"u64 {index} = 0;", *braced("do", body),
            f"while (++{index} < {bound});"]


def _switch(scope: Scope) -> Lines:
    inner = replace(scope, exits=scope.exits + ("break",),
                    depth=scope.depth + 1)
    cases: Lines = []
    for label in ("case 0:", "case 2:", "default:"):
        cases += braced(label, block(inner))
        if scope.dice.chance(0.7):
            cases.append("break;")
    return braced(f"switch ({values.expression(scope)} % 4)", cases)


def _try(scope: Scope) -> Lines:
    dice = scope.dice
    body = braced("", block(scope)) + _throw(scope)
    handler = block(replace(scope, may_suspend=False, depth=MAX_DEPTH))
    if dice.chance(0.2):
        handler.append("throw;")
    if dice.chance(0.5):
        return braced("try", body) + braced("catch (...)", handler)
    return braced("try", body) + braced(
        "catch (const Error &error)", ["Checksum += error.Code;", *handler])


def _scope(scope: Scope) -> Lines:
    """Writes a block whose variables are live across a suspend."""
    label = scope.dice.name("done")
    scope = replace(scope, exits=scope.exits + (f"goto {label}",))
    lines, inner = values.declaration(scope)
    lines += braced("", block(inner)) if scope.dice.chance(0.4) else []
    lines += suspend(inner) + values.observe(inner, scope)
    return braced("", lines) + [f"{label}:;"]


def statement(scope: Scope) -> Lines:
    scope.function.cost += scope.repeats
    throws = scope.program.throws
    nests = (scope.depth < MAX_DEPTH) / (1 + scope.depth) ** 2
    suspends = scope.may_suspend and scope.kind is not Kind.PLAIN
    return scope.dice.pick([
        (2, _assign), (1.5, _trace), (5 * suspends, suspend),
        (1.5 * bool(scope.arrays), _refill), (1, _address),
        (1 * throws, _throw), (1, _exit), (4 * nests, _call),
        (2 * nests, _if), (3 * nests, loop), (0.7 * nests, _switch),
        (2 * nests * throws, _try), (4 * nests, _scope)])(scope)


def block(outer: Scope) -> Lines:
    """Writes the inside of a nested block."""
    scope = replace(outer, depth=outer.depth + 1)
    lines: Lines = []
    for _ in range(scope.dice.randint(1, 2) if scope.depth < 3 else 1):
        if scope.depth <= MAX_DEPTH and scope.dice.chance(0.4):
            declared, scope = values.declaration(scope)
            lines += declared
        lines += scope.dice.optional(statement(scope))
    return lines + values.observe(scope, outer)
