"""Installs and packages several builds, and uses the result from the compiler of each.

usage: side_by_side.py NEWEST-BUILD OTHER-BUILD...
"""

import itertools
import re
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
PROJECT = INPUTS / "project"
SOURCES = ["main.cpp", "storage/storage.cpp", "dependency/dependency.cpp"]


def run(*command):
    done = subprocess.run(command, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == 0, (command, done.stdout)
    return done.stdout


def compiler_of(build):
    cache = Path(build, "CMakeCache.txt").read_text()
    package = Path(re.search(r"^LLVM_DIR:\w+=(.*)", cache, re.M)[1])
    # Debian also has a link to this folder, two levels up.
    return package.resolve().parents[2] / "bin" / "clang++"


def version_of(compiler):
    return run(compiler, "-dumpversion").partition(".")[0]


def check_cmake(prefix, compiler):
    folder = f"{prefix.name}-{version_of(compiler)}"
    run("cmake", "-G", "Ninja", "-S", INPUTS / "consumer", "-B", folder,
        f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_COMPILER={compiler}")
    output = run("ninja", "-v", "-C", folder)
    assert f"llvm-{version_of(compiler)}/fermata.cfg" in output and "remark: lowered" in output
    run(f"{folder}/app")


def check_mixing(prefix, compilers, *flags):
    """Each file is compiled by each version in turn, and the newest links them."""
    home = prefix / "lib" / "fermata"
    run(compilers[0], "-c", "-xc", PROJECT / "checksum.c", "-xassembler", PROJECT / "answer.s")
    for turn in range(len(compilers)):
        objects = [f"{Path(source).stem}.o" for source in SOURCES]
        for source, compiler in zip(SOURCES, itertools.cycle(compilers[turn:] + compilers[:turn])):
            run(compiler, "--config", home / "fermata.cfg", "-std=c++20", "-O2", *flags,
                "-Xclang=-mllvm", "-Xclang=-fermata-report", "-Xclang=-mllvm",
                "-Xclang=-fermata-cache=global", "-c", PROJECT / source)
        run(compilers[0], "--config", home / "lld.cfg", "-fuse-ld=lld", "-O2", *flags,
            "-Wl,-mllvm=-fermata-report", *objects, "checksum.o", "answer.o")
        run("./a.out")
        run(prefix / "bin" / "fermata", "report", "a.out", "--require-lowered")


def main(*builds):
    compilers = [compiler_of(build) for build in builds]
    installed, packaged = Path("installed").absolute(), Path("root/usr").absolute()
    configs = set()
    for build in builds:
        run("cmake", "--install", build, "--prefix", installed)
        configs.add((installed / "lib/fermata/fermata.cfg").read_text())
    assert len(configs) == len(builds), "caches would not notice a new plugin"

    run("cpack", "--config", f"{builds[0]}/CPackConfig.cmake", "-B", "made",
        "-D", "FERMATA_OTHER_BUILDS=" + ";".join(builds[1:]))
    [package] = Path("made").glob("*.deb")
    run("dpkg-deb", "--extract", package, "root")
    depends = run("dpkg-deb", "--field", package, "Depends")
    assert re.findall(r"libllvm(\d+)", depends) == [version_of(compilers[0])], depends
    for plugin in packaged.glob("lib/fermata/**/*.so"):
        assert "PATH" not in run("llvm-readelf", "--dynamic", plugin), plugin

    for prefix in installed, packaged:
        assert f"for LLVM {version_of(compilers[0])}" in run(prefix / "bin/fermata", "--version")
        for compiler in compilers:
            check_cmake(prefix, compiler)
    check_mixing(installed, compilers)
    check_mixing(packaged, compilers, "-flto=thin")


if __name__ == "__main__":
    main(*sys.argv[1:])
