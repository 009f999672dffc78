"""Finds all suspended coroutines, by searching memory for their headers."""

from collections import defaultdict
from dataclasses import dataclass, field

from .frames import Frame, Frames
from .heap import Block, Heap
from .layout import live_in

# A larger region is reserved address space, such as a sanitizer's shadow.
MAX_REGION = 1 << 36
# A function may keep data this far below the stack pointer.
RED_ZONE = 128
# What malloc, and the realignment of a frame, add to its size.
MAX_SLACK = 64


@dataclass
class Census:
    suspended: list[Frame] = field(default_factory=list)
    running: int = 0
    # Of the suspended ones, those in memory whose allocator is unknown.
    unchecked: int = 0
    # Those that were left out only for being unlike the others of their allocator.
    doubtful: int = 0
    unsearched_bytes: int = 0


@dataclass
class Candidate:
    frame: Frame
    block: Block | None
    is_on_stack: bool

    def is_elided(self) -> bool:
        flag, memory = self.frame.layout.heap_flag, self.frame.frames.memory
        return flag is not None and not memory.number(self.frame.address + flag.offset, flag.size)

    def alignment(self) -> int:
        """The most that realigning the frame can have added."""
        return min(self.frame.address & -self.frame.address, self.frame.layout.size)

    def starts_block(self) -> bool:
        return self.block is not None and self.frame.address - self.block.start < self.alignment()

    def fills_block(self) -> bool:
        return (self.block is not None and self.starts_block()
                and 0 <= self.block.end - self.frame.end <= MAX_SLACK + self.alignment())

    def allocator(self) -> str | None:
        """None for the global one. Another is known only by the name of its promise."""
        return None if self.frame.layout.uses_global_new else self.frame.layout.family


def find_candidates(frames: Frames, census: Census) -> list[Candidate]:
    debugger, memory = frames.debugger, frames.memory
    stack_pointers = debugger.stack_pointers()
    # Relocated constants may have stayed writable, and include headers.
    constants = list(debugger.find_sections(".data.rel.ro"))
    candidates: list[Candidate] = []
    for region in sorted(debugger.writable_regions(), key=lambda region: region.start):
        if region.stop - region.start > MAX_REGION:
            census.unsearched_bytes += region.stop - region.start
            continue
        tops = [pointer - RED_ZONE for pointer in stack_pointers if pointer in region]
        near = [part for part in constants if part.start < region.stop and region.start < part.stop]
        headers = (place - memory.word_size for place in memory.search(region, frames.destroys))
        found = [frame for frame in map(frames.at, headers)
                 if frame and not any(frame.address in part for part in near)]
        heap = Heap(memory, region) if found else None
        for frame in found:
            block = heap.block_around(frame.address) if heap else None
            # A fiber's stack may be a block of the heap.
            own_tops = [top for top in tops if not block or block.start <= top < block.end]
            if not (block and block.is_free) and frame.address >= min(own_tops, default=0):
                candidates.append(Candidate(frame, block, bool(own_tops)))
    census.unsearched_bytes += memory.unreadable
    return candidates


def has_place_for(parent: Frame, child: Frame) -> bool:
    """Whether `child` is not just what an earlier one has left in `parent`."""
    if not parent.layout.has_table or parent.state is None or parent.frames.is_running(parent):
        return True
    return any(parent.address + member.offset == child.address
               for member in live_in(parent.state, parent.layout.children))


def find_malloc_users(candidates: list[Candidate]) -> set[str | None]:
    """The allocators that give each frame a block of malloc's, and are no arenas."""
    fills: dict[str | None, list[bool]] = defaultdict(list)
    for each in candidates:
        if each.block and each.frame.layout.has_table and not each.is_elided():
            fills[each.allocator()].append(each.fills_block())
    return {allocator for allocator, found in fills.items()
            if 2 * sum(found) > len(found) or (allocator is None and any(found))}


def take_census(frames: Frames) -> Census:
    census = Census()
    candidates = find_candidates(frames, census)
    malloc_users = find_malloc_users(candidates)
    static_storage = list(frames.debugger.find_sections(".bss"))
    around: list[Frame] = []
    for each in candidates:
        frame = each.frame
        while around and not around[-1].holds(frame):
            around.pop()
        if each.is_elided():
            is_real = has_place_for(around[-1], frame) if around else (
                each.is_on_stack or any(frame.address in part for part in static_storage))
        elif (not each.block or each.is_on_stack or not frame.layout.has_table
              or each.allocator() not in malloc_users):
            is_real = True
        elif frame.layout.uses_global_new:
            is_real = each.fills_block()
        else:
            # A pool may reuse a larger block, but a header further in is left from earlier.
            is_real = each.starts_block()
            census.doubtful += not is_real and not frame.is_done()
        if not is_real:
            continue
        around.append(frame)
        if frames.is_running(frame):
            census.running += 1
        elif not frame.is_done():
            census.suspended.append(frame)
            census.unchecked += not each.block and not each.is_on_stack
    return census
