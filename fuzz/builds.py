"""Chooses the ways in which a program is built."""

import re
from dataclasses import dataclass, replace

from choices import Choices

OPTIMIZATIONS = ["share", "recompute", "hoist", "entries", "direct", "elide",
                 "fuse", "recycle", "lean", "merge"]
BUDGETS = ["", "-conditional", "-cold", "-pooled", "-recursive"]
# None of these changes the contents of a precompiled header.
FLAGS = {"-g": 0.15, "-fno-strict-aliasing": 0.08, "-fstrict-vtable-pointers": 0.25,
         "-fno-optimize-sibling-calls": 0.03,
         "-mllvm -enable-module-inliner": 0.02, "-mllvm -inline-threshold=2000": 0.1}


@dataclass(frozen=True)
class Traits:
    """What a source file says about how it may be built."""

    is_ir: bool
    header: str  # The first one included, which is precompiled.
    calls_far: bool
    two_parts: bool
    no_exceptions: bool
    # Every build gets -fno-exceptions, which changes what thread cancellation destroys.
    exceptions_disabled: bool

    @staticmethod
    def of(source: str) -> "Traits":
        headers = re.findall(r'^#include "(.*)"$', source, re.MULTILINE)
        words = " ".join(re.findall(r"^// traits:(.*)", source)).split()
        return Traits(not headers, headers[0] if headers else "", "far.h" in headers,
                      "two-parts" in words, "no-exceptions" in words,
                      "exceptions-disabled" in words)


@dataclass(frozen=True)
class Build:
    name: str
    level: str
    is_reference: bool = False
    stock: bool = False
    exceptions: bool = True
    visibility: str = "hidden"
    flags: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()  # The plugin's options.
    lto: str = ""  # "full" or "thin"
    plugin_in_linker: bool = False
    optimized_twice: bool = False
    in_runner: bool = False  # Linked into the runner, and not loaded by it.
    # For a program in two parts: how the second differs, and the link order.
    second_level: str = ""
    second_is_stock: bool = False
    second_first: bool = False

    def second(self) -> "Build":
        name = f"{self.name}.second"
        if self.second_is_stock:
            # Stock is trusted only at -O0.
            return replace(self, name=name, level="O0", stock=True, lto="")
        return replace(self, name=name, level=self.second_level or self.level)


REFERENCE = Build("reference", "O0", is_reference=True, stock=True)


def _checks(choices: Choices, verify: float) -> tuple[str, ...]:
    return (("-fermata-verify",) * choices.chance("verify", verify)
            + ("-fermata-poison",) * choices.chance("poison", 0.5 * verify))


def _switches(choices: Choices) -> tuple[str, ...]:
    switches = list(_checks(choices, 0.6))
    disabled = [name for name in OPTIMIZATIONS
                if choices.roll("disables") < 0.2 and choices.chance(name, 0.25)]
    if disabled:
        switches.append(f"-fermata-disable={','.join(disabled)}")
    if choices.chance("conservative", 0.04):
        switches.append("-fermata-conservative")
    if choices.chance("bisect", 0.04):
        switches.append(f"-fermata-bisect-limit={choices.number('limit', 0, 4)}")
    for budget in BUDGETS:
        if choices.chance(f"budget{budget}", 0.04):
            size = choices.among(f"bytes{budget}", [0, 100, 300, 100000])
            switches.append(f"-fermata-budget{budget}={size}")
    return tuple(switches)


def _with_lto(choices: Choices, build: Build) -> Build:
    return replace(build, lto=choices.one("form", ["full", "thin"]),
                   plugin_in_linker=choices.chance("plugin_in_linker", 0.5),
                   optimized_twice=choices.chance("optimized_twice", 0.2))


def _varied(choices: Choices, traits: Traits) -> Build:
    level = choices.weighted("level", [
        (10, "O2"), (3, "O3"), (2, "O1"), (1.5, "Os"), (1, "Oz"), (1, "O0")])
    build = Build("varied", level, switches=_switches(choices))
    if traits.is_ir:
        return build
    build = replace(
        build,
        exceptions=not (traits.no_exceptions and choices.chance("no_exceptions", 0.4)),
        visibility=choices.one("visibility", ["hidden", "default"]),
        flags=tuple(word for flag, share in FLAGS.items()
                    if choices.chance(flag, share) for word in flag.split()))
    if traits.two_parts:
        build = replace(
            build, second_first=choices.chance("second_first", 0.5),
            second_level=choices.weighted("second_level", [
                (3, ""), (4, "O0"), (1, "O1"), (1, "O3"), (1, "Oz")]),
            second_is_stock=choices.chance("second_is_stock", 0.2))
    if choices.chance("lto", 0.25 if traits.two_parts else 0.04):
        return _with_lto(choices, build)
    return build


def _fixed(choices: Choices, level: str) -> Build:
    return Build(level, level, switches=_checks(choices.at(level), 1))


def with_cache(choices: Choices, build: Build) -> Build:
    """Only for a program that runs on threads of its own, which free what they have cached."""
    mode = choices.weighted("mode", [(1, "off"), (3, "global"), (6, "all")])
    switches = [f"-fermata-cache={mode}"]
    if choices.chance("small", 0.4):
        switches.append(f"-fermata-cache-bytes={choices.among('bytes', [40, 150, 600])}")
    return replace(build, switches=(*build.switches, *switches),
                   in_runner=not build.lto and choices.chance("in_runner", 0.5))


def mostly_fixed(choices: Choices, traits: Traits) -> list[Build]:
    """For programs that vary their bodies."""
    builds = [_fixed(choices, "O0"), _fixed(choices, "O2")]
    if choices.roll("varied") < 0.2:
        builds.append(_varied(choices.at("varied"), traits))
    if traits.calls_far or not traits.is_ir and choices.roll("lto") < 0.05:
        builds.append(_with_lto(choices.at("lto"), replace(builds[1], name="lto")))
    return builds


def mostly_varied(choices: Choices, traits: Traits) -> list[Build]:
    """For programs that vary their surroundings, or are slow to compile."""
    return ([_varied(choices.at("varied"), traits)]
            + [_fixed(choices, "O0")] * (choices.roll("O0") < 0.15))
