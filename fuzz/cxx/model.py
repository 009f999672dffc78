"""What the generator knows about the program that it is writing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from dice import Dice

Lines = list[str]


class Kind(Enum):
    PLAIN = auto()
    TASK = auto()
    GENERATOR = auto()
    ASYNC_GENERATOR = auto()
    ATTEMPT = auto()
    DETACHED = auto()
    FUTURE = auto()


YIELDING = (Kind.GENERATOR, Kind.ASYNC_GENERATOR)
OWNED = (Kind.TASK, *YIELDING)
UNOWNED = (Kind.ATTEMPT, Kind.DETACHED)
WAITING = (Kind.TASK, Kind.ASYNC_GENERATOR, Kind.DETACHED, Kind.FUTURE)


@dataclass(frozen=True)
class ReturnType:
    name: str
    kind: Kind
    definition: str = ""
    joinable: bool = False


@dataclass(frozen=True)
class Place:
    """An initialized lvalue. Floats stay small and non-negative."""

    text: str
    type: str


@dataclass(frozen=True)
class Array:
    """A fully initialized array."""

    name: str
    type: str
    size: int


@dataclass
class Function:
    """Its parameters are a word, a pointer, then those listed here."""

    name: str
    returns: ReturnType
    recursive: bool = False
    value_types: list[str] = field(default_factory=list)
    handle_types: list[ReturnType] = field(default_factory=list)
    cost: int = 1  # Roughly, statements executed in a call.
    yields: int = 0
    used: bool = False


@dataclass
class Program:
    dice: Dice
    throws: bool
    # A task's exception goes to whoever resumed it. That is sound only if
    # no ramp, noexcept function or stale await_suspend lies in between.
    tasks_rethrow: bool
    quiet: bool = False  # Its expressions call nothing.
    functions: list[Function] = field(default_factory=list)


@dataclass(frozen=True)
class Scope:
    """A point in a function, and what is allowed there."""

    program: Program
    function: Function
    # Writes a nested block. Passed along to keep the imports acyclic.
    block: Callable[["Scope"], Lines]
    places: tuple[Place, ...] = ()
    arrays: tuple[Array, ...] = ()
    objects: tuple[str, ...] = ()  # Things whose address can be taken.
    exits: tuple[str, ...] = ()  # Jumps out of the enclosing statements.
    may_suspend: bool = True
    repeats: int = 1  # Bound on executions of this point in a call.
    depth: int = 0

    @property
    def dice(self) -> Dice:
        return self.program.dice

    @property
    def kind(self) -> Kind:
        return self.function.returns.kind

    @property
    def may_wait(self) -> bool:
        return self.may_suspend and self.kind in WAITING

    @property
    def may_yield(self) -> bool:
        return self.may_suspend and self.kind in YIELDING

    def with_places(self, *places: Place) -> "Scope":
        return replace(self, places=self.places + places)

    def in_loop(self, trips: int) -> "Scope":
        return replace(self, repeats=self.repeats * max(trips, 1),
                       exits=self.exits + ("break", "continue"))


def indent(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def braced(head: str, body: Lines) -> Lines:
    return [f"{head} {{".lstrip(), *indent(body), "}"]
