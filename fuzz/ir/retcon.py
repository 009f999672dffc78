"""Returned-continuation coroutines, and the functions that drive them."""

from dataclasses import dataclass, replace

from choices import Choices
from dice import Dice

from . import module
from .body import ELEMENT_SIZES, Body, Known, Step
from .writer import SIMPLE, TYPES, Value, Writer, listed, packed

RAISE = """\
define internal swiftcc void @raise(i64 %n, ptr swifterror %error) noinline {
  %value = inttoptr i64 %n to ptr
  store ptr %value, ptr %error
  ret void
}
"""


@dataclass(frozen=True)
class Signature:
    name: str
    once: bool
    convention: str
    has_error: bool
    buffer_size: int
    buffer_alignment: int
    parameters: list[str]
    yields: list[str]
    resumes: list[str]  # The first is the flag for abnormal resumption.
    results: list[str]  # Of a continuation.

    @property
    def ramp_results(self) -> list[str]:
        return ["ptr", *self.yields]

    @property
    def driver(self) -> str:
        return f"{self.name}.drive"


def _signature(dice: Dice, once: bool) -> Signature:
    def some(limit: int) -> list[str]:
        return dice.choices(SIMPLE, k=dice.randint(0, limit))

    yields, has_error = some(3), dice.chance(0.25)
    return Signature(
        name=dice.name("@f"), once=once, has_error=has_error,
        convention="swiftcc" if has_error
        else dice.choice(["ccc", "fastcc", "swiftcc"]),
        buffer_size=dice.choice([8, 8, 16, 32, 64, 128, 256, 1024]),
        buffer_alignment=dice.choice([8, 16, 16]),
        parameters=["i64", *dice.choices(TYPES, k=dice.randint(0, 2))],
        yields=yields, resumes=["i1", *some(2)],
        results=some(2) if once else ["ptr", *yields])


def _read_error(out: Writer, slot: Value) -> Value:
    error = out.let("ptr", f"load ptr, {slot}")
    return out.let("i64", f"ptrtoint {error} to i64")


def _write_error(out: Writer, slot: Value, word: Value) -> None:
    out.do(f"store {out.let('ptr', f'inttoptr {word} to ptr')}, {slot}")


class _Coroutine(Body):
    def __init__(self, dice: Dice, signature: Signature, drivers: list[str]
                 ) -> None:
        # The allocator is never told an alignment, and gives 16.
        super().__init__(dice, [1, 1, 8, 16])
        self._signature = signature
        self._drivers = drivers
        self._error_slots: list[Value] = []
        self._exits: list[tuple[list[Value], str]] = []

    def abi_steps(self, known: Known) -> list[tuple[float, Step]]:
        return [(4 * (not self._signature.once), self._suspend),
                (1.5 * bool(self._error_slots), self._use_error),
                (0.5 * bool(self._drivers), self._drive_other)]

    def finish(self, known: Known) -> None:
        types = self._signature.results if self._signature.once else []
        results = [self.value(known, type_) for type_ in types]
        self._exits.append((results, self.out.label))
        self.out.do("br label %end")

    def open_storage(self, known: Known) -> Known:
        if self.dice.chance(0.7):
            return super().open_storage(known)
        out = self.out
        type_ = self.dice.choice(list(ELEMENT_SIZES))
        count, unit = self.dice.randint(1, 5), ELEMENT_SIZES[type_]
        spare = out.let("i64", f"and {self.word(known)}, 48")
        size = out.let("i64", f"add {spare}, {count * unit}")
        token = out.call("token",
                         f"@llvm.coro.alloca.alloc({size}, i32 {unit})")
        base = out.call("ptr", f"@llvm.coro.alloca.get({token})")
        known = replace(known, cleanups=known.cleanups + (
            f"call void @llvm.coro.alloca.free({token})",))
        return self.initialize(known, base, type_, count)

    def _use_error(self, known: Known) -> Known:
        slot = self.dice.choice(self._error_slots)
        if self.dice.chance(0.4):
            self.out.call("void", f"@raise({self.word(known)}, "
                          f"ptr swifterror {slot.name})", "swiftcc")
        elif self.dice.chance(0.4):
            _write_error(self.out, slot, self.word(known))
        else:
            error = _read_error(self.out, slot)
            self.out.trace(error)
            return known.plus(error)
        return known

    def _drive_other(self, known: Known) -> Known:
        driver = self.dice.choice(self._drivers)
        return known.plus(
            self.out.call("i64", f"{driver}({self.word(known)})"))

    def _suspend(self, known: Known) -> Known:
        signature = self._signature
        yielded = [self.value(known, type_) for type_ in signature.yields]
        types = signature.resumes + ["ptr"] * signature.has_error
        result = self.out.let(packed(types), f"call {packed(types)} (...) "
                              f"@llvm.coro.suspend.retcon({listed(yielded)})")
        # The error parameter is in the result, but must not be taken out.
        abnormal, *resumed = [result] if len(types) == 1 else [
            self.out.let(type_, f"extractvalue {result}, {index}")
            for index, type_ in enumerate(signature.resumes)]
        self.leave_if(known.plus(*resumed), abnormal)
        return known.plus(*resumed)

    def _suspend_once(self, known: Known) -> Known:
        """Writes paths that each pass exactly one suspend."""
        dice, out = self.dice, self.out
        if known.depth > 2 or dice.chance(0.2):
            return self._suspend(known)
        deeper = replace(known, depth=known.depth + 1)
        if dice.chance(0.6):
            inner = self.scope(deeper, lambda k: self.straight(
                self._suspend_once(self.straight(k))))
            return replace(inner, depth=known.depth)
        left, right, join = (dice.name("b") for _ in range(3))
        merged = Value(dice.choice(TYPES), dice.name("%p"))
        out.do(f"br {self.condition(known)}, label %{left}, label %{right}")
        incoming = []
        for label in (left, right):
            out.start(label)
            arm = self._suspend_once(self.straight(deeper))
            incoming.append((self.value(arm, merged.type), out.label))
            out.do(f"br label %{join}")
        out.start(join)
        out.phi(join, merged, incoming)
        return known.plus(merged)

    def _end(self, handle: Value) -> None:
        """All exits meet here, since only one normal end is allowed."""
        out = self.out
        out.start("end")
        results = [Value(value.type, self.dice.name("%p"))
                   for value in self._exits[0][0]]
        for index, result in enumerate(results):
            out.phi("end", result, [(values[index], label)
                                    for values, label in self._exits])
        token = Value("token", "none")
        if results:
            token = out.let("token", "call token (...) "
                            f"@llvm.coro.end.results({listed(results)})")
        out.do(f"call void @llvm.coro.end({handle}, i1 false, {token})")
        out.do("unreachable")

    def define(self) -> str:
        dice, out, signature = self.dice, self.out, self._signature
        name, convention = signature.name, signature.convention
        parameters = [Value(t, dice.name("%a")) for t in signature.parameters]
        known = Known(tuple(parameters))
        identity = out.call("token", (
            f"@llvm.coro.id.retcon{'.once' * signature.once}("
            f"i32 {signature.buffer_size}, i32 {signature.buffer_alignment}, "
            f"ptr %buffer, ptr {name}.prototype, ptr @poolAllocate, "
            "ptr @poolFree)"))
        handle = out.call("ptr", f"@llvm.coro.begin({identity}, ptr null)")
        if signature.has_error:
            self._error_slots.append(Value("ptr", "%error"))
        if dice.chance(0.15):
            self._error_slots.append(out.alloca("swifterror ptr"))
            out.do(f"store ptr null, {self._error_slots[-1]}")
        for _ in range(dice.randint(0, 2)):
            known = self.local(known, scoped=False)
        known = self.flow(known)
        known = (self._suspend_once(known) if signature.once
                 else self._suspend(known))
        known = self.flow(known)
        for value in dice.sample(known.values, min(len(known.values), 4)):
            out.trace(value)
        self.finish(known)
        self._end(handle)
        error = ", ptr swifterror %error" * signature.has_error
        return (f"declare {convention} {packed(signature.results)} "
                f"{name}.prototype(ptr, {', '.join(signature.resumes)}{error})"
                "\n\n" + out.text(
                    f"{dice.choice(['internal', 'hidden'])} {convention} "
                    f"{packed(signature.ramp_results)} {name}(ptr %buffer, "
                    f"{listed(parameters)}{error}) presplitcoroutine"))


