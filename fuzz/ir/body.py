"""The part of a coroutine that is the same under every ABI."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace

from dice import Dice

from . import graph
from .writer import TYPES, Value, Writer

MAX_DEPTH = 2
ELEMENT_SIZES = {"i8": 1, "i16": 2, "i32": 4, "float": 4, "i64": 8,
                 "double": 8, "<4 x i32>": 16}


@dataclass(frozen=True)
class Cell:
    """The address of an initialized value."""

    type: str
    address: Value


@dataclass(frozen=True)
class Known:
    """What may be used at some point."""

    values: tuple[Value, ...]
    cells: tuple[Cell, ...] = ()
    # Instructions that end the open lifetimes, outermost first.
    cleanups: tuple[str, ...] = ()
    depth: int = 0

    def plus(self, *values: Value) -> "Known":
        return replace(self, values=self.values + values)


Step = Callable[[Known], Known]


class Body(ABC):
    def __init__(self, dice: Dice, alignments: list[int]) -> None:
        self.dice = dice
        self.out = Writer(dice)
        self._alignments = alignments

    @abstractmethod
    def abi_steps(self, known: Known) -> list[tuple[float, Step]]:
        """Lists the steps peculiar to the ABI, with their weights."""

    @abstractmethod
    def finish(self, known: Known) -> None:
        """Terminates the block by ending the coroutine."""

    def word(self, known: Known) -> Value:
        if known.cells and self.dice.chance(0.3):
            return self.out.to_word(self._load(self.dice.choice(known.cells)))
        recent = self.dice.chance(0.5)
        return self.out.to_word(self.dice.choice(
            known.values[-4:] if recent else known.values))

    def value(self, known: Known, type_: str) -> Value:
        """Prefers an existing value, which makes phis exchange theirs."""
        existing = [value for value in known.values if value.type == type_]
        if existing and self.dice.chance(0.7):
            return self.dice.choice(existing)
        return self.out.from_word(type_, self.word(known))

    def condition(self, known: Known) -> Value:
        word = self.out.input() if self.dice.chance(0.5) else self.word(known)
        return self.out.from_word("i1", word)

    def _load(self, cell: Cell) -> Value:
        return self.out.let(cell.type, f"load {cell.type}, {cell.address}")

    def _compute(self, known: Known) -> Known:
        left = self.word(known)
        right = self.out.input() if self.dice.chance(0.4) else self.word(known)
        operator = self.dice.choice(["add", "sub", "xor", "mul"])
        result = self.out.let("i64", f"{operator} {left}, {right.name}")
        return known.plus(self.out.from_word(self.dice.choice(TYPES), result))

    def _trace(self, known: Known) -> Known:
        self.out.trace(self.word(known))
        return known

    def _store(self, known: Known) -> Known:
        cell = self.dice.choice(known.cells)
        if cell.type == "i64" and self.dice.chance(0.5):
            self.out.do(f"call void @bump({cell.address})")
        else:
            value = self.value(known, cell.type)
            self.out.do(f"store {value}, {cell.address}")
        return known

    def _alias(self, known: Known) -> Known:
        cell = self.dice.choice(known.cells)
        other = self.dice.choice([c for c in known.cells
                                  if c.type == cell.type])
        address = self.out.let("ptr", (
            f"call ptr @launder({cell.address})" if self.dice.chance(0.5)
            else f"select {self.condition(known)}, {cell.address}, "
                 f"{other.address}"))
        if self.dice.chance(0.3):
            self.out.trace(self.out.let(
                "i1", f"icmp eq {address}, {other.address.name}"))
        return replace(known, cells=known.cells + (Cell(cell.type, address),))

    def initialize(self, known: Known, base: Value, type_: str, count: int
                   ) -> Known:
        """Writes a few of an array's elements. Only those are ever read."""
        for index in self.dice.sample(range(count), min(count, 2)):
            address = (self.out.offset(base, index * ELEMENT_SIZES[type_])
                       if index else base)
            self.out.do(f"store {self.value(known, type_)}, {address}")
            known = replace(known, cells=known.cells + (Cell(type_, address),))
        return known

    def local(self, known: Known, scoped: bool) -> Known:
        type_ = self.dice.choice(list(ELEMENT_SIZES))
        count = self.dice.choice([1, 1, 2, 3, 7, 20])
        alignment = max(ELEMENT_SIZES[type_],
                        self.dice.choice(self._alignments))
        base = self.out.alloca(f"[{count} x {type_}], align {alignment}")
        if scoped:
            self.out.do(f"call void @llvm.lifetime.start({base})")
            known = replace(known, cleanups=known.cleanups + (
                f"call void @llvm.lifetime.end({base})",))
            if self.dice.chance(0.3):
                self.out.do(f"call void @checkAligned({base}, "
                            f"i64 {alignment})")
        return self.initialize(known, base, type_, count)

    def open_storage(self, known: Known) -> Known:
        return self.local(known, scoped=self.dice.chance(0.8))

    def scope(self, known: Known, inside: Step) -> Known:
        """Runs `inside` with some storage that lives only so long."""
        inner = inside(self.open_storage(known))
        for cell in inner.cells[len(known.cells):][:2]:
            self.out.trace(self._load(cell))
        for cleanup in reversed(inner.cleanups[len(known.cleanups):]):
            self.out.do(cleanup)
        return replace(known, values=inner.values)

    def _region(self, known: Known) -> Known:
        inner = self.scope(replace(known, depth=known.depth + 1), self.flow)
        return replace(inner, depth=known.depth)

    def leave_if(self, known: Known, condition: Value) -> None:
        leave, stay = self.dice.name("leave"), self.dice.name("stay")
        self.out.do(f"br {condition}, label %{leave}, label %{stay}")
        self.out.start(leave)
        self._trace(known)
        for cleanup in reversed(known.cleanups):
            self.out.do(cleanup)
        self.finish(Known(known.values))
        self.out.start(stay)

    def straight(self, known: Known) -> Known:
        for _ in range(self.dice.randint(1, 3)):
            cells = bool(known.cells)
            known = self.dice.pick([
                (4, self._compute), (3, self._trace), (2 * cells, self._store),
                (1 * cells, self._alias),
                (max(MAX_DEPTH - known.depth, 0) * 0.6, self._region),
                *self.abi_steps(known)])(known)
        return known

    def flow(self, known: Known) -> Known:
        """Writes a random graph with one entry and one exit."""
        dice, out = self.dice, self.out
        shape = graph.generate(dice, dice.randint(1, 3 if known.depth else 6))
        labels = [dice.name("b") for _ in shape.successors]
        phis = [[Value(type_, dice.name("%p")) for type_ in dice.choices(
                    dice.sample(TYPES, 2), k=dice.randint(0, 3))]
                for _ in labels]
        incoming: dict[Value, list[tuple[Value, str]]] = {}

        def prepare_edge(source: Known, target: int) -> None:
            for phi in phis[target]:
                incoming.setdefault(phi, []).append(
                    (self.value(source, phi.type), out.label))

        prepare_edge(known, 0)
        out.do(f"br label %{labels[0]}")
        at_end: list[Known] = []
        for block, targets in enumerate(shape.successors):
            out.start(labels[block])
            above = at_end[shape.dominators[block]] if block else known
            at_end.append(self.straight(above.plus(*phis[block])))
            for target in targets:
                prepare_edge(at_end[block], target)
            self._branch(at_end[block], [labels[t] for t in targets],
                         backward=any(t <= block for t in targets))
        for label, block_phis in zip(labels, phis):
            for phi in block_phis:
                out.phi(label, phi, incoming[phi])
        return at_end[-1]

    def _branch(self, known: Known, labels: list[str], backward: bool) -> None:
        out = self.out
        if len(labels) == 1:
            out.do(f"br label %{labels[0]}")
        elif len(labels) == 2:
            test = (out.call("i1", "@again()") if backward
                    else self.condition(known))
            out.do(f"br {test}, label %{labels[1]}, label %{labels[0]}")
        elif labels:
            key = out.let("i64", f"urem {self.word(known)}, {len(labels)}")
            cases = " ".join(f"i64 {index}, label %{label}"
                             for index, label in enumerate(labels[1:]))
            out.do(f"switch {key}, label %{labels[0]} [ {cases} ]")
