#!/usr/bin/env python3
"""Checks that the folders of lib/ include each other in one direction only."""

import re
import sys
from pathlib import Path
from typing import Iterator

LIB = Path(__file__).resolve().parent.parent / "lib"

# A folder may include itself and the folders before it.
ORDER = [
    "Support", "Model",
    "Lower/Prepare", "Lower/Normalize", "Lower/Frame", "Lower/Check", "Lower/Debug",
    "Lower/Emit", "Lower",
    "Report",
    "Optimize/Ownership", "Optimize/Elide", "Optimize/Fuse", "Optimize/Resume",
    "Optimize/Cache",
    "Pipeline",
]


def includes_of(lib: Path, file: Path) -> list[Path]:
    names = re.findall(r'^#include "(.+)"', (lib / file).read_text(), re.M)
    return [Path(name) for name in names if (lib / name).exists()]


def reached_from(lib: Path, file: Path) -> list[Path]:
    """The headers that `file` includes, directly or not."""
    reached = [file]
    for header in reached:
        reached += [path for path in includes_of(lib, header) if path not in reached]
    return reached[1:]


def find_breaches(lib: Path) -> Iterator[str]:
    for file in sorted(path.relative_to(lib) for path in lib.rglob("*")
                       if path.suffix in (".h", ".cpp")):
        folder = file.parent.as_posix()
        if folder not in ORDER:
            yield f"lib/{file}: its folder is not listed in {Path(__file__).name}"
            continue
        allowed = ORDER[:ORDER.index(folder) + 1]
        for header in includes_of(lib, file):
            if header.parent.as_posix() not in allowed:
                yield f"lib/{file}: may not include {header}, whose folder comes later"
        if file.parts[0] == "Optimize":
            for header in reached_from(lib, file):
                if header.parts[0] == "Lower":
                    yield f"lib/{file}: reaches {header}; the optimizer sees only Model/"


def main(lib: Path) -> int:
    breaches = list(find_breaches(lib))
    for breach in breaches:
        print(breach)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else LIB))
