"""Random control flow graphs, irreducible ones included."""

from dataclasses import dataclass

from dice import Dice


@dataclass(frozen=True)
class Graph:
    """Block 0 is the entry, and the last block is the only exit.

    Only the second of two successors can be a backward edge.
    """

    successors: list[list[int]]
    dominators: list[int]  # The immediate one, which is always earlier.


def _dominators(successors: list[list[int]]) -> list[int]:
    blocks = range(len(successors))
    sets = [set(blocks) if block else {0} for block in blocks]
    changed = True
    while changed:
        changed = False
        for source in blocks:
            for target in successors[source]:
                common = sets[target] & (sets[source] | {target})
                changed |= common != sets[target]
                sets[target] = common
    return [max(sets[block] - {block}, default=0) for block in blocks]


def generate(dice: Dice, size: int) -> Graph:
    successors: list[list[int]] = []
    for block in range(size - 1):
        targets = [block + 1]
        later = range(block + 2, size)
        if dice.chance(0.4):
            targets.append(dice.randint(0, block))
        else:
            targets += dice.sample(later, min(len(later), dice.randint(0, 2)))
        successors.append(targets)
    successors.append([])
    return Graph(successors, _dominators(successors))
