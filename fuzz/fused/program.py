"""Writes generators, each with an owner that resumes it directly."""

from choices import Choices
from cxx.model import Function, Kind, Lines, Program, ReturnType, Scope, braced
from dice import Dice
from quiet import effects
from quiet.program import GLOBALS, entry

from . import nested
from .parts import Parts, Signature


def _consume(dice: Dice, callee: Signature, statement: str) -> Lines:
    """Runs `statement`, a format, on all values or on the first few."""
    owner = dice.name("g")
    done, resume = f"{owner}.H.done()", f"{owner}.H.resume()"
    body = [statement.format(f"{owner}.value()")]
    if dice.chance(0.2):
        body.append("poke();")
    if dice.chance(0.5):
        steps = braced(f"if (!{done})", [*body, f"{resume};"])
        steps *= dice.choice([1, 1, 2])
    else:
        body += ["if (cut()) break;"] * dice.chance(0.4)
        steps = braced(f"for (; !{done}; {resume})", body)
    return braced("", [f"auto {owner} = {callee.call()};",
                       f"{owner}.start();", *steps])


def _generator(program: Program, far: bool, inner: Signature | None
               ) -> tuple[Lines, Signature]:
    dice = program.dice
    size = dice.choice([6, 14, dice.randint(1, 16)])
    eager = "true" if dice.chance(0.6) else "false"
    returns = ReturnType(f"Steps<{size}, {eager}>", Kind.GENERATOR)
    signature = Signature(dice.name("f"))
    scope = Scope(program, Function(signature.name, returns), effects.some,
                  places=GLOBALS)
    parts = Parts(scope, signature, far)
    blocks = [dice.optional(parts.any()) for _ in range(dice.choice([1, 1, 1, 2]))]
    if inner:
        blocks.append(_consume(dice, inner, "co_yield {} + 1;"))
    dice.shuffle(blocks)
    # The arguments of a static function are known from the start.
    linkage = dice.weighted([(2, "static "), (2, "inline "), (3, ""),
                             (0.7, "[[gnu::noinline]] ")])
    return braced(f"{signature.attributes}{linkage}{returns.name} "
                  f"{signature.name}({', '.join(signature.parameters)})",
                  [line for block in blocks for line in block]), signature


def _owner(dice: Dice, name: str, callee: Signature) -> Lines:
    attributes = dice.weighted([(4, ""), (4, "[[gnu::noinline]] "),
                                (1, "WITH_CRC ")])
    return braced(f"{attributes}static void {name}()",
                  _consume(dice, callee, "Checksum = Checksum * 3 + {};"))


def generate(choices: Choices) -> str:
    dice = Dice("fused", choices)
    program = Program(dice, throws=False, tasks_rethrow=False, quiet=True)
    far = dice.chance(0.4)
    lines = ['#include "prelude.h"'] + ['#include "far.h"'] * far
    generators = [Signature("farSteps", arguments=["input()", "&Global"])
                  ] * (far and dice.chance(0.5))
    for _ in range(dice.randint(2, 4)):
        nests = generators and dice.chance(0.25)
        definition, signature = _generator(
            program, far, dice.choice(generators) if nests else None)
        lines += dice.optional(["", *definition])
        generators.append(signature)
    calls: Lines = []
    for signature in generators:
        name = dice.name("own")
        lines += dice.optional(["", *_owner(dice, name, signature)])
        calls += dice.optional([f"{name}();", "traceGlobals();"])
    if choices.chance("nested", 0.6):
        definitions, uses = nested.generate(choices)
        lines += ["", *definitions]
        calls += uses
    return "\n".join([*lines, "", *entry(calls), ""])
