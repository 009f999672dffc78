"""Turns a generated source file into a trace, with or without the plugin."""

import functools
import hashlib
import os
import subprocess
import threading
from dataclasses import replace
from pathlib import Path

from builds import Build, Traits
from commands import Command, Shell
from dialect import for_version

SUPPORT = Path(__file__).resolve().parent / "support"
NEWEST_LLVM = "/usr/lib/llvm-22"
LLVM = Path(os.environ.get("FERMATA_LLVM", NEWEST_LLVM), "bin")
CLANG = [str(LLVM / "clang++"), "-std=c++20", "-w"]
# Older versions get more programs wrong.
REFERENCE_CLANG = [f"{NEWEST_LLVM}/bin/clang++", *CLANG[1:]]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# Each case sees the files that all of them share under this name.
COMMON = "common"


@functools.cache
def llvm_major() -> int:
    version = subprocess.check_output([LLVM / "llvm-config", "--version"], text=True)
    return int(version.partition(".")[0])


class Toolchain:
    def __init__(self, root: Path, plugin: Path | None, extra: list[str],
                 sanitize: bool) -> None:
        self.root = root
        self.plugin = plugin
        self.extra = extra
        self.sanitize = sanitize
        self._sanitizers = SANITIZERS if sanitize else []
        self._lock = threading.Lock()
        self._built: dict[str, list[str]] = {}
        (root / COMMON).mkdir()

    def _shared(self, shell: Shell, name: str, command: Command) -> str:
        """Builds a file on first use, and adds that to every history.

        In the name, {} stands for a digest of the command.
        """
        key = hashlib.sha256(repr(command).encode()).hexdigest()[:8]
        path = f"{COMMON}/{name.format(key)}"
        with self._lock:
            if path not in self._built:
                builder = Shell(self.root)
                builder.run([*command, "-o", path])
                self._built[path] = builder.history
        shell.history += [line for line in self._built[path]
                          if line not in shell.history]
        return path

    def _link_runner(self, shell: Shell) -> Command:
        objects = [self._shared(shell, f"{name}.o", [*CLANG, "-O1", "-gdwarf-4", *self._sanitizers,
                                                     "-c", str(SUPPORT / f"{name}.cpp")])
                   for name in ("runner", "heap", "stacks", "threads", "contexts")]
        # The sanitizers' C++ runtime has an operator new of its own.
        return [*CLANG, "-rdynamic", "-fuse-ld=lld", *self._sanitizers,
                "-fno-sanitize-link-c++-runtime", *objects]

    def runner(self, shell: Shell) -> str:
        return self._shared(shell, "runner", self._link_runner(shell))

    def _uses_plugin(self, build: Build) -> bool:
        return bool(self.plugin) and not build.stock

    def _compile_cxx(self, shell: Shell, source: str, header: str, build: Build,
                     part: int = 0) -> str:
        clang = REFERENCE_CLANG if build.stock and not self.sanitize else CLANG
        flags = [*clang, f"-I{SUPPORT}", *self._sanitizers,
                 *["-fno-exceptions"] * (not build.exceptions), *self.extra * (not build.stock)]
        precompiled_header = self._shared(shell, "{}.pch", [
            *flags, "-O0" if build.level == "O0" else "-O2", "-fpch-instantiate-templates",
            "-c", "-xc++-header", str(SUPPORT / header)])
        # These flags only affect code generation, but validation would demand a precompiled
        # header for each combination.
        flags += ["-include-pch", precompiled_header, "-Xclang", "-fno-validate-pch",
                  f"-{build.level}", "-fPIE" if build.in_runner else "-fPIC",
                  f"-fvisibility={build.visibility}", *build.flags]
        if not build.is_reference:
            flags.append("-fverify-intermediate-code")
        lowering = [f"-flto={build.lto}"] * bool(build.lto)
        if self._uses_plugin(build):
            lowering += [f"-fplugin={self.plugin}", f"-fpass-plugin={self.plugin}",
                         *(word for switch in build.switches for word in ("-mllvm", switch))]
            flags += ["-fsave-optimization-record", "-foptimization-record-passes=fermata"]
        output = f"{build.name}.o"
        shell.run([*flags, *lowering, f"-DPART={part}", "-c", source, "-o", output])
        if not (build.lto and build.optimized_twice):
            return output
        shell.run([*CLANG, f"-{build.level}", "-fPIC", *lowering, "-c", "-xir", output,
                   "-o", f"{build.name}.again.o"])
        return f"{build.name}.again.o"

    def _compile_ir(self, shell: Shell, source: str, build: Build) -> str:
        flags = [f"-passes=default<{build.level}>"]
        if self._uses_plugin(build):
            flags = [f"-load-pass-plugin={self.plugin}", *flags, *build.switches,
                     f"-pass-remarks-output={build.name}.opt.yaml",
                     "-pass-remarks-filter=fermata"]
        if not build.is_reference:
            flags += self.extra
        program = shell.folder / source
        program.write_text(for_version(program.read_text(), llvm_major()))
        lowered = f"{build.name}.ll"
        shell.run([str(LLVM / "opt"), *flags, "-S", source, "-o", lowered])
        shell.run([str(LLVM / "llc"), "-O0" if build.level == "O0" else "-O2",
                   "-relocation-model=pic", "-filetype=obj", lowered,
                   "-o", f"{build.name}.o"])
        return f"{build.name}.o"

    def _compile(self, shell: Shell, source: str, build: Build) -> list[str]:
        """Returns the objects, in the order of the link."""
        traits = Traits.of((shell.folder / source).read_text())
        if traits.is_ir:
            return [self._compile_ir(shell, source, build)]
        if traits.exceptions_disabled:
            build = replace(build, exceptions=False)
        objects = [self._compile_cxx(shell, source, traits.header, build)]
        if traits.two_parts or traits.calls_far:
            second = source if traits.two_parts else str(SUPPORT / "far.cpp")
            objects.append(self._compile_cxx(shell, second, traits.header, build.second(), 1))
        return objects[::-1] if build.second_first else objects

    def _linker(self, build: Build) -> Command:
        if not build.lto:
            # GNU ld starts faster than lld, which decides so small a link.
            return ["ld"]
        command = [str(LLVM / "ld.lld"), "--threads=1"]
        if self._uses_plugin(build) and build.plugin_in_linker:
            command += [f"--load-pass-plugin={self.plugin}",
                        "--opt-remarks-filename", f"{build.name}.link.yaml",
                        "--opt-remarks-passes", "fermata"]
        return command

    def build(self, shell: Shell, source: str, build: Build) -> Command:
        """Builds `source`, and returns the command that runs it."""
        objects = self._compile(shell, source, build)
        if build.in_runner:
            shell.run([*self._link_runner(shell), *objects, "-o", build.name])
            command = [f"./{build.name}", "-"]
        else:
            # The C library's start files are left out, and any address will do for this.
            # Only a library that stays loaded caches frames.
            shell.run([*self._linker(build), "-shared", "--eh-frame-hdr", "-z", "nodelete",
                       "--defsym=__dso_handle=entry", *objects, "-o", f"{build.name}.so"])
            command = [self.runner(shell), f"./{build.name}.so"]
        # Stock counts on the allocator for over-aligned frames.
        return command + ["--align-blocks"] * (not self._uses_plugin(build))

    def trace(self, shell: Shell, source: str, build: Build, options: list[str]) -> Path:
        """Builds and runs `source`, and returns the file with its trace."""
        shell.run(self.build(shell, source, build) + options, f"{build.name}.trace")
        return shell.folder / f"{build.name}.trace"
