"""Recognizes frames by the two functions that their headers point to."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from .debugger import Debugger
from .layout import Layout
from .memory import Memory
from .names import short_name

# Clang has .cleanup for frames that it elides, and GCC calls its resume function .actor.
ENTRY = re.compile(r"(.+?)\.(resume|actor|destroy|cleanup)(?:\.|$)")
# The promise follows two words, unless it needs more alignment than that.
PROMISE_OFFSETS = (8, 16, 32, 64)


@dataclass(eq=False)
class Kind:
    """A coroutine, or several that the linker has folded into the same code."""

    symbols: list[str]
    destroy: int
    layout: Layout
    # If not, neither lines nor variables are known to be this coroutine's.
    is_certain: bool


class Frame:
    def __init__(self, frames: "Frames", address: int, kind: Kind, resume: int) -> None:
        self.frames, self.address, self.kind, self.resume = frames, address, kind, resume
        self.layout = kind.layout
        self.end = address + kind.layout.size
        state = kind.layout.state
        self.state = frames.memory.number(address + state.offset, state.size) if state else None

    def is_done(self) -> bool:
        return self.resume == 0

    def holds(self, other: "Frame") -> bool:
        return self.address < other.address < self.end

    def promise(self) -> range:
        member = self.layout.promise
        start = self.address + member.offset if member else 0
        return range(start, start + member.size if member else 0)

    def place(self) -> tuple[str, int] | None:
        if self.state is None or not self.kind.is_certain:
            return None
        if self.layout.has_table:
            return self.layout.places.get(self.state)
        label, debugger = f"__coro_resume_{self.state}", self.frames.debugger
        return debugger.label(self.kind.destroy, label) or debugger.label(self.resume, label)

    def where(self) -> str:
        """As in " at app.cpp:12", so that it opens from the current directory."""
        if not (place := self.place()):
            return ""
        path = os.path.realpath(place[0]) if os.path.isabs(place[0]) else place[0]
        return f" at {path.removeprefix(os.path.join(os.getcwd(), ''))}:{place[1]}"

    def name(self, full: bool) -> str:
        names = map(self.frames.debugger.demangle, self.kind.symbols)
        shown = list(dict.fromkeys(names if full else map(short_name, names)))
        if not full and len(shown) > 3:
            shown[2:] = [f"{len(shown) - 2} more"]
        return " or ".join(shown)


class Frames:
    """Valid until the program runs again."""

    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.memory = Memory(debugger)
        # The coroutines that have such a function at each address.
        self.resumes: dict[int, list[str]] = defaultdict(list)
        self.destroys: dict[int, list[str]] = defaultdict(list)
        # Those with several copies, whose types cannot be told apart by name.
        self.namesakes: set[str] = set()
        addresses: dict[str, int] = {}
        for address, name in sorted(set(debugger.functions())):
            if found := ENTRY.match(name):
                ramp = found[1]
                if ramp.endswith(".Frame"):  # GCC has the ramp's name in that of its frame.
                    ramp = ramp[max(ramp.rfind("_Z"), 0):-len(".Frame")]
                is_resume = found[2] in ("resume", "actor")
                (self.resumes if is_resume else self.destroys)[address].append(ramp)
                if addresses.setdefault(name, address) != address:
                    self.namesakes.add(ramp)
        self.kinds: dict[tuple[int, ...], Kind | None] = {}

    def identify(self, resume: int, destroy: int) -> Kind | None:
        folded = self.destroys[destroy]
        symbols = [symbol for symbol in dict.fromkeys(folded)
                   if not resume or symbol in self.resumes.get(resume, ())]
        if not symbols:
            return None
        # Debug information describes a folded function as any one of its originals.
        is_certain = len(set(folded)) == 1
        name = "__coro_table_" + re.sub(r"\W", "_", symbols[0], flags=re.A)
        if not is_certain and (table := self.debugger.type_named(name)):
            is_certain = len(symbols) == 1 and symbols[0] not in self.namesakes
            return Kind(symbols, destroy, Layout.from_table(table), is_certain)
        if table := self.debugger.variable_type(destroy, "__coro_table"):
            layout = Layout.from_table(table)
        elif frame := self.debugger.variable_type(destroy, "__coro_frame"):
            layout = Layout.from_frame_type(frame)
        else:
            layout = Layout(2 * self.memory.word_size)
        return Kind(symbols, destroy, layout, is_certain)

    def at(self, address: int) -> Frame | None:
        header = self.memory.words(address, 2 * self.memory.word_size)
        if len(header) != 2 or header[1] not in self.destroys:
            return None
        if header not in self.kinds:
            self.kinds[header] = self.identify(*header)
        if not (kind := self.kinds[header]):
            return None
        frame = Frame(self, address, kind, header[0])
        is_valid = not (kind.is_certain and kind.layout.has_table) or frame.place()
        return frame if is_valid else None

    def named_by(self, word: int) -> Frame | None:
        """The frame that `word` is the handle of, or whose promise it points to."""
        for offset in (0, *PROMISE_OFFSETS):
            frame = self.at(word - offset) if word % self.memory.word_size == 0 else None
            if frame and word in (frame.address, frame.promise().start):
                return frame
        return None

    @cached_property
    def running(self) -> tuple[set[int], set[str]]:
        """The frames that are in use on a stack, and the coroutines where that is unknown."""
        found = list(self.debugger.activations(selected_only=False))
        return ({each.frame for each in found if each.frame},
                {each.frame_type.removesuffix(".coro_frame_ty")
                 for each in found if not each.frame})

    def is_running(self, frame: Frame) -> bool:
        return frame.address in self.running[0]

    def may_be_running(self, frame: Frame) -> bool:
        return self.is_running(frame) or not self.running[1].isdisjoint(frame.kind.symbols)
