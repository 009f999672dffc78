"""The objects in scope at a point of a coroutine, and expressions that read them."""

from dataclasses import dataclass, field, replace

from choices import Choices


@dataclass(frozen=True)
class Sequence:
    """A contiguous, initialized range of at least one element, which is never resized."""

    name: str
    element_type: str
    begin: str
    end: str
    data: str
    size: str


@dataclass(frozen=True)
class Cursor:
    """An iterator from the begin to the end of `sequence`, inclusive."""

    name: str
    sequence: Sequence


@dataclass(frozen=True)
class Variable:
    """In the code fields, $v is the name, and $a and $b are u64 operands."""

    declaration: str
    read: str
    updates: tuple[str, ...]
    name: str = ""

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Coroutine:
    name: str
    is_task: bool
    is_eager: bool
    # The element type of a span parameter, or empty.
    span_type: str


@dataclass(frozen=True)
class Scope:
    coroutine: Coroutine
    callees: list[Coroutine]
    sequences: list[Sequence] = field(default_factory=list)
    cursors: list[Cursor] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    depth: int = 0

    def create_nested(self) -> "Scope":
        return replace(self, sequences=[*self.sequences], cursors=[*self.cursors],
                       variables=[*self.variables], depth=self.depth + 1)


def get_read(variable: Variable) -> str:
    return f"u64({variable.read.replace('$v', variable.name)})"


def choose_value(choices: Choices, scope: Scope, key: str) -> str:
    """Returns a u64 expression without side effects, so evaluation order is irrelevant."""
    choices = choices.at(key)
    argument = f"(X >> {choices.number('shift', 0, 40)})"
    elements = [f"u64({sequence.begin}[{argument} % {sequence.size}])"
                for sequence in scope.sequences]
    offsets = [f"u64({cursor.name} - {cursor.sequence.begin})" for cursor in scope.cursors]
    reads = [get_read(variable) for variable in scope.variables]
    constant = f"u64({choices.number('constant', 0, 9)})"
    return choices.among("operand", choices.weighted("kind", [
        (5, [argument]), (1.5, [constant]), (bool(elements), elements),
        (bool(offsets), offsets), (2 * bool(reads), reads)]))
