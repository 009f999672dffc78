#!/usr/bin/env python3
"""Compares what random programs cost with Fermata and with stock, and lists the worst."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import kinds
from builds import Build
from commands import Failure, Shell
from toolchain import COMMON, Toolchain
from trial import Case, Trial

METRICS = ["peak heap", "stack", "instructions"]
# The runner's heap checks each block, so this stands for a real new and delete.
INSTRUCTIONS_PER_ALLOCATION = 90
LISTED = 5

Costs = tuple[int, int, int]


def _instructions_in(profile: Path, library: str) -> int:
    """The instructions that callgrind counted in one shared object, without its callees."""
    total, inside, follows_call = 0, False, False
    for line in profile.read_text().splitlines():
        if line.startswith("ob="):
            inside = line.endswith(f"/{library}")
        elif line[:1].isdigit() and inside and not follows_call:
            total += int(line.split()[1])
        follows_call = line.startswith("calls=")
    return total


def _measure(tools: Toolchain, shell: Shell, source: str, build: Build) -> tuple[list[str], Costs]:
    """Returns the trace too."""
    shell.run(["valgrind", "--tool=callgrind", "--callgrind-out-file=profile",
               "--compress-strings=no", "--compress-pos=no",
               *tools.build(shell, source, build), "--costs"], "output")
    *trace, last = (shell.folder / "output").read_text().splitlines()
    allocations, peak, stack = map(int, last.split())
    instructions = _instructions_in(shell.folder / "profile", f"{build.name}.so")
    return trace, (peak, stack, instructions + allocations * INSTRUCTIONS_PER_ALLOCATION)


def _compare(tools: Toolchain, case: Case, level: str) -> tuple[Costs, Costs] | None:
    """Stock's costs and Fermata's, or None where stock gets the program wrong."""
    trial, shell = Trial(case), Shell(tools.root / str(case.seed))
    shell.folder.mkdir()
    (shell.folder / COMMON).symlink_to(tools.root / COMMON)
    (shell.folder / trial.file).write_text(trial.source)
    trace, ours = _measure(tools, shell, trial.file, Build("fermata", level))
    try:
        stock_trace, stock = _measure(tools, shell, trial.file, Build("stock", level, stock=True))
    except Failure:
        return None
    finally:
        shutil.rmtree(shell.folder)
    return (stock, ours) if trace == stock_trace else None


def _print_metric(name: str, pairs: dict[int, tuple[int, int]]) -> None:
    ratios = {seed: max(ours, 1) / max(stock, 1) for seed, (stock, ours) in pairs.items()}
    print(f"{name}: geomean {geometric_mean(ratios.values()):.2f}")
    for seed in sorted(ratios, key=ratios.__getitem__, reverse=True)[:LISTED]:
        print(f"  seed {seed}: {ratios[seed]:.2f}, {pairs[seed][1]} against {pairs[seed][0]}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--plugin", type=Path, required=True)
    add("--kind", choices=kinds.KINDS, default="cxx")
    add("--seed", type=int, default=0, help="the first seed (default: 0)")
    add("--count", type=int, default=100, help="(default: 100)")
    add("--level", choices=["O0", "O1", "O2", "O3", "Os", "Oz"], default="O2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="fermata-costs-") as folder:
        tools = Toolchain(Path(folder), options.plugin.resolve(), [], sanitize=False)
        try:
            results = {seed: pair for seed in range(options.seed, options.seed + options.count)
                       if (pair := _compare(tools, Case(options.kind, seed, 0), options.level))}
        except Failure as failure:
            print(failure, file=sys.stderr)
            return 1
    print(f"{len(results)} of {options.count} programs compared")
    for index, name in enumerate(METRICS if results else []):
        _print_metric(name, {seed: (stock[index], ours[index])
                             for seed, (stock, ours) in results.items()})
    return 0


if __name__ == "__main__":
    sys.exit(main())
