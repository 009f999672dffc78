#!/usr/bin/env python3
"""Runs a lit suite, and ends with one line of totals.

usage: run_tests.py SUITE [REGEX...] [LIT-ARGUMENTS...]
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

NEITHER_PASSED_NOR_FAILED = {"XFAIL", "UNSUPPORTED", "SKIPPED", "EXCLUDED"}


def main(suite: str, *arguments: str) -> int:
    patterns = list(itertools.takewhile(lambda word: not word.startswith("-"), arguments))
    options = list(arguments[len(patterns):])
    if patterns:
        options.append("--filter=" + "|".join(patterns))
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "results.json")
        status = subprocess.call(["lit-22", "--succinct", "--verbose", "--no-progress-bar",
                                  "--show-xfail", "--show-unsupported", "--output", str(report),
                                  *options, suite])
        if not report.exists():  # lit ran nothing, and has said why.
            return status
        codes = [test["code"] for test in json.loads(report.read_text())["tests"]]
    passed = codes.count("PASS")
    failed = sum(code not in NEITHER_PASSED_NOR_FAILED for code in codes) - passed
    print(f"{passed} passed, {failed} failed")
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
