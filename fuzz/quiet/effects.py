"""Statements that do not suspend, and that call only on cold paths.

Most read what they write, so that running one twice changes the trace.
"""

from cxx import values
from cxx.model import YIELDING, Lines, Place, Scope, braced

from . import parameters


def return_(scope: Scope, value: str) -> str:
    if scope.kind in YIELDING or "<void" in scope.function.returns.definition:
        return f"{{ Checksum += {value}; co_return; }}"
    return f"co_return {value};"


def seldom(scope: Scope) -> str:
    """Writes the head of a branch that is marked cold, but is taken."""
    dice = scope.dice
    test = dice.weighted([
        (4, f"{values.expression(scope)} % {dice.choice([3, 5, 7])} == 1"),
        (1, "Fuse-- == 0"), (1, f"++{values.word(scope)} % 4 == 0")])
    return dice.choice([f"if ({test}) [[unlikely]]",
                        f"if (__builtin_expect({test}, 0))"])


def _update(scope: Scope) -> Lines:
    return [values.update(scope, values.expression(scope, 2))]


def _step(scope: Scope) -> Lines:
    word = values.word(scope)
    return [scope.dice.choice([
        f"++{word};", "++Count;",
        f"{word} = {word} * 3 + {values.expression(scope)};"])]


def _overwrite(scope: Scope) -> Lines:
    """Each store looks safe to repeat, but an earlier load may see it."""
    old, word = scope.dice.name("v"), values.word(scope)
    return braced("", [f"u64 {old} = {word};",
                       f"{scope.dice.choice([word, values.word(scope)])} = "
                       f"{values.expression(scope, 0)};",
                       f"{values.word(scope)} = {old} + 1;"])


def _copy(scope: Scope) -> Lines:
    return [f"__builtin_memmove(&{values.word(scope)}, (u8 *)Words + "
            f"{scope.dice.randrange(9)}, {scope.dice.choice([3, 8])});"]


def _synchronize(scope: Scope) -> Lines:
    value = values.expression(scope)
    order = scope.dice.choice(["__ATOMIC_RELAXED", "__ATOMIC_SEQ_CST"])
    return [scope.dice.choice([
        f"Port = Port + {value};", f"Port = {value};",
        values.update(scope, "Port"),
        f"__atomic_fetch_add(&Shared, {value}, {order});",
        f"__atomic_store_n(&Shared, {value}, {order});",
        values.update(scope, f"__atomic_load_n(&Shared, {order})"),
        values.update(
            scope, f"__atomic_exchange_n(&Shared, {value}, {order})")])]


def _branch(scope: Scope) -> Lines:
    return braced(f"if ({values.condition(scope)})", _update(scope))


def _detour(scope: Scope) -> Lines:
    """Writes a cold path that rejoins the hot one."""
    dice = scope.dice
    body: Lines = dice.weighted([
        (3, [f"trace({dice.unique()}, {values.expression(scope)});"]),
        (2, [values.update(scope, "input()")]),
        (1, [f"*(u64 *)launder(&{values.word(scope)}) += 1;"]), (1, [])])
    return braced(seldom(scope), body + _step(scope))


def _throw(scope: Scope) -> Lines:
    return braced(seldom(scope), [scope.dice.choice([
        f"throw Error({values.expression(scope)});",
        values.update(scope, f"risky({scope.dice.unique()})")])])


def _exit(scope: Scope) -> Lines:
    jumps = [f"{jump};" for jump in scope.exits]
    jumps.append(return_(scope, values.expression(scope)))
    return [f"{seldom(scope)} {scope.dice.choice(jumps)}"]


def guard(scope: Scope) -> Lines:
    """Writes a cold path after stores that may well be safe to repeat."""
    dice = scope.dice
    stores = [f"{values.word(scope)} = {values.expression(scope, 0)};"
              for _ in range(dice.choice([0, 0, 1, 2]))]
    return stores + _detour(scope)


def _effect(scope: Scope) -> Lines:
    return scope.dice.pick([
        (3, _update), (4, _step), (1, _overwrite), (0.3, _copy),
        (0.7, _synchronize), (0.7, _branch), (2.5, _detour),
        (2 * scope.program.throws, _throw), (0.7, _exit)])(scope)


def _nothing(_: Scope) -> Lines:
    return []


def _several(scope: Scope) -> Lines:
    return [line for _ in range(scope.dice.choice([1, 1, 2, 3]))
            for line in scope.dice.optional(_effect(scope))]


def some(scope: Scope) -> Lines:
    """Often writes nothing: one store can rule out a fast path."""
    return scope.dice.pick([(2, _nothing), (1, _several)])(scope)


def _local(scope: Scope) -> tuple[Lines, Scope]:
    dice = scope.dice
    name = dice.name("v")
    type_ = dice.weighted([
        (4, "u64"), (2, dice.choice(values.SCALARS)),
        (1, dice.choice(list(values.MEMBERS))),
        (1, dice.choice(parameters.WITH_DESTRUCTOR))])
    return ([f"{type_} {name} = {parameters.argument(scope, type_)};"],
            scope.with_places(*parameters.places(scope, name, type_)))


def _alias(scope: Scope) -> tuple[Lines, Scope]:
    name = scope.dice.name("q")
    return ([f"u64 &{name} = {values.condition(scope)} "
             f"? {values.word(scope)} : {values.word(scope)};"],
            scope.with_places(Place(name, "u64")))


def _promise_field(scope: Scope) -> tuple[Lines, Scope]:
    name = scope.dice.name("q")
    return ([f"u64 &{name} = co_yield OwnTally{{}};"],
            scope.with_places(Place(name, "u64")))


def declaration(scope: Scope) -> tuple[Lines, Scope]:
    return scope.dice.pick([
        (4, _local), (1, _alias), (2, _promise_field)])(scope)
