"""Counts the plugin's optimization remarks by name."""

import re
from collections import Counter
from pathlib import Path

# The kind (Passed, Missed or Analysis), and the name.
Remark = tuple[str, str]

_RECORD = re.compile(r"^--- !(\w+)\nPass:.*\nName: +'?(.*?)'?$", re.MULTILINE)


def read(folder: Path) -> Counter[Remark]:
    found: Counter[Remark] = Counter()
    for path in folder.glob("*.yaml"):
        found.update(_RECORD.findall(path.read_text(errors="replace")))
    return found


class Tally:
    def __init__(self) -> None:
        self._times: Counter[Remark] = Counter()
        self._programs: Counter[Remark] = Counter()

    def add(self, program: Counter[Remark]) -> None:
        self._times.update(program)
        self._programs.update(program.keys())

    def missing(self, required: list[str]) -> list[str]:
        """Lists those never seen. A missed optimization has not fired."""
        fired = {name for kind, name in self._times if kind != "Missed"}
        return [name for name in required if name not in fired]

    def table(self) -> str:
        if not self._times:
            return "no remarks"
        rows = [f"{'remark':32} {'kind':9} {'times':>8} {'programs':>8}"]
        rows += [f"{name:32} {kind:9} {times:8} "
                 f"{self._programs[kind, name]:8}"
                 for (kind, name), times in sorted(self._times.items())]
        return "\n".join(rows)
