"""Seeded random choices."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from choices import Choices

T = TypeVar("T")


class Dice(random.Random):
    """A random source that also hands out unique numbers."""

    def __init__(self, family: str, choices: Choices) -> None:
        super().__init__(f"{family} {choices.seed}")
        self._choices = choices
        self._optionals = 0
        self._last = 9  # The support headers use the tags below this.
        self._bias: dict[str, float] = {}

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def optional(self, lines: list[str]) -> list[str]:
        """Marks lines that the reducer may leave out. Later rolls stay the same."""
        self._optionals += 1
        return lines if lines and self._choices.stands(f"lines{self._optionals}") else []

    def unique(self) -> int:
        self._last += 1
        return self._last

    def name(self, prefix: str) -> str:
        return f"{prefix}{self.unique()}"

    def weighted(self, options: Sequence[tuple[float, T]]) -> T:
        weights = [weight for weight, _ in options]
        return self.choices(options, weights)[0][1]

    def pick(self, options: Sequence[tuple[float, Callable[..., T]]]
             ) -> Callable[..., T]:
        """Chooses a generator, with a bias that lasts for the program.

        Programs that lean on a few features reach combinations, and are
        free of obstacles to optimization, more often than uniform ones.
        """
        for _, option in options:
            if option.__qualname__ not in self._bias:
                self._bias[option.__qualname__] = self.choice([0.1, 1, 1, 3])
        return self.weighted([
            (weight * self._bias[option.__qualname__], option)
            for weight, option in options])
