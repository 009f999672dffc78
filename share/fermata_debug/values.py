"""Reads the locals of a suspended coroutine."""

import operator
from typing import Iterator

from .debugger import Member
from .frames import Frame
from .layout import live_in

DW_ATE_SIGNED = 5
# Those whose low bits do not depend on the width of the operands.
BINARY_OPERATIONS = {"plus": operator.add, "minus": operator.sub, "mul": operator.mul,
                     "shl": operator.lshift, "and": operator.and_, "or": operator.or_,
                     "xor": operator.xor}


def compute(formula: str, frame: Frame) -> int | None:
    """A local that is not stored, from the DWARF operations that derive it from what is."""
    memory = frame.frames.memory
    stack = [frame.address]
    for step in formula.split():
        name, *texts = step.split(",")
        arguments = list(map(int, texts))
        if name in ("constu", "consts"):
            stack += arguments
        elif name == "plus_uconst":
            stack[-1] += arguments[0]
        elif name in ("deref", "deref_size"):
            size = arguments[0] if arguments else memory.word_size
            if len(memory.read(stack[-1], size)) < size:
                return None
            stack[-1] = memory.number(stack[-1], size)
        elif name == "LLVM_convert":
            bits, encoding = arguments
            stack[-1] %= 1 << bits
            if encoding == DW_ATE_SIGNED and stack[-1] >> bits - 1:
                stack[-1] -= 1 << bits
        elif name in BINARY_OPERATIONS:
            right = stack.pop()
            stack[-1] = BINARY_OPERATIONS[name](stack[-1], right)
        else:
            return None
    return stack[-1]


def show(member: Member, frame: Frame) -> tuple[str, str]:
    debugger = frame.frames.debugger
    name, _, formula = member.name.partition(" = ")
    if not formula:
        return name, debugger.show(member.type, frame.address + member.offset)
    if (number := compute(formula, frame)) is None:
        return name, "<optimized out>"
    data = (number % 256 ** member.size).to_bytes(member.size, debugger.byte_order)
    return name, debugger.show(member.type, data)


def live_without_table(frame: Frame) -> list[Member]:
    """Release 0.1.0 describes a local that is live only in state 0 as live in every state.

    Those are the members that the view also has in a state that does not exist. To get such
    a state, lay the view over the pointer to the destroy function.
    """
    debugger, memory, state = frame.frames.debugger, frame.frames.memory, frame.layout.state
    if not state:
        return []

    def view(address: int) -> list[Member]:
        return list(debugger.variants(frame.kind.destroy, "__coro_live", address))

    members = [member for member in view(frame.address) if member.name != "__coro_index"]
    if frame.state == 0:
        return members
    places = range(frame.address + memory.word_size, frame.address + 2 * memory.word_size)
    _, highest = max((memory.number(place, state.size), place) for place in places)
    everywhere = {member[:2] for member in view(highest - state.offset)}
    return [member for member in members if member[:2] not in everywhere]


def live_locals(frame: Frame) -> Iterator[tuple[str, str]]:
    if frame.state is None or not frame.kind.is_certain or frame.frames.may_be_running(frame):
        return
    members = (live_in(frame.state, frame.layout.locals) if frame.layout.has_table
               else live_without_table(frame))
    yield from (show(member, frame) for member in members)
