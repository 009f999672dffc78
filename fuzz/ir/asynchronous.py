"""Async coroutines that call one another and wait for an event loop.

A context starts with its caller's context, the function to return to, and
one word that the body uses like any other memory.
"""

from dataclasses import dataclass

from choices import Choices
from dice import Dice

from . import module
from .body import Body, Cell, Known, Step
from .writer import SIMPLE, Value, Writer, listed

RETURN_OFFSET, WORD_OFFSET = 8, 16
# The lowering gives these two names special suffixes.
PROJECTIONS = [("@caller", "@itself"),
               ("@__swift_async_resume_project_context",
                "@__swift_async_resume_get_context")]


@dataclass(frozen=True)
class Convention:
    """The signature shared by a module's coroutines and continuations."""

    data: list[str]
    context_index: int
    context_attribute: str
    project_caller: str
    project_itself: str

    def spell(self, context: Value, data: list[Value], plain: bool = False
              ) -> str:
        attribute = "" if plain else self.context_attribute
        parts = [str(value) for value in data]
        parts.insert(self.context_index, f"ptr {attribute}{context.name}")
        return ", ".join(parts)

    def parameters(self) -> list[Value]:
        return [Value(t, f"%a{index}") for index, t in enumerate(self.data)]

    def types(self) -> list[str]:
        index = self.context_index
        return [*self.data[:index], "ptr", *self.data[index:]]


@dataclass(frozen=True)
class Callee:
    name: str
    size_holder: str  # An async function pointer with its context size.


CONTEXT = Value("ptr", "%context")


def _support(dice: Dice, convention: Convention) -> str:
    data = convention.parameters()
    arguments = convention.spell(CONTEXT, data)
    root = Writer(dice)
    for value in data:
        root.trace(value)
    root.do(f"call void @poolFree({CONTEXT})")
    root.do("ret void")
    return f"""\
@waiting.function = internal global ptr null
@waiting.context = internal global ptr null

define internal ptr {convention.project_caller}(ptr %context) {{
  %caller = load ptr, ptr %context
  ret ptr %caller
}}

define internal ptr {convention.project_itself}(ptr %context) {{
  ret ptr %context
}}

define internal swifttailcc void @transfer(ptr %to, \
{convention.spell(CONTEXT, data, plain=True)}) {{
  musttail call swifttailcc void %to({arguments})
  ret void
}}

define internal swifttailcc void @wait(ptr %function, ptr %context) {{
  store ptr %function, ptr @waiting.function
  store ptr %context, ptr @waiting.context
  ret void
}}

{root.text(f"internal swifttailcc void @root.return({arguments})")}"""


def _new_context(out: Writer, callee: Callee, caller: Value, resume: Value
                 ) -> Value:
    field = out.offset(Value("ptr", callee.size_holder), 4)
    # Volatile, or the size could be folded before the lowering sets it.
    size = out.let("i32", f"load volatile i32, {field}")
    context = out.call("ptr", f"@poolAllocate({out.to_word(size)})")
    out.do(f"store {caller}, {context}")
    out.do(f"store {resume}, {out.offset(context, RETURN_OFFSET)}")
    out.do(f"store {out.input()}, {out.offset(context, WORD_OFFSET)}")
    return context


def _address(out: Writer, callee: Callee) -> Value:
    function = Value("ptr", callee.name)
    if out.dice.chance(0.5):
        return out.call("ptr", f"@llvm.coro.prepare.async({function})")
    return function


