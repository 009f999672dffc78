"""Writes one source file, which is compiled once or, with -DPART, twice."""

from choices import Choices
from cxx.model import Lines, braced

from . import declarations, statements
from .model import Function, Linkage, Owner, Program, Scope


def _in_file(file: int, lines: Lines) -> Lines:
    return [f"#if PART == {file}", *lines, "#endif"]


def _scope(program: Program, function: Function, earlier: list[Function]) -> Scope:
    scope = Scope(program, function, [], ["X"], [])
    scope.callees.extend(filter(scope.may_call, earlier))
    for parameter in function.parameters:
        if parameter.owns:
            scope.owners.append(Owner(parameter.name, parameter.owns))
        else:
            scope.values.append(parameter.read.format(parameter.name))
    return scope


def _define(choices: Choices, scope: Scope) -> Lines:
    function = scope.function
    if function.returns:
        body = statements.coroutine_body(choices, scope)
    else:
        body = statements.block(choices, scope, 1, 3)
        if function.noexcept and scope.program.throws:
            body = statements.catching(body)
    lines = braced(declarations.head(function), body)
    if function.linkage is Linkage.EXTERN_TEMPLATE:
        return lines + _in_file(function.file, [declarations.instance(function)])
    if function.linkage in (Linkage.EXTERNAL, Linkage.WEAK):
        return _in_file(function.file, lines)
    return lines


def _root(choices: Choices, scope: Scope) -> Lines:
    """A function whose stack is gone before its surviving coroutines go on."""
    inner = scope.nested()
    body = [line for part in choices.parts("call", 1, 2)
            for line in statements.call_any(part, inner)]
    body += statements.block(choices, inner, 0, 2)
    ending: Lines = choices.weighted("ending", [
        (6, []), (1, ["leaveOwner();", "__builtin_unreachable();"]),
        (1.5, ["for (;;) leaveOwner();"]),
        (1 * scope.program.throws, ["throw Error(X);"])])
    return _in_file(scope.function.file, braced(
        f"void {scope.function}(u64 X)", braced("", body) + ending))


def _entry(program: Program, roots: list[Function]) -> Lines:
    owned = [type for type in program.types if not type.detached]
    return [*(f"void {root}(u64);" for root in roots), *_in_file(0, braced(
        "void entry()", [
            "Fuel = 3;", *(f"runOwner({root});" for root in roots),
            *(f"runOwner({type}::stepParked);" for type in owned),
            "finishDetached();", *(f"{type}::unpark();" for type in owned)]))]


def generate(choices: Choices) -> str:
    choices = choices.at("program")
    throws = choices.chance("throws", 0.5)
    two_files = choices.chance("two_files", 0.35)
    types = [declarations.choose_type(part, throws)
             for part in choices.parts("type", 1, 3)]
    parts = choices.parts("function", 3, 6)
    functions = [declarations.choose_function(part, types, two_files,
                                              part.chance("coroutine", 0.75))
                 for part in parts]
    program = Program(choices, throws, types, functions)
    definitions: Lines = []
    for index, (part, function) in enumerate(zip(parts, functions)):
        definitions += ["", *_define(part, _scope(program, function, functions[:index]))]
    roots = []
    for part in choices.parts("root", 2, 3):
        roots.append(Function(part.name(""), linkage=Linkage.EXTERNAL,
                              file=int(two_files and part.chance("file", 0.5))))
        definitions += ["", *_root(part, _scope(program, roots[-1], functions))]
    traits = ["two-parts"] * two_files + ["no-exceptions"] * (not throws)
    return "\n".join([
        f"// traits: {' '.join(traits)}".rstrip(), '#include "surroundings.h"', "",
        *map(declarations.define_type, types), *sorted(program.arrays),
        *(line for function in functions for line in declarations.declare(function)),
        *definitions, "", *_entry(program, roots), ""])
