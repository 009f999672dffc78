"""Writes the text of one function, and converts values to and from i64."""

from dataclasses import dataclass

from dice import Dice

INTEGERS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "i128": 128}
FLOATS = ("float", "double")
VECTORS = {"<2 x i32>": ("i32", 2), "<4 x i32>": ("i32", 4),
           "<2 x double>": ("double", 2)}
STRUCTS = {"{ i8, i64 }": ("i8", "i64"), "[2 x i16]": ("i16", "i16")}
# Types that every calling convention passes in one register.
SIMPLE = ("i8", "i16", "i32", "i64", "i64", *FLOATS)
TYPES = (*SIMPLE, "i1", "i128", *VECTORS, *STRUCTS)

# The runner's interface. Intrinsics need no declarations.
RUNTIME = """\
target triple = "{triple}"

declare void @trace(i32, i64) nounwind
declare i64 @input() nounwind
declare zeroext i1 @cut() nounwind
declare void @scribbleStack() nounwind
declare ptr @launder(ptr) nounwind
declare void @checkAligned(ptr, i64) nounwind
declare ptr @poolAllocate(i64) nounwind
declare void @poolFree(ptr) nounwind

; Guards every backward edge, so that any control flow graph ends.
@fuel = internal global i64 0
define internal i1 @again() noinline nounwind {{
  %fuel = load i64, ptr @fuel
  %less = sub i64 %fuel, 1
  store i64 %less, ptr @fuel
  %left = icmp sgt i64 %fuel, 0
  %random = call i64 @input()
  %wanted = trunc i64 %random to i1
  %again = and i1 %left, %wanted
  ret i1 %again
}}

define internal void @bump(ptr %word) noinline nounwind {{
  %old = load i64, ptr %word
  %new = add i64 %old, 3
  store i64 %new, ptr %word
  ret void
}}
"""


@dataclass(frozen=True)
class Value:
    type: str
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def listed(values: list[Value]) -> str:
    return ", ".join(map(str, values))


def packed(types: list[str]) -> str:
    """Names the type that returns all of `types` at once."""
    if len(types) > 1:
        return f"{{ {', '.join(types)} }}"
    return types[0] if types else "void"


class Writer:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.label = "entry"
        self._allocas: list[str] = []
        self._blocks: dict[str, list[str]] = {"entry": []}

    def text(self, head: str) -> str:
        lines = [f"define {head} {{"]
        for label, body in self._blocks.items():
            allocas = self._allocas if label == "entry" else []
            lines += [f"{label}:", *(f"  {line}" for line in allocas + body)]
        return "\n".join([*lines, "}", ""])

    def start(self, label: str) -> None:
        self.label = label
        self._blocks[label] = []

    def do(self, instruction: str) -> None:
        self._blocks[self.label].append(instruction)

    def let(self, type_: str, instruction: str) -> Value:
        value = Value(type_, self.dice.name("%v"))
        self.do(f"{value.name} = {instruction}")
        return value

    def call(self, returns: str, callee: str, convention: str = "") -> Value:
        instruction = " ".join(filter(None, ["call", convention, returns,
                                             callee]))
        if returns != "void":
            return self.let(returns, instruction)
        self.do(instruction)
        return Value("void", "")

    def alloca(self, description: str) -> Value:
        value = Value("ptr", self.dice.name("%m"))
        self._allocas.append(f"{value.name} = alloca {description}")
        return value

    def phi(self, label: str, value: Value,
            incoming: list[tuple[Value, str]]) -> None:
        pairs = ", ".join(f"[ {v.name}, %{block} ]" for v, block in incoming)
        self._blocks[label].insert(
            0, f"{value.name} = phi {value.type} {pairs}")

    def offset(self, base: Value, offset: int) -> Value:
        return self.let("ptr", f"getelementptr i8, {base}, i64 {offset}")

    def input(self) -> Value:
        return self.call("i64", "@input()")

    def trace(self, value: Value) -> None:
        self.do(f"call void @trace(i32 {self.dice.unique()}, "
                f"{self.to_word(value)})")

    def unpack(self, value: Value, types: list[str]) -> list[Value]:
        """Takes apart a value of the type packed(types)."""
        if len(types) == 1:
            return [value]
        return [self.let(type_, f"extractvalue {value}, {index}")
                for index, type_ in enumerate(types)]

    def from_word(self, type_: str, word: Value) -> Value:
        if type_ == "i64":
            return word
        if type_ == "i128":
            wide = self.let(type_, f"zext {word} to i128")
            return self.let(type_, f"mul {wide}, {2 ** 64 + 3}")
        if type_ in INTEGERS:
            return self.let(type_, f"trunc {word} to {type_}")
        if type_ in FLOATS:
            small = self.from_word("i16", word)
            return self.let(type_, f"uitofp {small} to {type_}")
        members = STRUCTS.get(type_) or (VECTORS[type_][0],) * 2
        result = Value(type_, "zeroinitializer")
        for index, member in enumerate(members):
            word = self.let("i64", f"lshr {word}, 3")
            part = self.from_word(member, word)
            result = self.let(type_, (
                f"insertvalue {result}, {part}, {index}" if type_ in STRUCTS
                else f"insertelement {result}, {part}, "
                     f"i32 {index * (VECTORS[type_][1] - 1)}"))
        return result

    def to_word(self, value: Value) -> Value:
        type_ = value.type
        if type_ == "i64":
            return value
        if type_ == "i128":
            halves = self.let("<2 x i64>", f"bitcast {value} to <2 x i64>")
            return self.call("i64", f"@llvm.vector.reduce.add({halves})")
        if type_ in INTEGERS:
            return self.let("i64", f"zext {value} to i64")
        if type_ in FLOATS:
            return self.let("i64", f"fptoui {value} to i64")
        if type_ in STRUCTS:
            parts = self.unpack(value, list(STRUCTS[type_]))
        else:
            member, lanes = VECTORS[type_]
            parts = [self.let(member, f"extractelement {value}, i32 {lane}")
                     for lane in (0, lanes - 1)]
        first, last = (self.to_word(part) for part in parts)
        return self.let("i64", f"add {first}, {last.name}")
