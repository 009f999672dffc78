"""What owners do with tasks and generators.

Each pattern is a closed block that consumes a handle at most once, and
whose callees borrow only from outside it. Some let a frame be elided; the
rest differ from those by a detail that may forbid it.
"""

from dataclasses import replace

from . import calls, values
from .model import OWNED, UNOWNED, Function, Kind, Lines, Place, Scope, braced


def yield_(scope: Scope, value: str) -> Lines:
    scope.function.yields += scope.repeats
    return [f"co_yield {value};"]


def consume(scope: Scope, handle: str, kind: Kind, yields: int) -> Lines:
    """Awaits a task, or loops over a generator."""
    dice = scope.dice
    if kind is Kind.TASK:
        result = (f"(co_await {handle})" if scope.may_wait
                  else f"{handle}.drive()")
        return [values.update(scope, result)]
    item = dice.name("v")
    inner = scope.in_loop(yields).with_places(Place(item, "u64"))
    body = ["if (cut()) break;"] if dice.chance(0.6) else []
    if dice.chance(0.3):
        body += braced("", scope.block(inner))
    if scope.may_yield:
        body += yield_(inner, dice.choice([item, f"{item} * 3 + a"]))
    else:
        body.append(f"Checksum = Checksum * 3 + {item};")
    variable = f"u64 {dice.choice(['', '&'])}{item}"
    if kind is Kind.ASYNC_GENERATOR:
        advance = "co_await {}.next()" if scope.may_wait else "{}.pull()"
    elif dice.chance(0.4):
        return braced(f"for ({variable} : {handle})", body)
    else:
        advance = "{}.next()" if dice.chance(0.85) else "{}.nextOpaque()"
    source = dice.name("g")
    return braced(f"for (auto &&{source} = {handle}; "
                  f"{advance.format(source)};)",
                  [f"{variable} = {source}.value();", *body])


