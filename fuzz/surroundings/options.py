"""Chooses among generators, with a bias that lasts for the program."""

from collections.abc import Callable, Sequence
from typing import ParamSpec

from choices import Choices
from cxx.model import Lines

from .model import Scope

P = ParamSpec("P")
Option = tuple[float, Callable[P, Lines]]

_BIASES = [0.1, 1, 1, 3]


def choose(choices: Choices, scope: Scope, options: Sequence[Option[P]]
           ) -> Callable[P, Lines]:
    """As Dice.pick. The first option is the plainest."""
    def bias(option: Callable[P, Lines]) -> float:
        return _BIASES[scope.program.choices.number(option.__name__, 0, 3)]

    return choices.weighted("kind", [(weight * bias(option), option)
                                     for weight, option in options])
