"""Tells the blocks of glibc's malloc that are in use from those that are free.

A freed block often keeps its bytes, so a frame that was destroyed while suspended would
still look like a task. This needs no debug information for glibc: it follows the sizes that
precede the blocks, and believes a walk that ends exactly where the heap does.
"""

from bisect import bisect_right
from typing import Iterator, NamedTuple

from .memory import PAGE, Memory

PREVIOUS_IN_USE, FLAGS = 1, 7
# The heaps of further threads are aligned to this, for words of 4 and 8 bytes.
ARENA_ALIGNMENT = {4: 1 << 20, 8: 64 << 20}


class Block(NamedTuple):
    start: int
    end: int
    is_free: bool


class Heap:
    """The blocks in one region of memory. There are none if it is not malloc's."""

    def __init__(self, memory: Memory, region: range) -> None:
        self.memory = memory
        self.header = 2 * memory.word_size
        self.dead_ends: set[int] = set()
        self.walks = [walk for part in self.parts(region) if (walk := self.find_chunks(part))]

    def parts(self, region: range) -> Iterator[range]:
        alignment = ARENA_ALIGNMENT[self.memory.word_size]
        found = False
        for start in region[-region.start % alignment::alignment]:
            arena, size = self.memory.word(start), self.memory.word(start + self.header)
            if arena and arena % alignment < PAGE and 0 < size <= alignment and size % PAGE == 0:
                found = True
                yield range(start, min(start + size, region.stop))
        if not found:
            yield region

    def size_of(self, chunk: int) -> int:
        return self.memory.word(chunk + self.memory.word_size) & ~FLAGS

    def walk(self, chunk: int, end: int) -> list[int]:
        """The starts of the chunks, and then `end`. Empty if they do not lead there."""
        chunks = []
        while chunk < end and chunk not in self.dead_ends:
            chunks.append(chunk)
            size = self.size_of(chunk)
            if size == 0 and end - chunk <= 2 * self.header:
                size = end - chunk  # A full heap ends with an empty header.
            elif size == 0 or size % self.header:
                break
            chunk += size
        if chunk == end and len(chunks) > 1:
            return [*chunks, end]
        self.dead_ends.update(chunks)
        return []

    def find_chunks(self, part: range) -> list[int]:
        """An arena's own data may come first, or the end of a program's variables."""
        for start in (*part[:PAGE:self.header], *part[PAGE::PAGE]):
            if chunks := self.walk(start, part.stop):
                return chunks
        return []

    def is_in_quick_list(self, chunk: int) -> bool:
        """Such a chunk counts as used. Its first word is a link, masked with its address."""
        start = chunk + self.header
        link = self.memory.word(start) ^ start >> 12
        return link == 0 or (link % self.header == 0 and self.size_of(chunk) in (
            self.size_of(link), self.size_of(link - self.header)))

    def block_around(self, address: int) -> Block | None:
        for chunks in self.walks:
            if 0 < (after := bisect_right(chunks, address - self.header)) < len(chunks):
                chunk, following = chunks[after - 1], chunks[after]
                is_used = (following != chunks[-1] and not self.is_in_quick_list(chunk) and
                           self.memory.word(following + self.memory.word_size) & PREVIOUS_IN_USE)
                return Block(chunk + self.header, following + self.memory.word_size, not is_used)
        return None
