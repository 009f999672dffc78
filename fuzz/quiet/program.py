"""Writes a chain in which each task awaits the one before it."""

from cxx import values
from choices import Choices
from cxx.model import (Function, Kind, Lines, Place, Program, ReturnType,
                       Scope, braced)
from dice import Dice

from . import awaits, effects, parameters

ROUNDS = 8
GLOBALS = (Place("Global", "u64"), Place("Words[0]", "u64"),
           Place("Words[1]", "u64"), Place("Count", "u32"))
# Whether a parameter is used before the first await, and from there on.
USES = ((4, (True, False)), (2, (False, True)), (3, (True, True)),
        (0.5, (False, False)))


def _return_type(program: Program) -> ReturnType:
    dice = program.dice
    result = dice.choice(["u64", "u64", "u64", "u32", "u8", "void"])
    caution = dice.choice(["Trusting", "Trusting", "ChecksReady",
                           "ChecksDone", "ChecksParent"])
    errors = dice.weighted([(8, "StoreErrors"), (1, "FlagErrors"),
                            (2 * (not program.throws), "NoErrors")])
    return ReturnType(dice.name("T"), Kind.TASK,
                      f"Link<{result}, {caution}, {errors}>")


def _sum(scope: Scope) -> str:
    """Reads all but the globals, which the scheduler traces."""
    return " + ".join([f"u64({p.text}) * {2 * index + 1}" for index, p
                       in enumerate(scope.places[len(GLOBALS):])] or ["1"])


def _body(start: Scope) -> Lines:
    dice, function = start.dice, start.function
    early = late = start
    for index, type_ in enumerate(function.value_types):
        places = parameters.places(start, f"a{index}", type_)
        before, after = dice.weighted(USES)
        early = early.with_places(*places * before)
        late = late.with_places(*places * after)
    body = effects.guard(early) if dice.chance(0.3) else []
    if dice.chance(0.5):
        body.append(values.update(early, _sum(early)))
    for _ in range(dice.choice([0, 0, 1, 1, 2])):
        known = len(early.places)
        lines, early = effects.declaration(early)
        body += lines
        late = late.with_places(*early.places[known:])
    body += effects.some(early)
    earlier = start.program.functions
    # A bottom that never suspends lets the whole chain finish at once.
    if earlier or dice.chance(0.85):
        body += awaits.wait(early, earlier[-1] if earlier else None)
    if dice.chance(0.3):
        body += effects.guard(late)
    body += effects.some(late)
    if function.handle_types:
        body += awaits.task(late, "child")
    if dice.chance(0.3):
        body += awaits.another(late) + effects.some(late)
    return [*body, effects.return_(late, _sum(late))]


def _define(program: Program, returns: ReturnType) -> Lines:
    dice = program.dice
    function = Function(dice.name("f"), returns,
                        value_types=parameters.choose_types(dice))
    declared = [f"{type_} a{index}"
                for index, type_ in enumerate(function.value_types)]
    if program.functions and dice.chance(0.07):
        function.handle_types = [program.functions[0].returns]
        declared.append(f"{function.handle_types[0].name} child")
    body = _body(Scope(program, function, effects.some, places=GLOBALS))
    program.functions.append(function)
    linkage = dice.weighted([(8, "static "), (2, "inline "), (1, ""),
                             (0.3, "[[gnu::noinline]] static ")])
    return braced(f"{linkage}{returns.name} {function.name}"
                  f"({', '.join(declared)})", body)


def entry(body: Lines) -> Lines:
    """Runs `body` on several inputs, so that cold branches are taken."""
    return braced("void entry()", braced(
        f"for (int round = 0; round < {ROUNDS}; ++round)",
        ["resetGlobals();", *body]))


def _drive(program: Program) -> Lines:
    root = Function("entry", ReturnType("void", Kind.PLAIN))
    own = (Place("x", "u64"), Place("y", "u64"), Place("z", "u32"))
    scope = Scope(program, root, effects.some, places=GLOBALS + own)
    call = parameters.call(scope, program.functions[-1])
    return [*(f"{p.type} {p.text} = input();" for p in own),
            *braced("try", [f"trace(1, {call}.drive());"]),
            *braced("catch (const Error &error)", ["trace(2, error.Code);"]),
            f"trace(3, {_sum(scope)});", "traceGlobals();"]


def generate(choices: Choices) -> str:
    dice = Dice("quiet", choices)
    program = Program(dice, throws=dice.chance(0.7), tasks_rethrow=False,
                      quiet=True)
    types = [_return_type(program) for _ in range(dice.choice([1, 1, 2]))]
    lines = ['#include "prelude.h"', ""]
    lines += [f"using {t.name} = {t.definition};" for t in types]
    for _ in range(dice.randint(2, 6)):
        lines += ["", *_define(program, dice.choice(types))]
    return "\n".join([*lines, "", *entry(_drive(program)), ""])