class _Patterns:
    def __init__(self, scope: Scope, callee: Function) -> None:
        self.scope = scope
        self.callee = callee
        self.type = callee.returns.name
        self.one = scope.dice.name("h")
        self.two = scope.dice.name("h")

    def _call(self, outlives: bool = False) -> str:
        return calls.call(self.scope, self.callee, outlives)

    def _other_call(self, outlives: bool = False) -> str:
        return calls.call(self.scope, calls.sibling(self.scope, self.callee),
                          outlives)

    def _create(self, outlives: bool = False) -> str:
        return f"{self.type} {self.one} = {self._call(outlives)};"

    def _use(self, handle: str) -> Lines:
        return consume(self.scope, handle, self.callee.returns.kind,
                       self.callee.yields)

    def _meanwhile(self) -> Lines:
        if self.scope.dice.chance(0.6):
            return []
        return braced("", self.scope.block(self.scope))

    def _test(self) -> str:
        return f"if ({values.condition(self.scope)})"

    def _loop(self) -> str:
        self.scope = self.scope.in_loop(3)
        index = self.scope.dice.name("i")
        return f"for (int {index} = 0; {index} < 3; ++{index})"

    def temporary(self) -> Lines:
        return self._use(self._call())

    def repeated(self) -> Lines:
        return braced(self._loop(), self.temporary())

    def local(self) -> Lines:
        return [self._create(), *self._meanwhile(), *self._use(self.one),
                *self._meanwhile()]

    def abandoned(self) -> Lines:
        return [self._create(), *self._meanwhile(),
                *braced(self._test(), self._use(self.one))]

    def moved(self) -> Lines:
        return [self._create(), *self._meanwhile(),
                f"{self.type} {self.two} = moved({self.one});",
                *self._use(self.two)]

    def maybe_moved(self) -> Lines:
        return [f"{self.type} {self.two};",
                *braced("", [self._create(), f"{self._test()} "
                             f"{self.two} = moved({self.one});"]),
                *self._meanwhile(),
                *braced(f"if ({self.two})", self._use(self.two))]

    def either(self) -> Lines:
        return [f"{self.type} {self.one} = {values.condition(self.scope)} "
                f"? {self._call()} : {self._other_call()};",
                *self._use(self.one)]

    def overlapping(self) -> Lines:
        swap = f"{self._test()} {self.one}.swap({self.two});"
        return [self._create(),
                f"{self.type} {self.two} = {self._other_call()};",
                *([swap] if self.scope.dice.chance(0.5) else []),
                *self._use(self.two), *self._use(self.one)]

    def reassigned(self) -> Lines:
        """The new frame exists before the old one is destroyed."""
        return [f"{self.type} {self.one};", *braced(self._loop(), [
            f"{self.one} = {self._call()};", *self._use(self.one)])]

    def carried(self) -> Lines:
        """A frame is still needed when its call site runs again."""
        return [f"{self.type} {self.two};", *braced(self._loop(), [
            self._create(), *braced(f"if ({self.two})", self._use(self.two)),
            f"{self.two} = moved({self.one});"])]

    def stored(self) -> Lines:
        array = (f"{self.type} {self.one}[] = "
                 f"{{{self._call()}, {self._other_call()}}};")
        self.scope = self.scope.in_loop(2)
        return [array, *braced(f"for ({self.type} &{self.two} : {self.one})",
                               self._use(self.two))]

    def released(self) -> Lines:
        return [self._create(outlives=True),
                f"{self._test()} {self.one}.release();", *self._meanwhile(),
                *braced(f"if ({self.one})", self._use(self.one))]

    def escaped(self) -> Lines:
        return [self._create(), f"launder(&{self.one});",
                *self._use(self.one)]

    def taken(self) -> Lines:
        """A callee takes a handle, though it keeps no pointer to its owner."""
        dice = self.scope.dice
        taker = dice.weighted([(1, "takeOne"), (3, "takeOneOutlined")])
        which = dice.choice(["Always", "Sometimes", "BySelect", "ByTable"])
        how = dice.choice(["ByAssignment", "ByAssignment", "ByExchange",
                           "ByCompareExchange", "ByBytes"])
        lines = [self._create(outlives=True),
                 f"{self.type} {self.two} = {self._other_call(True)};",
                 f"{taker}<{which}, {how}>({self.one}, {self.two}, "
                 f"{values.condition(self.scope)});"]
        for handle in dice.sample([self.one, self.two], dice.randint(0, 1)):
            lines += braced(f"if ({handle})", self._use(handle))
        return lines

    def _fates(self) -> list[str]:
        """Lists what an await_suspend may do to the present coroutine."""
        scope = self.scope
        unowned = scope.may_suspend and scope.kind in UNOWNED
        resumable = scope.may_wait and not scope.program.tasks_rethrow
        return ["Destroyed"] * 10 * unowned + ["Resumed"] * resumable

    def outliving(self) -> Lines:
        """The child is destroyed in await_suspend, after its parent."""
        dice = self.scope.dice
        lines = [self._create(outlives=True), *self._meanwhile()]
        if self.callee.returns.kind is Kind.GENERATOR and dice.chance(0.5):
            lines.append(f"Checksum += {self.one}.next();")
        holder, child = dice.choice([(self.type, f"moved({self.one})"),
                                     (f"{self.type} &", self.one)])
        return lines + braced(self._test() if dice.chance(0.6) else "", [
            f"co_await Outlive<{self.type}, {holder}, "
            f"{dice.choice(self._fates())}>{{{{}}, {child}}};"])

    def any(self) -> Lines:
        return self.scope.dice.pick([
            (7, self.temporary), (2, self.repeated), (4, self.local),
            (1, self.abandoned), (1.5, self.moved), (1, self.maybe_moved),
            (0.7, self.either), (1, self.overlapping), (1, self.reassigned),
            (1, self.carried), (0.7, self.stored), (1, self.released),
            (0.5, self.escaped), (2, self.taken),
            (1.5 * len(self._fates()), self.outliving)])()


def use(scope: Scope, callee: Function) -> Lines:
    """Calls `callee`, and deals with whatever it returns."""
    kind = callee.returns.kind
    if kind in OWNED:
        if kind is Kind.GENERATOR or scope.may_wait:
            return braced("", _Patterns(scope, callee).any())
        # Event loops nest like the stack, so none may cross a suspend.
        scope = replace(scope, may_suspend=False)
        return braced("", [f"EventLoop {scope.dice.name('loop')};",
                           *_Patterns(scope, callee).any()])
    call = calls.call(scope, callee)
    if kind is Kind.DETACHED:
        return [f"{call};"]
    if kind is Kind.FUTURE:
        return braced("", [f"auto {scope.dice.name('h')} = {call};",
                           *braced("", scope.block(scope))])
    return [values.update(scope, call if kind is Kind.PLAIN
                          else f"{call}.Value")]


def recurse(scope: Scope) -> Lines:
    function = scope.function
    call = calls.call(scope, function)
    if scope.kind is Kind.ATTEMPT:
        return [f"if (depth) {values.update(scope, f'(co_await {call})')}"]
    if scope.dice.chance(0.6):
        return braced("if (depth)", consume(scope, call, scope.kind, 3))
    handle = scope.dice.name("h")
    return braced("if (depth)", [f"auto {handle} = {call};",
                                 *consume(scope, handle, scope.kind, 3)])
