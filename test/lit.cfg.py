"""The lit suite's settings. README.md describes each substitution."""

import importlib
import os
import shlex
import sys
from pathlib import Path

# lit puts both into this file's globals.
config, lit_config = globals()["config"], globals()["lit_config"]

if not hasattr(config, "fermata_build_dir"):
    lit_config.fatal("run the tests with ./dev test, or give lit a path under build/test")

tests = Path(config.test_source_root)
build = Path(config.fermata_build_dir)
llvm = Path(config.llvm_tools_dir).parent
debian_llvm = "/usr/lib/llvm-22"
plugin = build / "checked" / "libFermata.so"  # It has assertions.
sys.path += [str(tests / "tools"), str(tests.parent / "fuzz")]

config.name = "Fermata"
config.test_format = importlib.import_module("host_format").HostTest()
config.available_features.add(f"llvm-{config.llvm_major}")
config.suffixes = [".cpp", ".ll", ".mlir", ".test"]
config.excludes = ["Inputs", "support", "tools"]

# No test is timed. This only ends a miscompiled program that never would.
if lit_config.maxIndividualTestTimeIsSupported[0] and not lit_config.maxIndividualTestTime:
    lit_config.maxIndividualTestTime = 900

# LLVM's own folder comes first: "opt" or "ld.lld" elsewhere is another version.
# Debian's has lldb and MLIR for all of them.
config.environment["PATH"] = os.pathsep.join(
    [config.llvm_tools_dir, str(llvm / "libexec" / "llvm"), f"{debian_llvm}/bin",
     os.environ["PATH"]])
config.environment["FERMATA_LLVM"] = str(llvm)
# LeakSanitizer needs ptrace, which containers often forbid; tests count frames themselves.
config.environment["ASAN_OPTIONS"] = "detect_leaks=0"
config.environment["UBSAN_OPTIONS"] = "halt_on_error=1"


def tool(name):
    return [sys.executable, str(tests / "tools" / name)]


stock_cxx = ["clang++", "-std=c++20", "-pthread"]
if lit_config.params.get("lowering") == "stock":
    fermata_cxx, fermata_opt = stock_cxx, ["opt"]
else:
    fermata_cxx = [*tool("without_stock.py"), *stock_cxx, "--start-no-unused-arguments",
                   f"-fplugin={plugin}", f"-fpass-plugin={plugin}", "-mllvm", "-fermata-verify",
                   "-fverify-intermediate-code", "--end-no-unused-arguments"]
    fermata_opt = [*tool("without_stock.py"), "opt", f"-load-pass-plugin={plugin}",
                   "-fermata-verify"]

# They are applied in order, so %fermata follows the names that begin with it.
for name, words in [
    ("%fermata_cxx", fermata_cxx),
    ("%fermata_opt", fermata_opt),
    ("%fermata", [build / "bin" / "fermata"]),
    ("%stock_cxx", stock_cxx),
    ("%gcc_cxx", ["g++", "-std=c++20", "-pthread"]),
    ("%gdb", ["gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off"]),
    ("%for_aarch64", ["--target=aarch64-linux-gnu", "-fuse-ld=lld", "-static"]),
    ("%llvm_lib", [llvm / "lib"]),
    ("%mlir_lib", [f"{debian_llvm}/lib"]),
    ("%llvm_major", [config.llvm_major]),
    ("%for_this_llvm", [sys.executable, tests.parent / "fuzz" / "dialect.py", config.llvm_major]),
    ("%plugin", [plugin]),
    ("%python", [sys.executable]),
    ("%root", [tests.parent]),
    ("%expect_error", tool("expect_error.py")),
    ("%same_as_stock", [*tool("same_as_stock.py"), build / "test" / "stock-programs",
                        shlex.join(stock_cxx), shlex.join(fermata_cxx)]),
]:
    config.substitutions.append((name, shlex.join(map(str, words))))
