"""The types, signatures and scopes that the statements refer to."""

from dataclasses import dataclass, field, replace
from enum import Enum

from choices import Choices


@dataclass(frozen=True)
class Type:
    """A return type. support/unit.h explains the fields."""

    name: str
    eager: bool = False
    detached: bool = False
    transfers: bool = False
    rethrows: bool = False
    complete_only: bool = False
    elidable: bool = False
    in_registers: bool = False
    heap: str = "GlobalHeap"
    conversion: str = "None"

    def __str__(self) -> str:
        return self.name


class Linkage(Enum):
    STATIC = "static "
    EXTERNAL = ""
    WEAK = "[[gnu::weak]] "
    INLINE = "inline "
    EXTERN_TEMPLATE = "extern template "

    @property
    def is_merged(self) -> bool:
        """Whether both files may define it, and the linker keeps one."""
        return self in (Linkage.INLINE, Linkage.EXTERN_TEMPLATE)


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    # Formats: an argument from a number, and a number from the parameter.
    make: str = ""
    read: str = ""
    owns: Type | None = None


@dataclass(frozen=True)
class Function:
    name: str
    returns: Type | None = None  # Only coroutines return anything.
    parameters: tuple[Parameter, ...] = ()
    linkage: Linkage = Linkage.STATIC
    file: int = 0
    attributes: str = ""
    noexcept: bool = False
    lends: bool = False  # Begins by lending arrays, so callers tend to borrow them.

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Program:
    choices: Choices
    throws: bool
    types: list[Type]
    functions: list[Function]
    # The definitions of the arrays that statements have used.
    arrays: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Owner:
    name: str
    type: Type

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Scope:
    program: Program
    function: Function
    # Calls of these cannot close a cycle.
    callees: list[Function]
    values: list[str]
    owners: list[Owner]
    depth: int = 0

    def nested(self) -> "Scope":
        return replace(self, values=[*self.values], owners=[*self.owners],
                       depth=self.depth + 1)

    def value(self, choices: Choices, key: str = "value") -> str:
        return choices.among(key, self.values)

    def condition(self, choices: Choices) -> str:
        value = self.value(choices, "tested")
        return choices.one("condition", [
            f"{value} & 4", f"{value} % 3", "Checksum % 3", "!cut()",
            f"__builtin_expect({value} % 4 == 0, 0)"])

    def may_call(self, callee: Function) -> bool:
        # Each file has its own static functions, so the copies would differ.
        return not (self.function.linkage.is_merged
                    and callee.linkage is Linkage.STATIC)

    @property
    def may_transfer(self) -> bool:
        """A child may return or throw to the resumer, past this coroutine."""
        own = self.function.returns
        return bool(own and not own.detached and not own.complete_only
                    and not (own.eager and self.program.throws))
