#!/usr/bin/env python3
"""Builds Swift programs with swiftc, with LLVM's lowering and with Fermata, and compares them.

LLVM's lowering and Fermata take the same IR through examples/swift/build.
Exits with 1 if a build or a run fails, or if the programs print different things.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

from compare import HERE, Failure, compile_cached, find_number, run

ROOT = HERE.parent
BUILDS = ("swiftc", "stock", "fermata")
METRICS = {
    "contexts": "bytes of the async contexts of the functions that all three builds keep",
    "heap": "accessors that allocate, of those that all three builds keep",
    "instructions": "instructions of the whole process, least of the runs",
    "own": "instructions in the program's own code, least of the runs",
    "text": ".text bytes",
}
Row = dict[str, dict[str, int]]  # by metric, build


def build(source: Path, how: str, level: str, folder: Path) -> str:
    """Makes folder/program, and returns its lowered IR."""
    flags = [level, *"".join(re.findall(r"%same_as_swiftc( .*)", source.read_text())).split()]
    program, lowered = folder / "program", folder / "lowered.ll"
    if how == "swiftc":
        run(["swiftc", source, *flags, "-o", program])
        run(["swiftc", source, *flags, "-module-name", program.name, "-emit-ir", "-o", lowered])
    else:
        run([ROOT / "examples/swift/build", source, program, *flags],
            env={**os.environ, "FERMATA_LOWERING": how, "FERMATA_KEEP": str(folder)})
    return lowered.read_text()


def context_sizes(ir: str) -> dict[str, int]:
    pointers = re.findall(r"^(@\S+) = .* %swift.async_func_pointer <{.*, i32 (\d+) }>", ir, re.M)
    return {name: int(size) for name, size in pointers}


def heap_frames(ir: str, unlowered: str) -> dict[str, int]:
    """Gives 1 for each accessor whose ramp calls malloc, and 0 for each other."""
    def bodies(text: str) -> dict[str, str]:
        return dict(re.findall(r"^define [^@]*(@[^(]+)(.*?)^}", text, re.M | re.S))

    accessors = {name for name, body in bodies(unlowered).items() if "coro.id.retcon" in body}
    return {name: int("@malloc(" in body) for name, body in bodies(ir).items() if name in accessors}


def count_instructions(program: Path, shim: Path) -> tuple[int, int]:
    """Those of the process, and those in the program itself."""
    profile = program.with_name("profile")
    run(["valgrind", "--tool=cachegrind", "--cache-sim=no", "--demangle=no",
         f"--cachegrind-out-file={profile}", program], env={**os.environ, "LD_PRELOAD": str(shim)})
    text = profile.read_text()
    symbols = set(run(["nm", "--defined-only", "-j", program]).stdout.splitlines())
    own = sum(int(cost) for name, lines in re.findall(r"^fn=(.*)\n((?:\d.*\n)*)", text, re.M)
              if name in symbols for cost in lines.split()[1::2])
    return find_number(r"^summary: (\d+)", text), own


def sum_shared(by_build: dict[str, dict[str, int]]) -> dict[str, int]:
    """The builds inline, merge and delete different functions, so only the rest compare."""
    shared = set(by_build[BUILDS[0]]).intersection(*by_build.values())
    return {how: sum(values[name] for name in shared) for how, values in by_build.items()}


def measure(source: Path, level: str, runs: int, scratch: Path) -> Row:
    row: Row = {metric: {} for metric in METRICS}
    lowered, outputs = {}, set()
    shim = compile_cached(["cc", "-O2", "-shared", "-fPIC"], HERE / "writable_mask.c", scratch)
    for how in BUILDS:
        program = scratch / how / "program"
        program.parent.mkdir(exist_ok=True)
        lowered[how] = build(source, how, level, program.parent)
        outputs.add(run([program]).stdout)
        row["text"][how] = find_number(r"^\.text\s+(\d+)", run(["size", "-A", program]).stdout)
        counts = [count_instructions(program, shim) for _ in range(runs)]
        row["instructions"][how] = min(whole for whole, _ in counts)
        row["own"][how] = min(own for _, own in counts)
    if len(outputs) > 1:
        raise Failure(f"the builds of {source} print different things")
    unlowered = (scratch / "fermata" / "swift.ll").read_text()
    row["contexts"] = sum_shared({how: context_sizes(ir) for how, ir in lowered.items()})
    row["heap"] = sum_shared({how: heap_frames(ir, unlowered) for how, ir in lowered.items()})
    return row


def print_table(metric: str, rows: dict[str, Row]) -> None:
    table = {name: row[metric] for name, row in rows.items()}
    table["sum"] = {how: sum(cells[how] for cells in table.values()) for how in BUILDS}
    print(f"\n{METRICS[metric]}\n{'':18}", *(f"{how:>12}" for how in BUILDS), "  to stock")
    for name, cells in table.items():
        if cells["stock"] or cells["fermata"]:
            ratio = f"{cells['fermata'] / cells['stock']:10.3f}" if cells["stock"] else ""
            print(f"{name:18}", *(f"{cells[how]:12,}" for how in BUILDS), ratio)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="default: test/swift/*.swift",
                        default=sorted((ROOT / "test/swift").glob("*.swift")))
    parser.add_argument("-O", dest="level", choices=["none", "size"], default="",
                        help="-Onone or -Osize instead of -O")
    parser.add_argument("--runs", type=int, choices=range(1, 10), default=3, metavar="N",
                        help="runs under valgrind; threads make the counts vary")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            rows = {source.stem: measure(source, "-O" + options.level, options.runs,
                                         Path(scratch).resolve()) for source in options.sources}
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    for metric in METRICS:
        print_table(metric, rows)
    return 0


if __name__ == "__main__":
    sys.exit(main())