def _driver(dice: Dice, signature: Signature) -> str:
    """Runs the coroutine to its end, or to a cut, and traces its values."""
    out = Writer(dice)
    # An alignment of 8 gets no more than that.
    skew = signature.buffer_alignment % 16
    size = signature.buffer_size + skew
    on_heap = dice.chance(0.5)
    block = (out.call("ptr", f"@poolAllocate(i64 {size})") if on_heap
             else out.alloca(f"[{size} x i8], align 16"))
    buffer = out.offset(block, skew)
    slot = out.alloca("swifterror ptr") if signature.has_error else None

    def enter(callee: Value, arguments: list[Value], results: list[str]
              ) -> list[Value]:
        error = f", ptr swifterror {slot.name}" if slot else ""
        result = out.call(packed(results), f"{callee.name}("
                          f"{listed([buffer, *arguments])}{error})",
                          signature.convention)
        if slot:
            out.trace(_read_error(out, slot))
        out.do("call void @scribbleStack()")
        return out.unpack(result, results)

    def resume(continuation: Value, yielded: list[Value]) -> list[Value]:
        for value in yielded:
            out.trace(value)
        if slot and dice.chance(0.5):
            _write_error(out, slot, out.input())
        arguments = [out.let("i1", "call zeroext i1 @cut()")]
        arguments += [out.from_word(type_, out.input())
                      for type_ in signature.resumes[1:]]
        return enter(continuation, arguments, signature.results)

    # An unsplit ramp has no ret, so a direct call would lose its results.
    ramp = out.call("ptr", f"@llvm.coro.prepare.retcon(ptr {signature.name})")
    if slot:
        out.do(f"store ptr null, {slot}")
    first = enter(ramp, [out.from_word(type_, Value("i64", "%seed"))
                         for type_ in signature.parameters],
                  signature.ramp_results)
    if signature.once:
        for result in resume(first[0], first[1:]):
            out.trace(result)
    else:
        state = [Value(value.type, dice.name("%p")) for value in first]
        out.do("br label %test")
        out.start("test")
        ended = out.let("i1", f"icmp eq {state[0]}, null")
        out.do(f"br {ended}, label %done, label %next")
        out.start("next")
        following = resume(state[0], state[1:])
        out.do("br label %test")
        for phi, initial, later in zip(state, first, following):
            out.phi("test", phi, [(initial, "entry"), (later, "next")])
        out.start("done")
    if on_heap:
        out.do(f"call void @poolFree({block})")
    out.do(f"ret {out.input()}")
    return out.text(f"internal i64 {signature.driver}(i64 %seed)")


def generate(choices: Choices, once: bool) -> str:
    dice = Dice(f"retcon {once}", choices)
    parts = [RAISE]
    drivers: list[str] = []
    for _ in range(dice.randint(1, 2)):
        signature = _signature(dice, once)
        parts += [_Coroutine(dice, signature, drivers).define(),
                  _driver(dice, signature)]
        drivers.append(signature.driver)
    return module.assemble(dice, parts, drivers)
