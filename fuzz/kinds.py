"""The kinds of program that the fuzzer can generate."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import algorithms.program
import builds
import cxx.program
import fused.program
import ir.asynchronous
import ir.retcon
import quiet.program
import storage.program
import surroundings.program
from choices import Choices


@dataclass(frozen=True)
class Family:
    source: str
    generate: Callable[[Choices], str]
    candidates: Callable[[Choices, builds.Traits], list[builds.Build]] = builds.mostly_fixed


FAMILIES = {
    "surroundings": Family("program.cpp", surroundings.program.generate,
                           builds.mostly_varied),
    "bodies": Family("program.cpp", cxx.program.generate),
    "quiet": Family("program.cpp", quiet.program.generate),
    "fused": Family("program.cpp", fused.program.generate),
    "algorithms": Family("program.cpp", algorithms.program.generate, builds.mostly_varied),
    "storage": Family("program.cpp", storage.program.generate, builds.mostly_varied),
    "retcon": Family("program.ll", partial(ir.retcon.generate, once=False)),
    "retcon.once": Family("program.ll", partial(ir.retcon.generate, once=True)),
    "async": Family("program.ll", ir.asynchronous.generate),
}
# The kind "cxx" repeats these, so that a short run has some of each.
MIX = ["surroundings", "bodies", "algorithms", "storage", "quiet",
       "surroundings", "storage", "fused", "algorithms", "surroundings"]
KINDS = ["cxx", *FAMILIES]


def family(kind: str, seed: int) -> Family:
    return FAMILIES[MIX[seed % len(MIX)] if kind == "cxx" else kind]
