#!/usr/bin/env python3
"""Checks the project's C, C++, Python and shell code, or formats the C and C++."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parent.parent
C_SUFFIXES = {".c", ".cpp", ".h", ".hpp"}
# CMake compiles these. Every other C++ file is a program that stands alone.
BUILT_FOLDERS = ("examples/jit", "include", "lib", "tools", "test/unit")
JOBS = 2  # clang-tidy needs up to a gigabyte for a file that includes LLVM.


def project_files() -> Iterator[Path]:
    for folder, subfolders, names in os.walk("."):
        subfolders[:] = sorted(
            name for name in subfolders
            if (name == ".ci" or not name.startswith("."))
            and not Path(folder, name, "CMakeCache.txt").exists())
        yield from (Path(folder, name) for name in sorted(names))


def is_shell_script(path: Path) -> bool:
    if path.suffix:
        return path.suffix == ".sh"
    with path.open("rb") as file:
        return re.match(rb"#!.*\b(ba)?sh\b", file.readline()) is not None


def is_python_test(path: Path) -> bool:
    return path.parts[0] == "test" or "tests" in path.parts or path.name.startswith("test_")


def has_header(header: str, standard: str) -> bool:
    return subprocess.run(["clang++-22", standard, "-E", "-xc++", "-"], capture_output=True,
                          input=f"#include {header}\n".encode()).returncode == 0


def tidy_command(path: Path, build_dir: Path) -> list[str] | None:
    command = ["clang-tidy-22", "--quiet", str(path)]
    is_header = path.suffix in (".h", ".hpp")
    if any(path.is_relative_to(folder) for folder in BUILT_FOLDERS):
        # These headers are checked through the files that include them.
        return None if is_header else [*command, "-p", str(build_dir)]
    if path.suffix == ".c":
        return [*command, "--"]
    directives = dict(re.findall(r"^// (needs|std): (\S+)$", path.read_text(), re.M))
    standard = "-std=" + directives.get("std", "c++20")
    if "needs" in directives and not has_header(directives["needs"], standard):
        print(f"clang-tidy skips {path}: no {directives['needs']}", flush=True)
        return None
    return [*command, "--", standard, "-xc++-header" if is_header else "-xc++"]


def check_commands(files: list[Path], build_dir: Path) -> Iterator[list[str]]:
    c_files = [path for path in files if path.suffix in C_SUFFIXES]
    python = [path for path in files if path.suffix == ".py"]
    batches = [
        (["clang-format-22", "--dry-run", "--Werror"], c_files),
        (["flake8"], python),
        (["mypy", "--strict", "--no-error-summary", "--cache-dir", str(build_dir / "mypy-cache")],
         [path for path in python if not is_python_test(path)]),
        (["shellcheck", "--external-sources"], list(filter(is_shell_script, files))),
    ]
    yield from ([*command, *map(str, paths)] for command, paths in batches if paths)
    if any(path.is_relative_to("lib") for path in c_files):
        yield [sys.executable, "scripts/check_layers.py"]
    yield from filter(None, (tidy_command(path, build_dir) for path in c_files))


def passes(command: list[str]) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(f"== {command[0]} failed\n{done.stdout}", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="files or folders")
    parser.add_argument("--build-dir", type=Path, default=ROOT / "build")
    parser.add_argument("--format", action="store_true", help="rewrite instead of checking")
    options = parser.parse_args()
    wanted = [path.resolve() for path in options.paths]
    build_dir = options.build_dir.resolve()
    if absent := [str(path) for path in wanted if not path.exists()]:
        parser.error(f"no such file or folder: {', '.join(absent)}")

    os.chdir(ROOT)
    files = [path for path in project_files() if any(map((ROOT / path).is_relative_to, wanted))]
    if options.format:
        c_files = [str(path) for path in files if path.suffix in C_SUFFIXES]
        return subprocess.call(["clang-format-22", "-i", *c_files]) if c_files else 0
    with ThreadPoolExecutor(JOBS) as pool:
        results = list(pool.map(passes, check_commands(files, build_dir)))
    print(f"lint: {results.count(True)} checks clean, {results.count(False)} with findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
