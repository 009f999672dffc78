"""Statements that neither suspend nor contain others."""

from choices import Choices
from cxx.model import Lines

from .model import Scope


def lent_elements(scope: Scope) -> list[str]:
    """The element types of lent arrays, in the order that borrowers expect."""
    return scope.program.choices.among("lent", [
        ["int", "float"], ["float", "u64"], ["u64", "int", "float"]])


def mix(choices: Choices, scope: Scope) -> Lines:
    return [f"mix({scope.value(choices)});"]


def trace(choices: Choices, scope: Scope) -> Lines:
    return [f"trace({choices.number('tag', 10, 99)}, {scope.value(choices)});"]


def risk(choices: Choices, scope: Scope) -> Lines:
    if choices.chance("visible", 0.4):
        return [f"if ({scope.condition(choices)}) throw Error(X);"]
    return [f"mix(risky({choices.number('tag', 10, 99)}));"]


def _polygon(choices: Choices, scope: Scope) -> tuple[str, str]:
    name, sides = choices.name("v"), choices.number("sides", 3, 6)
    return f"auto {name} = polygon<{sides}>({scope.value(choices)});", f"sidesOf({name})"


def polygon(choices: Choices, scope: Scope) -> Lines:
    line, value = _polygon(choices, scope)
    scope.values.append(value)
    return [line]


def define(choices: Choices, scope: Scope) -> Lines:
    name = choices.name("v")
    left, right = scope.value(choices), scope.value(choices, "right")
    line, value = choices.one("form", [
        (f"const u64 {name} = {left} * 3 + Checksum;", name),
        (f"const u64 {name} = input();", name),
        (f"const u64 {name} = addOrSaturate({left}, {right});", name),
        (f"const u64 {name} = sumOnStack({left});", name),
        (f"Counted {name}{{{left}}};", f"{name}.Value"),
        _polygon(choices, scope)])
    scope.values.append(value)
    return [line]


def array(choices: Choices, scope: Scope) -> str:
    """One of a few arrays, so that statements meet in the same one."""
    local = choices.chance("thread_local", 0.25)
    # All copies of a function must use the same array.
    linkage = "inline" if scope.function.linkage.is_merged else "static"
    name = linkage.title() + "Local" * local + "Array"
    scope.program.arrays.add(f"{linkage} {'thread_local ' * local}u32 {name}[4];")
    return name


def update(choices: Choices, scope: Scope, name: str) -> Lines:
    index = scope.value(choices) if choices.chance("index", 0.2) else "X"
    total = " + ".join(f"{name}[{at}]" for at in range(4))
    read = [f"mix({total});"]
    return [*read * choices.chance("before", 0.5),
            f"{name}[{index} & 3] += {choices.number('by', 1, 9)};",
            *read * choices.chance("after", 0.7)]


def update_array(choices: Choices, scope: Scope) -> Lines:
    return update(choices, scope, array(choices, scope))
