"""The scenarios of a program, and the coroutines that they create."""

from dataclasses import dataclass, field
from enum import Enum, auto

from cxx.model import Lines


class Mechanism(Enum):
    """How the storage of an owner is discarded."""

    FIBER = auto()
    JUMP = auto()
    THREAD = auto()
    ARENA = auto()
    EXCEPTION = auto()


class Target(Enum):
    """The address that escapes from a coroutine."""

    NONE = auto()
    HANDLE = auto()
    PROMISE = auto()
    LOCAL = auto()


class Publisher(Enum):
    """The code that lets an address escape."""

    CALLER = auto()
    AWAITER = auto()
    CONSTRUCTOR = auto()
    BODY = auto()
    CHILD = auto()


@dataclass(frozen=True)
class Coroutine:
    """Is called at most once in a run, so its `id` identifies one frame."""

    name: str
    id: int
    is_eager: bool
    at_end: str  # An enumerator of Final in support/jobs.h.
    ownership: str  # An enumerator of Ownership.
    heap: str
    target: Target = Target.NONE
    publisher: Publisher = Publisher.CALLER
    channel: str = ""

    @property
    def promise_type(self) -> str:
        return f"Promise_{self.name}"

    @property
    def is_detached(self) -> bool:
        return self.at_end == "Destroy"

    @property
    def exposes_frame(self) -> bool:
        return self.target in (Target.HANDLE, Target.PROMISE)


@dataclass
class Program:
    has_exceptions: bool
    definitions: Lines = field(default_factory=list)
    coroutine_count: int = 0


@dataclass(frozen=True)
class Scenario:
    program: Program
    mechanism: Mechanism
    escape_probability: float
    # Each coroutine comes before those that it owns.
    coroutines: list[Coroutine] = field(default_factory=list)

    @property
    def unwinds(self) -> bool:
        """Whether the mechanism needs callees that are not noexcept."""
        return self.program.has_exceptions and self.mechanism in (Mechanism.THREAD,
                                                                  Mechanism.EXCEPTION)
