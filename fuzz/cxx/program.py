"""Chooses a program's coroutine types, and writes its functions."""

from collections.abc import Callable
from dataclasses import replace

from choices import Choices
from dice import Dice

from . import calls, ownership, statements, values
from .model import (OWNED, WAITING, YIELDING, Function, Kind, Lines, Place,
                    Program, ReturnType, Scope, braced)

# Compile time follows the length of the source closely.
TARGET_LINES = 55
MAX_FUNCTIONS = 5


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _return_type(program: Program, kind: Kind) -> ReturnType:
    dice = program.dice
    if kind is Kind.PLAIN:
        return ReturnType("u64", kind)
    name = dice.name("T")
    heap = dice.weighted([(6, "GlobalHeap"), (1, "PoolHeap"),
                          (1, "SizedPoolHeap"), (1, "WrappedHeap")])
    if kind not in OWNED:
        return ReturnType(name, kind, f"{kind.name.title()}<{heap}>")
    errors = dice.weighted([
        (2, "StoreErrors"), (1, "FlagErrors"),
        (4 * (not program.throws), "NoErrors"),
        (2 * (kind is Kind.GENERATOR), "RethrowErrors")])
    if kind is Kind.TASK and program.tasks_rethrow:
        errors = "RethrowErrors"
    extra = dice.weighted([(6, "NoExtra"), (2, "TracedExtra"),
                           (1, "AlignedExtra")])
    common = f"{heap}, {errors}, {extra}, {_flag(dice.chance(0.85))}"
    if kind in YIELDING:
        return ReturnType(name, kind, (
            f"Generator<{_flag(kind is Kind.ASYNC_GENERATOR)}, "
            f"{_flag(dice.chance(0.5))}, {common}>"))
    calls_back = not program.tasks_rethrow
    protocol = dice.weighted([
        (5, "Symmetric"), (2.5, "Counted"), (1 * calls_back, "Nested"),
        (1 * calls_back, "Flagged"), (2 * calls_back, "Eager")])
    access = dice.choice(["IsTask", "Holds", "Owns", "Refers"])
    return ReturnType(name, kind, f"Task<{protocol}, {access}, {common}>",
                      joinable=protocol == "Counted")


def _return_types(program: Program) -> list[ReturnType]:
    eager = not program.tasks_rethrow
    kinds = [(9, Kind.TASK), (5, Kind.GENERATOR), (1.5, Kind.ASYNC_GENERATOR),
             (1.5, Kind.ATTEMPT), (1 * eager, Kind.DETACHED),
             (0.8 * eager, Kind.FUTURE)]
    dice = program.dice
    types = [_return_type(program, dice.weighted(kinds))
             for _ in range(dice.choice([1, 2, 2, 3]))]
    if dice.chance(0.2):
        types.append(_return_type(program, Kind.PLAIN))
    # Only a parent without an owner can be destroyed before its child.
    if eager and dice.chance(0.15):
        types.append(_return_type(program, Kind.DETACHED))
    return types


def _signature(program: Program, returns: ReturnType) -> Function:
    dice = program.dice
    function = Function(dice.name("f"), returns)
    function.value_types = dice.choices(values.PARAMETERS,
                                        k=dice.choice([0, 0, 0, 1, 1, 2]))
    movable = [f.returns for f in program.functions
               if f.returns.kind is Kind.GENERATOR
               or f.returns.kind in OWNED and returns.kind in WAITING]
    if movable and dice.chance(0.4):
        function.handle_types = dice.choices(movable, k=dice.choice([1, 1, 2]))
    elif returns.kind in (*OWNED, Kind.ATTEMPT):
        function.recursive = dice.chance(0.22)
    return function


def _open(program: Program, function: Function) -> tuple[str, Scope]:
    """Returns the declarator of a function, and its outermost scope."""
    scope = Scope(program, function, statements.block,
                  places=(Place("(*p)", "u64"),))
    scope = values.introduce(scope, "a", "u64")
    parameters = ["u64 a", "u64 *p"] + ["int depth"] * function.recursive
    for index, type_ in enumerate(function.value_types):
        parameters.append(f"{type_} b{index}")
        scope = values.introduce(scope, f"b{index}", type_)
    parameters += [f"{type_.name} c{index}"
                   for index, type_ in enumerate(function.handle_types)]
    linkage = program.dice.weighted([
        (6, "static "), (2, "inline "), (1, ""),
        (1, "[[gnu::noinline]] static "), (0.3, "[[gnu::weak]] ")])
    return (f"{linkage}{function.returns.name} {function.name}"
            f"({', '.join(parameters)})", scope)


def _consumer(index: int, kind: Kind) -> Callable[[Scope], Lines]:
    return lambda scope: ownership.consume(scope, f"c{index}", kind, 4)


def _use_earlier(scope: Scope) -> Lines:
    callee = calls.choose(scope, lambda _: True)
    if not callee:
        return statements.suspend(scope)
    return ownership.use(replace(scope, depth=1), callee)


def _define(program: Program, function: Function) -> Lines:
    dice = program.dice
    declarator, scope = _open(program, function)
    start = replace(scope, places=scope.places[:1])
    parts: list[Callable[[Scope], Lines]] = []
    parts += [statements.statement] * dice.choice([0, 1, 1, 2, 3])
    parts += [_consumer(index, type_.kind)
              for index, type_ in enumerate(function.handle_types)]
    if function.recursive:
        parts += [ownership.recurse] * dice.randint(1, 2)
    if not function.handle_types:
        parts.append(_use_earlier)
        if function.returns.kind in YIELDING:
            parts.append(statements.suspend)
    dice.shuffle(parts)
    body: Lines = []
    for part in parts:
        if dice.chance(0.4):
            declared, scope = values.declaration(scope)
            body += declared
        body += dice.optional(part(scope))
    body += [*values.observe(scope, start), statements.return_(scope)]
    if function.recursive:
        activations = 2 ** (calls.RECURSION_DEPTH + 1) - 1
        function.cost *= activations
        function.yields *= activations
    return braced(declarator, body)


def _entry(program: Program) -> Lines:
    """Uses every function that no other one has called."""
    root = Function("root", ReturnType("u64", Kind.PLAIN))
    declarator, scope = _open(program, root)
    scope = replace(scope, depth=statements.MAX_DEPTH - 1)
    body: Lines = []
    for function in reversed(program.functions):
        if not function.used:
            body += program.dice.optional(ownership.use(scope, function))
    return [*braced(declarator, body + ["return a;"]), "",
            "void entry() { trace(0, root(input(), &Global)); }"]


def generate(choices: Choices) -> str:
    dice = Dice("cxx", choices)
    throws = dice.chance(0.65)
    program = Program(dice, throws, throws and dice.chance(0.15))
    types = _return_types(program)
    lines = ['#include "prelude.h"', ""]
    lines += [f"using {t.name} = {t.definition};"
              for t in types if t.definition]
    while len(program.functions) < 2 or (
            len(lines) < TARGET_LINES
            and len(program.functions) < MAX_FUNCTIONS):
        returns = dice.choice(types) if program.functions else types[0]
        function = _signature(program, returns)
        lines += dice.optional(["", *_define(program, function)])
        program.functions.append(function)
    return "\n".join([*lines, "", *_entry(program), ""])
