"""Adds `fermata-bt` and `fermata-tasks` to gdb. Load it with `source`."""

import os
import re
import sys
from functools import lru_cache
from typing import Any, Callable, Iterable, Iterator

import gdb  # type: ignore  # Only gdb's own Python has this module.

sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
from fermata_debug import commands  # noqa: E402
from fermata_debug.debugger import (  # noqa: E402
    Activation, CommandError, Debugger, Member, Struct)


def output_of(command: str) -> str:
    return str(gdb.execute(command, to_string=True))


def ranges_in(text: str, pattern: str) -> list[range]:
    return [range(int(start, 16), int(end, 16)) for start, end in re.findall(pattern, text, re.M)]


def function_at(address: int) -> gdb.Block | None:
    """The outermost block of the function that starts at `address`."""
    block = gdb.block_for_pc(address)
    while block is not None and block.superblock and not block.superblock.is_static:
        block = block.superblock
    return block if block is not None and block.function else None


def symbol_in(block: gdb.Block | None, name: str) -> gdb.Symbol | None:
    return next((symbol for symbol in block or () if symbol.name == name), None)


def describe(kind: gdb.Type) -> Struct:
    kind = kind.target() if kind.code == gdb.TYPE_CODE_PTR else kind
    return Struct(kind.sizeof, [
        Member(field.name or "", field.bitpos // 8, field.type.sizeof, field.type)
        for field in kind.fields() if getattr(field, "bitpos", None) is not None])


def addresses_of(value: gdb.Value) -> Iterator[int]:
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            if hasattr(field, "bitpos"):
                yield from addresses_of(value[field])
    elif kind.code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
        yield from addresses_of(value.referenced_value())
    elif kind.code in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT):
        yield int(value)


def activation_of(frame: gdb.Frame) -> Activation | None:
    try:
        block = frame.block()
    except RuntimeError:
        return None
    while block.superblock and not block.function:
        block = block.superblock
    if not (variable := block.function and symbol_in(block, "__coro_frame")):
        return None
    try:
        address = variable.value(frame).address
        return Activation(variable.type.name, None if address is None else int(address))
    except gdb.error:
        return Activation(variable.type.name, None)


def activations_from(frame: gdb.Frame | None) -> Iterator[Activation]:
    try:
        while frame:
            if found := activation_of(frame):
                yield found
            frame = frame.older()
    except gdb.error:
        return  # The rest of a damaged stack is unknown.


def newest_frames() -> Iterator[gdb.Frame]:
    """Selects each thread in turn."""
    if not (selected := gdb.selected_thread()):
        return
    frame = gdb.selected_frame()
    try:
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            yield gdb.newest_frame()
    finally:
        selected.switch()
        frame.select()


@lru_cache(maxsize=1)
def dotted_functions(*unchanged: object) -> list[tuple[int, str]]:
    # Nothing else lists all names of an address.
    found = re.findall(r"^\[ *\d+] [tT] (0x\w+) ([^ .]+\.\S+) ",
                       output_of("maint print msymbols"), re.M)
    return [(int(address, 16), name) for address, name in found]


class Gdb(Debugger):
    def __init__(self) -> None:
        self.word_size = gdb.lookup_type("void").pointer().sizeof
        self.byte_order = "big" if "big endian" in output_of("show endian") else "little"

    def read(self, address: int, size: int) -> bytes | None:
        try:
            return bytes(gdb.selected_inferior().read_memory(address, size))
        except gdb.error:
            return None

    def functions(self) -> Iterable[tuple[int, str]]:
        return dotted_functions(gdb.selected_inferior().pid, tuple(gdb.objfiles()))

    def demangle(self, symbol: str) -> str:
        try:
            return output_of(f"demangle -l c++ -- {symbol}").strip()
        except gdb.error:
            return symbol

    def variable_type(self, function: int, name: str) -> Struct | None:
        variable = symbol_in(function_at(function), name)
        return describe(variable.type) if variable else None

    def type_named(self, name: str) -> Struct | None:
        try:
            return describe(gdb.lookup_type(f"struct {name}"))
        except gdb.error:
            return None

    def show(self, kind: Any, place: int | bytes) -> str:
        try:
            if isinstance(place, bytes):
                value = gdb.Value(place, kind)
            else:
                # There is no pointer to a reference, but there is one to an array of them.
                value = gdb.Value(place).cast(kind.array(0).pointer()).dereference()[0]
            return str(value.format_string(static_members=False, deref_refs=True))
        except gdb.error as error:
            return f"<error: {error}>"

    def addresses_in(self, expression: str) -> Iterable[int]:
        return addresses_of(gdb.parse_and_eval(expression))

    def activations(self, selected_only: bool) -> Iterable[Activation]:
        frames = [gdb.selected_frame()] if selected_only else newest_frames()
        return [found for frame in frames for found in activations_from(frame)]

    def stack_pointers(self) -> list[int]:
        return [int(frame.read_register("sp")) for frame in newest_frames()]

    def writable_regions(self) -> Iterable[range]:
        if gdb.selected_inferior().connection.type == "core":
            return ranges_in(output_of("maint info sections"),
                             r"(0x\w+)->(0x\w+) at \w+: load\w+ ALLOC LOAD HAS_CONTENTS$")
        return ranges_in(output_of("info proc mappings"),
                         r"^ *(0x\w+) +(0x\w+) +\w+ +\w+ +rw\S+ *(?!/dev/(?!zero|shm))(?:\S|$)")

    def find_sections(self, name: str) -> Iterable[range]:
        return ranges_in(output_of("info files"), rf"(0x\w+) - (0x\w+) is {re.escape(name)}\b")

    def label(self, function: int, name: str) -> tuple[str, int] | None:
        found = symbol_in(function_at(function), name)
        return (found.symtab.fullname(), found.line) if found else None

    def variants(self, function: int, name: str, address: int) -> Iterable[Member]:
        if not (variable := symbol_in(function_at(function), name)):
            return ()
        return describe(gdb.Value(address).cast(variable.type).dereference().type).members


class Command(gdb.Command):  # type: ignore
    def __init__(self, name: str, run: Callable[[Debugger, str], Iterator[str]], text: str) -> None:
        self.__doc__, self.run = text, run
        super().__init__(name, gdb.COMMAND_STACK, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            for line in self.run(Gdb(), argument):
                gdb.write(line + "\n")
        except (gdb.error, CommandError) as error:
            raise gdb.GdbError(str(error)) from None


Command("fermata-bt", commands.backtrace, commands.BACKTRACE_HELP)
Command("fermata-tasks", commands.tasks, commands.TASKS_HELP)
