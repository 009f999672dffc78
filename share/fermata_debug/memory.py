"""Reads the program's memory by pages, since each request to a debugger is slow."""

import struct
import sys
from array import array
from typing import Collection, Iterator

from .debugger import Debugger

PAGE = 4096
BLOCK = 256 * PAGE
ZEROS = bytes(BLOCK)


class Memory:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.word_size = debugger.word_size
        self.code = "Q" if self.word_size == 8 else "I"
        self.order = "<" if debugger.byte_order == "little" else ">"
        self.pages: dict[int, bytes] = {}
        self.unreadable = 0  # The bytes that search() has had to skip.

    def page(self, start: int) -> bytes:
        if start not in self.pages:
            exists = 0 < start < 256 ** self.word_size
            self.pages[start] = exists and self.debugger.read(start, PAGE) or b""
        return self.pages[start]

    def read(self, address: int, size: int) -> bytes:
        """Shorter than `size` where the memory ends."""
        offset = address % PAGE
        data = self.page(address - offset)[offset:offset + size]
        while len(data) < size and (more := self.page(address + len(data))) and data:
            data += more[:size - len(data)]
        return data

    def number(self, address: int, size: int) -> int:
        """Zero where there is no memory."""
        return int.from_bytes(self.read(address, size), self.debugger.byte_order)

    def word(self, address: int) -> int:
        return self.number(address, self.word_size)

    def words(self, address: int, size: int) -> tuple[int, ...]:
        data = self.read(address, size)
        return struct.unpack_from(f"{self.order}{len(data) // self.word_size}{self.code}", data)

    def search(self, region: range, wanted: Collection[int]) -> Iterator[int]:
        """The addresses of the aligned words that have one of the `wanted` values."""
        values = frozenset(wanted)
        for start in region[::BLOCK]:
            size = min(BLOCK, region.stop - start)
            if (data := self.debugger.read(start, size)) is None:
                self.unreadable += size
                continue
            if data == ZEROS:
                continue
            words = array(self.code, data[:size - size % self.word_size])
            if self.debugger.byte_order != sys.byteorder:
                words.byteswap()
            if values.isdisjoint(words):
                continue
            self.pages.update((start + at, data[at:at + PAGE]) for at in range(0, size, PAGE))
            yield from (start + n * self.word_size
                        for n, word in enumerate(words) if word in values)
