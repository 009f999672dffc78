"""What the commands need from a debugger."""

from abc import ABC, abstractmethod
from typing import Any, Iterable, Literal, NamedTuple


class CommandError(Exception):
    """Its text is for the user."""


class Member(NamedTuple):
    name: str
    offset: int
    size: int
    type: Any  # The debugger's own.


class Struct(NamedTuple):
    size: int
    members: list[Member]


class Activation(NamedTuple):
    """A function of a coroutine that is on some thread's stack."""

    frame_type: str
    frame: int | None  # None if the address is optimized out.


class Debugger(ABC):
    word_size: int
    byte_order: Literal["big", "little"]

    @abstractmethod
    def read(self, address: int, size: int) -> bytes | None:
        """None unless all of it can be read."""

    @abstractmethod
    def functions(self) -> Iterable[tuple[int, str]]:
        """Addresses and mangled names, at least of those with a dot in their names."""

    @abstractmethod
    def demangle(self, symbol: str) -> str: ...

    @abstractmethod
    def variable_type(self, function: int, name: str) -> Struct | None:
        """The struct that a variable of that function is, or points to."""

    @abstractmethod
    def type_named(self, name: str) -> Struct | None: ...

    @abstractmethod
    def show(self, kind: Any, place: int | bytes) -> str:
        """The value at an address, or with the given bytes."""

    @abstractmethod
    def addresses_in(self, expression: str) -> Iterable[int]:
        """Its value, or the pointers among its members."""

    @abstractmethod
    def activations(self, selected_only: bool) -> Iterable[Activation]:
        """On all stacks, or from the selected stack frame upwards."""

    @abstractmethod
    def stack_pointers(self) -> list[int]: ...

    @abstractmethod
    def writable_regions(self) -> Iterable[range]: ...

    @abstractmethod
    def find_sections(self, name: str) -> Iterable[range]:
        """The addresses of the section `name` in each loaded module."""

    def label(self, function: int, name: str) -> tuple[str, int] | None:
        """Its file and line. Only frames without a table need this, and the next."""
        return None

    def variants(self, function: int, name: str, address: int) -> Iterable[Member]:
        """Like variable_type, with the members that exist in the object at `address`."""
        return ()
