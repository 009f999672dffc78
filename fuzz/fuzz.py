#!/usr/bin/env python3
"""Compares Fermata with LLVM's own coroutine lowering on random programs.

Flags after -- go to the candidates' compiler: clang for C++, opt for IR.
"""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import kinds
import remarks
from commands import Failure, Shell
from toolchain import Toolchain
from trial import Case, Outcome, Trial

REVOKE_SHARES = {"never": 0, "some": 0.5, "always": 1}
CACHE_SHARES = {"never": 0, "some": 0.3, "always": 1}
PROGRESS_EVERY = 100


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--plugin", type=Path, help="without it, the candidates use stock")
    add("--kind", choices=kinds.KINDS, default="cxx")
    add("--seed", type=int, default=0, help="the first seed (default: 0)")
    add("--count", type=_positive, default=100, help="(default: 100)")
    add("--jobs", type=_positive, default=os.cpu_count() or 1)
    add("--keep", type=Path, default=Path("build/fuzz-failures"),
        metavar="DIR", help="where failures go (default: %(default)s)")
    add("--require", type=lambda text: text.split(","), default=[],
        metavar="REMARK,...", help="fail if one of these never fires")
    add("--sanitize", action="store_true",
        help="build C++ programs with ASan and UBSan")
    add("--revoke", choices=REVOKE_SHARES,
        help="for which seeds dead frames and stacks become inaccessible "
             "(default: some, or never with --sanitize)")
    add("--cache", choices=CACHE_SHARES,
        help="which seeds run on threads of their own, with the frame cache "
             "(default: some, or never with --sanitize)")
    add("--print", action="store_true",
        help="print the first seed's program, and stop")
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:split])
    options.extra = arguments[split + 1:]
    if options.plugin:
        if not options.plugin.is_file():
            parser.error(f"no such plugin: {options.plugin}")
        options.plugin = options.plugin.resolve()
    if options.sanitize and kinds.family(options.kind, 0).source.endswith(".ll"):
        parser.error("--sanitize needs a kind of C++ program")
    if options.sanitize and {options.revoke, options.cache} - {None, "never"}:
        parser.error("ASan cannot follow the changes of stack that --revoke and --cache make")
    default = "never" if options.sanitize else "some"
    options.revoke, options.cache = options.revoke or default, options.cache or default
    return options


def _trial(options: argparse.Namespace, seed: int) -> Trial:
    return Trial(Case(options.kind, seed, REVOKE_SHARES[options.revoke],
                      thread_share=CACHE_SHARES[options.cache]))


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _fuzz(options: argparse.Namespace, tools: Toolchain) -> bool:
    def attempt(seed: int) -> tuple[Path, Outcome]:
        destination = options.keep / f"{options.kind}-{seed}"
        return destination, _trial(options, seed).run(tools, destination)

    seeds = range(options.seed, options.seed + options.count)
    tally, failures, start = remarks.Tally(), 0, _cpu_seconds()
    pool = ThreadPoolExecutor(options.jobs)
    try:
        for done, (kept, outcome) in enumerate(pool.map(attempt, seeds), 1):
            tally.add(outcome.remarks)
            if outcome.build:
                failures += 1
                print(f"FAIL {kept}: {outcome.build}: {outcome.summary}", flush=True)
            if done % PROGRESS_EVERY == 0 and done < options.count:
                print(f"{done} programs, {failures} failed", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    print(tally.table())
    missing = tally.missing(options.require)
    for name in missing:
        print(f"FAIL the required remark {name} never fired")
    print(f"{options.kind}, seeds {seeds[0]} to {seeds[-1]}: "
          f"{options.count - failures} agree, {failures} failed, "
          f"{(_cpu_seconds() - start) / options.count:.2f} s of CPU each")
    return not failures and not missing


def main() -> int:
    options = _parse(sys.argv[1:])
    if options.print:
        print(_trial(options, options.seed).source, end="")
        return 0
    with tempfile.TemporaryDirectory(prefix="fermata-fuzz-") as folder:
        tools = Toolchain(Path(folder), options.plugin, options.extra,
                          options.sanitize)
        try:
            tools.runner(Shell(tools.root))
        except Failure as failure:
            print(f"cannot build the runner: {failure}", file=sys.stderr)
            return 2
        return 0 if _fuzz(options, tools) else 1


if __name__ == "__main__":
    sys.exit(main())
