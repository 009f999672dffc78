"""Seeded choices that have names, so that each can be undone on its own."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Choices:
    """A choice depends on the seed and its path, and not on earlier choices.

    One whose path is in `undone` gives its plainest answer: no, the first
    option, or a part left out. The others keep their answers.
    """

    seed: int
    undone: frozenset[str] = frozenset()
    path: str = ""
    # The paths that gave another answer than the plainest.
    made: list[str] = field(default_factory=list)

    def at(self, key: str) -> "Choices":
        return replace(self, path=f"{self.path}/{key}")

    def roll(self, key: str) -> float:
        """A number from 0 to below 1, which cannot be undone."""
        text = f"{self.seed}{self.path}/{key}".encode()
        return int(hashlib.sha256(text).hexdigest()[:12], 16) / 16 ** 12

    def number(self, key: str, low: int, high: int) -> int:
        return low + int(self.roll(key) * (high - low + 1))

    def stands(self, key: str) -> bool:
        """True unless undone."""
        path = f"{self.path}/{key}"
        if path in self.undone:
            return False
        self.made.append(path)
        return True

    def chance(self, key: str, probability: float) -> bool:
        return self.roll(key) < probability and self.stands(key)

    def weighted(self, key: str, options: Sequence[tuple[float, T]]) -> T:
        """The first option is the plainest. Weight 0 rules another one out."""
        # A race, so that the weights of the losers can fall without effect.
        _, index = min((-math.log(1 - self.roll(f"{key}={index}")) / weight, index)
                       for index, (weight, _) in enumerate(options) if weight)
        return options[index if index and self.stands(key) else 0][1]

    def one(self, key: str, options: Sequence[T]) -> T:
        return self.weighted(key, [(1, option) for option in options])

    def among(self, key: str, options: Sequence[T]) -> T:
        """Chooses by str(), so that the loss of another option changes nothing."""
        return min(options, key=lambda option: self.roll(f"{key}={option}"))

    def parts(self, key: str, low: int, high: int) -> list["Choices"]:
        keys = [f"{key}{index}" for index in range(self.number(key, low, high))]
        return [self.at(key) for key in keys if self.stands(key)]

    def name(self, prefix: str) -> str:
        """An identifier that no other path has."""
        steps = self.path.split("/")[2:]
        return prefix + "_".join(step[0] + "".join(filter(str.isdigit, step))
                                 for step in steps)
