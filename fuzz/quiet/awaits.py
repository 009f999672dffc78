"""Statements that wait, for the scheduler or for a child."""

from dataclasses import replace

from cxx import calls, values
from cxx.model import Function, Lines, Place, Scope, braced

from . import effects, parameters

MAX_DEPTH = 2
AWAITERS = ((3, "InSlot"), (3, "InQueue"), (1, "InSlotUnlessReady"),
            (1, "SeldomInSlot"), (1, "InSlotOrDecline"), (0.5, "InSlotAtomic"))


def _await(scope: Scope, operand: str) -> Lines:
    if scope.dice.chance(0.1):
        return [f"co_await {operand};"]
    return [values.update(scope, f"(co_await {operand})")]


def _sleep(scope: Scope) -> Lines:
    if scope.dice.chance(0.25):
        return ["co_await Nap{};"]
    awaiter = scope.dice.weighted(AWAITERS)
    return _await(scope, f"{awaiter}{{{values.expression(scope)}}}")


def _give_up(scope: Scope) -> Lines:
    dice = scope.dice
    head = dice.choice([effects.seldom(scope),
                        f"if ({values.condition(scope)})"])
    awaiter = dice.choice(["ToParent", "ParentInSlot"])
    return braced(head, _await(scope, f"{awaiter}{{1}}")) + _sleep(scope)


def leaf(scope: Scope) -> Lines:
    return scope.dice.pick([(3, _sleep), (1, _give_up)])(scope)


def task(scope: Scope, handle: str) -> Lines:
    if scope.dice.chance(0.15):
        handle = f"Deadline{{{handle}.H}}"
    return _await(scope, handle)


class _Patterns:
    """Ways to use a child. All of them allow its frame to be elided."""

    def __init__(self, scope: Scope, callee: Function) -> None:
        self.scope = scope
        self.callee = callee
        self.handle = scope.dice.name("h")

    def _call(self) -> str:
        return parameters.call(self.scope, self.callee)

    def _owning(self, use: Lines) -> Lines:
        """The owner may also change the child's promise."""
        inner = self.scope.with_places(
            Place(f"{self.handle}.H.promise().Tally", "u64"))
        return braced("", [f"auto {self.handle} = {self._call()};",
                           *effects.some(inner), *use, *effects.some(inner)])

    def temporary(self) -> Lines:
        return task(self.scope, self._call())

    def summed(self) -> Lines:
        return [values.update(self.scope, f"(co_await {self._call()}) * 3 + "
                                          f"(co_await {self._call()})")]

    def local(self) -> Lines:
        return self._owning(task(self.scope, self.handle))

    def delayed(self) -> Lines:
        """The child's parameters must last until it starts."""
        return self._owning(leaf(self.scope) + task(self.scope, self.handle))

    def conditional(self) -> Lines:
        return self._owning(braced(f"if ({values.condition(self.scope)})",
                                   task(self.scope, self.handle)))

    def dropped(self) -> Lines:
        return self._owning([]) + self.temporary()

    def retried(self) -> Lines:
        """Enters a child again if it gave up, so not always at its start."""
        index = self.scope.dice.name("i")
        return self._owning(braced(
            f"for (int {index} = 0; {index} < 3 && !{self.handle}.H.done(); "
            f"++{index})", task(self.scope, self.handle)))

    def overlapping(self) -> Lines:
        return self._owning(self.temporary() + task(self.scope, self.handle))

    def any(self) -> Lines:
        twice = _affordable(self.scope, self.callee, 2)
        return self.scope.dice.pick([
            (12, self.temporary), (1 * twice, self.summed), (3, self.local),
            (1, self.delayed), (1.5, self.conditional), (1, self.dropped),
            (1, self.retried), (0.7 * twice, self.overlapping)])()


def _affordable(scope: Scope, callee: Function | None, times: int) -> bool:
    cost = callee.cost if callee else 1
    return (scope.function.cost + cost * scope.repeats * times
            <= calls.MAX_COST // 4)


def _nested(scope: Scope, callee: Function | None) -> Lines:
    scope = replace(scope, depth=scope.depth + 1)
    return effects.some(scope) + wait(scope, callee) + effects.some(scope)


def _plain(scope: Scope, callee: Function | None) -> Lines:
    if callee:
        return _Patterns(scope, callee).any()
    scope.function.cost += scope.repeats
    return leaf(scope)


def _loop(scope: Scope, callee: Function | None) -> Lines:
    index = scope.dice.name("i")
    bound = scope.dice.choice(["3", f"1 + {values.expression(scope)} % 3"])
    return braced(f"for (u64 {index} = {bound}; {index}; --{index})",
                  _nested(scope.in_loop(3), callee))


def _if(scope: Scope, callee: Function | None) -> Lines:
    return (braced(f"if ({values.condition(scope)})", _nested(scope, callee))
            + braced("else", scope.dice.choice([leaf, effects.some])(scope)))


def _try(scope: Scope, callee: Function | None) -> Lines:
    handler = [values.update(scope, "error.Code")]
    if scope.dice.chance(0.2):
        handler.append(f"if ({values.condition(scope)}) throw;")
    return (braced("try", _nested(scope, callee))
            + braced("catch (const Error &error)", handler))


def wait(scope: Scope, callee: Function | None) -> Lines:
    """Waits for `callee`, or without one for the scheduler."""
    nests = scope.depth < MAX_DEPTH
    return scope.dice.optional(scope.dice.pick([
        (8, _plain), (2.5 * nests * _affordable(scope, callee, 3), _loop),
        (0.7 * nests, _if),
        (1.5 * nests * scope.program.throws, _try)])(scope, callee))


def another(scope: Scope) -> Lines:
    """Waits for any earlier task that is cheap enough, or the scheduler."""
    return wait(scope, scope.dice.choice([None, *(
        f for f in scope.program.functions if _affordable(scope, f, 1))]))
