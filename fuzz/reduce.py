#!/usr/bin/env python3
"""Shrinks a failure that fuzz.py has kept, and writes the result to FOLDER/reduced.

It undoes the generator's choices rather than editing text, so each smaller
program follows the rules that keep the others free of undefined behaviour.
"""

import argparse
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from toolchain import Toolchain
from trial import RECORD, Case, Outcome, Trial, load


def _symptom(outcome: Outcome) -> tuple[str, str]:
    """Leaves out what changes with the program: positions, values and names."""
    return outcome.build, re.sub(r" at line .*|(?<!status )(?<!status -)\b\w*\d\w*", "",
                                 outcome.summary)


class Reducer:
    def __init__(self, tools: Toolchain, case: Case) -> None:
        self.best = Trial(case)
        self.first = self.best.run(tools, None)
        self._tools = tools
        self._tried: dict[object, bool] = {_content(self.best): True}

    @property
    def tries(self) -> int:
        return len(self._tried)

    def _undo(self, paths: list[str]) -> bool:
        case = self.best.case
        trial = Trial(replace(case, undone=[*case.undone, *paths]))
        content = _content(trial)
        if content not in self._tried:
            self._tried[content] = _symptom(trial.run(self._tools, None)) == _symptom(self.first)
        if self._tried[content]:
            self.best = trial
        return self._tried[content]

    def _undo_some(self, paths: list[str]) -> None:
        """Undoes all of them, or else what it can of each half."""
        paths = [path for path in paths if path in self.best.choices_made]
        if paths and not self._undo(paths) and len(paths) > 1:
            self._undo_some(paths[len(paths) // 2:])
            self._undo_some(paths[:len(paths) // 2])

    def reduce(self) -> None:
        """Goes from whole functions to details, until a round changes nothing."""
        before = None
        while before != _content(self.best):
            before = _content(self.best)
            for depth in sorted({path.count("/") for path in self.best.choices_made}):
                self._undo_some([path for path in self.best.choices_made
                                 if path.count("/") == depth])


def _content(trial: Trial) -> object:
    return trial.source, tuple(trial.builds), trial.revokes, trial.threads


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    if not (folder / RECORD).is_file():
        parser.error(f"{folder} has no {RECORD}")
    with tempfile.TemporaryDirectory(prefix="fermata-reduce-") as root:
        case, tools = load(folder, Path(root))
        reducer = Reducer(tools, case)
        original = reducer.best
        if original.source != (folder / original.file).read_text():
            print("the generator no longer gives this program", file=sys.stderr)
            return 1
        if reducer.first.build != case.only:
            print(f"the build {case.only} no longer fails", file=sys.stderr)
            return 1
        reducer.reduce()
        outcome = reducer.best.run(tools, folder / "reduced")
    if not outcome.build:
        print("the failure comes and goes", file=sys.stderr)
        return 1
    sizes = [trial.source.count("\n") for trial in (original, reducer.best)]
    print(f"{folder / 'reduced'}: from {sizes[0]} to {sizes[1]} lines in {reducer.tries} tries: "
          f"{outcome.build}: {outcome.summary}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
