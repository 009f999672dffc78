"""What libraries.py and server.py share: the builds that they compare, and their output."""

import argparse
import json
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from compare import HERE, Failure, compile_cached, geomean, print_columns

ALLOCATORS = {"jemalloc": "libjemalloc.so.2", "tcmalloc": "libtcmalloc_minimal.so.4",
              "mimalloc": "libmimalloc.so.2"}

Figures = dict[str, dict[str, dict[str, float]]]  # by table, row and setup


@dataclass(frozen=True)
class Setup:
    """A compile command, and the allocator that its programs run with."""

    name: str
    command: tuple[str, ...]
    allocator: str = ""

    def environment(self, preload: Path | None = None) -> dict[str, str]:
        return {**os.environ, "LD_PRELOAD": str(preload or self.allocator)}


def make_parser(description: str | None, metrics: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--with", dest="commands", action="append", required=True, metavar="NAME=COMMAND",
        help="the first is the baseline")
    add("--allocators", nargs="*", choices=ALLOCATORS, default=list(ALLOCATORS),
        help="also run the baseline with each of these (default: all)")
    add("--metrics", nargs="+", choices=metrics, default=metrics, help="default: all")
    add("--cache", type=Path, required=True, metavar="DIR", help="keep binaries here")
    add("--json", action="store_true", help="print JSON instead of tables")
    return parser


def find_setups(options: argparse.Namespace) -> list[Setup]:
    setups = [Setup(name, tuple(shlex.split(command)))
              for name, _, command in (entry.partition("=") for entry in options.commands)]
    if not all(setup.command for setup in setups):
        raise Failure("--with wants NAME=COMMAND")
    return setups + [Setup(name, setups[0].command, ALLOCATORS[name])
                     for name in options.allocators]


def build_heap_counter(cache: Path) -> Path:
    return compile_cached(["cc", "-O2", "-shared", "-fPIC"], HERE / "count_heap.c", cache)


def print_table(title: str, rows: dict[str, dict[str, float]], has_summary: bool) -> None:
    names = list(next(iter(rows.values())))
    ratios = {name: [row[name] / row[names[0]] for row in rows.values() if row[names[0]]]
              for name in names}

    def cell(row: dict[str, float], name: str) -> str:
        text = f"{row[name]:,.{2 if row[name] < 100 else 0}f}"
        has_ratio = name != names[0] and row[names[0]]
        return f"{text} ({row[name] / row[names[0]]:.2f})" if has_ratio else text

    lines = [["", *names], *([case, *(cell(row, n) for n in names)] for case, row in rows.items())]
    if has_summary and ratios[names[0]]:
        lines += [["geomean", *(f"{geomean(ratios[name]):.2f}" for name in names)],
                  ["worst", *(f"{max(ratios[name]):.2f}" for name in names)]]
    print_columns(title, lines)


def report(options: argparse.Namespace, measure: Callable[[argparse.Namespace], Figures],
           has_summary: bool) -> None:
    options.cache = options.cache.resolve()
    options.cache.mkdir(parents=True, exist_ok=True)
    try:
        figures = measure(options)
    except Failure as failure:
        sys.exit(str(failure))
    if options.json:
        print(json.dumps(figures, indent=1))
        return
    for title, rows in figures.items():
        print_table(title, rows, has_summary)
