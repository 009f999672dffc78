"""Works out which coroutine awaits which, with no knowledge of any library."""

from typing import Callable, Iterable, Iterator

from .frames import Frame
from .layout import live_in


class Chains:
    def __init__(self, named_by: Callable[[int], Frame | None]) -> None:
        self.named_by = named_by

    def mentioned(self, frame: Frame, words: Iterable[int]) -> list[Frame]:
        found = filter(None, map(self.named_by, dict.fromkeys(words)))
        return list({each.address: each for each in found
                     if each.address != frame.address and not each.is_done()}.values())

    @staticmethod
    def body(frame: Frame) -> tuple[int, ...]:
        """The words after the header, but for those of the promise."""
        memory, promise = frame.frames.memory, frame.promise()
        start = max(frame.address + 2 * memory.word_size, promise.stop)
        start += -start % memory.word_size
        return memory.words(start, max(frame.end - start, 0))

    def owned(self, frame: Frame) -> Iterator[Frame]:
        """Those that lie in this frame, and those that its locals refer to."""
        step = frame.frames.memory.word_size
        offsets: Iterable[int] = range(2 * step, frame.layout.size, step)
        if frame.layout.has_table and frame.state is not None:
            offsets = [child.offset for child in live_in(frame.state, frame.layout.children)]
        yield from filter(None, (frame.frames.at(frame.address + offset) for offset in offsets))
        yield from self.mentioned(frame, self.body(frame))

    def owns(self, frame: Frame, other: Frame) -> bool:
        names = {other.address, other.promise().start or other.address}
        return frame.holds(other) or not names.isdisjoint(self.body(frame))

    def awaiter(self, frame: Frame) -> Frame | None:
        """Libraries differ in what they call it, but keep it in the promise.

        A promise may also name a child, or the root of the chain.
        """
        promise = frame.promise()
        known = self.mentioned(frame, frame.frames.memory.words(promise.start, len(promise)))
        known = [other for other in known if not frame.holds(other)]
        # An ancestor further up may hold this frame within its own, so take the smallest.
        if owners := [other for other in known if self.owns(other, frame)]:
            return min(owners, key=lambda owner: owner.layout.size)
        return next((other for other in known if not self.owns(frame, other)), None)

    def awaited(self, frame: Frame) -> Frame | None:
        for child in self.owned(frame):
            parent = None if child.is_done() else self.awaiter(child)
            if parent and parent.address == frame.address:
                return child
        return None

    def upwards(self, innermost: Frame) -> list[Frame]:
        chain = {innermost.address: innermost}
        link = innermost
        while (parent := self.awaiter(link)) and parent.address not in chain:
            link = chain[parent.address] = parent
        return list(chain.values())

    def through(self, given: Frame) -> list[Frame]:
        """From the innermost coroutine to the outermost."""
        below = {given.address: given}
        link = given
        while (not link.frames.is_running(link) and (child := self.awaited(link))
               and child.address not in below):
            link = below[child.address] = child
        above = [frame for frame in self.upwards(given) if frame.address not in below]
        return [*reversed(below.values()), *above]
