#!/usr/bin/env python3
"""Compares compile commands on one job in Asio, Cobalt, folly and std::generator.

Counts are for one request, less a run with none. Exits with 1 if a build or a run
fails, or if checksums differ.
"""

import argparse
import fnmatch
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compare import CACHEGRIND, HERE, INSTRUCTIONS, Failure, compile_cached, find_number, run
from setups import Figures, Setup, build_heap_counter, find_setups, make_parser, report

CLIENTS, REQUESTS, TIMED_REQUESTS = 16, 400, 20_000
PARTS = {"asio": "chain far fan", "cobalt": "chain fan agen", "cobalt_eager": "chain fan",
         "folly": "chain far fan fanvec gen agen", "std_generator": "gen pipe nest"}
METRICS = {"instructions": "instructions", "allocs": "heap allocations",
           "time": "nanoseconds, least of the interleaved runs"}


def flags_for(library: str, boost: Path, folly: Path) -> list[str]:
    def links(prefix: Path) -> list[str]:
        return [f"-L{prefix}/lib", "-Xlinker", f"-rpath={prefix}/lib"]

    if library == "std_generator":
        headers = next(folly.glob("lib/gcc/*/*/include/c++"))
        return ["-std=c++23", "-nostdinc++", f"-isystem{headers}",
                f"-isystem{headers / headers.parents[2].name}", *links(folly)]
    if library == "folly":
        return ["-DGLOG_USE_GLOG_EXPORT", f"-isystem{folly}/include", *links(folly),
                "-lfolly", "-lglog", "-lfmt"]
    cobalt = [*links(boost), "-lboost_cobalt", *["-DEAGER"] * library.endswith("_eager")]
    return [f"-isystem{boost}/include", *cobalt * (library != "asio")]


def build(library: str, command: tuple[str, ...], options: argparse.Namespace) -> Path:
    return compile_cached(
        [*command, "-std=c++20", "-DNDEBUG", "-w", "-pthread", "-Wl,--no-as-needed",
         *flags_for(library, options.boost, options.folly)],
        HERE / "libraries" / f"{library.removesuffix('_eager')}.cpp", options.cache)


def count(command: list[str | Path], pattern: str, environment: dict[str, str]) -> float:
    full, empty = (find_number(pattern, run([*command, str(requests)], env=environment).stderr)
                   for requests in (REQUESTS, 0))
    return (full - empty) / (CLIENTS * REQUESTS)


def nanoseconds(command: list[str | Path], setup: Setup) -> float:
    start = time.perf_counter_ns()
    run([*command, str(TIMED_REQUESTS)], env=setup.environment())
    return (time.perf_counter_ns() - start) / (CLIENTS * TIMED_REQUESTS)


def measure_case(metric: str, commands: dict[Setup, list[str | Path]],
                 options: argparse.Namespace) -> dict[str, float]:
    if metric == "instructions":
        return {setup.name: count([*CACHEGRIND, *command], INSTRUCTIONS, setup.environment())
                for setup, command in commands.items()}
    if metric == "allocs":
        counter = build_heap_counter(options.cache)
        return {setup.name: count(command, r"^heap (\d+)", setup.environment(counter))
                for setup, command in commands.items() if not setup.allocator}
    rounds = [{setup.name: nanoseconds(command, setup) for setup, command in commands.items()}
              for _ in range(options.runs)]
    return {name: min(times[name] for times in rounds) for name in rounds[0]}


def measure(options: argparse.Namespace) -> Figures:
    setups = find_setups(options)
    cases = [(library, part) for library, parts in PARTS.items() for part in parts.split()
             if any(fnmatch.fnmatch(f"{library}/{part}", p) for p in options.only.split(","))]
    if not cases:
        raise Failure(f"no case matches {options.only}")
    wanted = list({(library, setup.command) for library, _ in cases for setup in setups})
    with ThreadPoolExecutor(2) as pool:
        binaries = dict(zip(wanted, pool.map(lambda w: build(w[0], w[1], options), wanted)))

    figures: Figures = {}
    for library, part in cases:
        commands: dict[Setup, list[str | Path]] = {
            setup: [binaries[library, setup.command], part] for setup in setups}
        # The loader complains, and goes on, if an allocator is missing.
        outputs = {(done.stdout, done.stderr) for setup, command in commands.items()
                   for done in [run(command, env=setup.environment())]}
        if len(outputs) > 1:
            raise Failure(f"{library}/{part}: the outputs differ: {sorted(outputs)}")
        for metric in options.metrics:
            figures.setdefault(f"for each request: {METRICS[metric]}", {})[
                f"{library}/{part}"] = measure_case(metric, commands, options)
    return figures


def main() -> None:
    parser = make_parser(__doc__, list(METRICS))
    add = parser.add_argument
    add("--boost", type=Path, required=True, metavar="PREFIX", help="has Asio and Cobalt")
    add("--folly", type=Path, required=True, metavar="PREFIX", help="has folly and <generator>")
    add("--only", default="*", metavar="GLOBS", help="comma-separated cases, such as 'folly/*'")
    add("--runs", type=int, choices=range(1, 100), default=5, metavar="N",
        help="timed runs of each case (default: 5)")
    report(parser.parse_args(), measure, has_summary=True)


if __name__ == "__main__":
    main()