class _Coroutine(Body):
    def __init__(self, dice: Dice, convention: Convention,
                 callees: list[Callee]) -> None:
        super().__init__(dice, [1, 1, 8, 16, 32, 64])
        self._convention = convention
        self._callees = callees

    def abi_steps(self, known: Known) -> list[tuple[float, Step]]:
        return [(2.5, self._wait), (0.7, self._hop), (0.4, self._leave),
                (1.2 * bool(self._callees), self._call)]

    def _transfer(self, known: Known, to: Value, context: Value) -> str:
        data = [self.value(known, type_) for type_ in self._convention.data]
        return (f"ptr @transfer, {to}, "
                f"{self._convention.spell(context, data, plain=True)}")

    def finish(self, known: Known) -> None:
        out = self.out
        to = out.let("ptr", f"load ptr, {out.offset(CONTEXT, RETURN_OFFSET)}")
        out.do("call void (ptr, i1, ...) @llvm.coro.end.async(ptr %handle, "
               f"i1 false, {self._transfer(known, to, CONTEXT)})")
        out.do("unreachable")

    def _suspend(self, resume: Value, projection: str, transfer: str
                 ) -> tuple[Value, list[Value]]:
        """Returns the context and the data that the continuation gets."""
        types, index = self._convention.types(), self._convention.context_index
        struct = f"{{ {', '.join(types)} }}"
        result = self.out.let(struct, (
            f"call {struct} (i32, ptr, ptr, ...) @llvm.coro.suspend.async("
            f"i32 {index}, {resume}, ptr {projection}, {transfer})"))
        received = self.out.unpack(result, types)
        return received.pop(index), received

    def _resume_function(self) -> Value:
        return self.out.call("ptr", "@llvm.coro.async.resume()")

    def _wait(self, known: Known) -> Known:
        resume = self._resume_function()
        _, data = self._suspend(resume, self._convention.project_itself,
                                f"ptr @wait, {listed([resume, CONTEXT])}")
        return known.plus(*data)

    def _hop(self, known: Known) -> Known:
        """Transfers straight to its own continuation."""
        resume = self._resume_function()
        _, data = self._suspend(resume, self._convention.project_itself,
                                self._transfer(known, resume, CONTEXT))
        return known.plus(*data)

    def _call(self, known: Known) -> Known:
        callee = self.dice.choice(self._callees)
        resume = self._resume_function()
        context = _new_context(self.out, callee, CONTEXT, resume)
        returned, data = self._suspend(
            resume, self._convention.project_caller,
            self._transfer(known, _address(self.out, callee), context))
        self.out.do("call void @poolFree("
                    f"{self.dice.choice([context, returned])})")
        return known.plus(*data)

    def _leave(self, known: Known) -> Known:
        self.leave_if(known, self.out.let("i1", "call zeroext i1 @cut()"))
        return known

    def define(self, name: str) -> str:
        dice, out, convention = self.dice, self.out, self._convention
        header = dice.choice([24, 32, 40, 64])
        identity = out.call("token", (
            f"@llvm.coro.id.async(i32 {header}, i32 16, "
            f"i32 {convention.context_index}, ptr {name}.pointer)"))
        out.do(f"%handle = call ptr @llvm.coro.begin({identity}, ptr null)")
        parameters = convention.parameters()
        known = Known(tuple(parameters),
                      (Cell("i64", out.offset(CONTEXT, WORD_OFFSET)),))
        for _ in range(dice.randint(0, 2)):
            known = self.local(known, scoped=False)
        known = self.flow(known)
        known = self._call(known) if self._callees else self._wait(known)
        known = self.straight(known)
        for value in dice.sample(known.values, min(len(known.values), 4)):
            out.trace(value)
        self.finish(known)
        return (_function_pointer(dice, f"{name}.pointer", name, header)
                + out.text(f"hidden swifttailcc void {name}("
                           f"{convention.spell(CONTEXT, parameters)}) "
                           "presplitcoroutine"))


def _function_pointer(dice: Dice, name: str, function: str, size: int) -> str:
    distance = (f"i64 sub (i64 ptrtoint (ptr {function} to i64), "
                f"i64 ptrtoint (ptr {name} to i64))")
    return (f"{name} = hidden {dice.choice(['global', 'constant'])} "
            f"<{{ i32, i32 }}> <{{ i32 trunc ({distance} to i32), "
            f"i32 {size} }}>, align 4\n\n")


def _driver(dice: Dice, convention: Convention, callees: list[Callee]) -> str:
    """Starts the last coroutine, and resumes whichever waits."""
    out = Writer(dice)

    def enter(function: Value, context: Value) -> None:
        data = [out.from_word(t, out.input()) for t in convention.data]
        out.call("void", f"{function.name}({convention.spell(context, data)})",
                 "swifttailcc")
        out.do("call void @scribbleStack()")
        out.do("br label %test")

    for callee in callees:
        if callee.size_holder != f"{callee.name}.pointer":
            out.do("call void @llvm.coro.async.size.replace("
                   f"ptr {callee.size_holder}, ptr {callee.name}.pointer)")
    enter(_address(out, callees[-1]), _new_context(
        out, callees[-1], Value("ptr", "null"), Value("ptr", "@root.return")))
    out.start("test")
    function = out.let("ptr", "load ptr, ptr @waiting.function")
    ended = out.let("i1", f"icmp eq {function}, null")
    out.do(f"br {ended}, label %done, label %next")
    out.start("next")
    out.do("store ptr null, ptr @waiting.function")
    enter(function, out.let("ptr", "load ptr, ptr @waiting.context"))
    out.start("done")
    out.do("ret i64 %seed")
    return out.text("internal i64 @drive(i64 %seed)")


def generate(choices: Choices) -> str:
    dice = Dice("async", choices)
    data = ["i64", *dice.choices(SIMPLE, k=dice.randint(0, 2))]
    convention = Convention(data, dice.choice([0, 0, 1]),
                            dice.choice(["swiftasync ", ""]),
                            *dice.choice(PROJECTIONS))
    parts = [_support(dice, convention)]
    callees: list[Callee] = []
    for _ in range(dice.randint(1, 3)):
        name = dice.name("@f")
        parts.append(_Coroutine(dice, convention, callees).define(name))
        holder = f"{name}.pointer"
        if dice.chance(0.25):
            holder = f"{name}.copy"
            parts.append(_function_pointer(dice, holder, name, 0))
        callees.append(Callee(name, holder))
    parts.append(_driver(dice, convention, callees))
    return module.assemble(dice, parts, ["@drive"])
