"""What surrounds the coroutines of a module."""

import platform

from dice import Dice

from .writer import RUNTIME, Writer

FUEL = 24


def assemble(dice: Dice, parts: list[str], drivers: list[str]) -> str:
    """Adds an entry point that calls `drivers`, each of type i64(i64)."""
    out = Writer(dice)
    for driver in drivers:
        out.do(f"store i64 {FUEL}, ptr @fuel")
        out.trace(out.call("i64", f"{driver}({out.input()})"))
    out.do("ret void")
    runtime = RUNTIME.format(triple=f"{platform.machine()}-unknown-linux-gnu")
    return "\n".join([runtime, *parts, out.text("void @entry()")])
