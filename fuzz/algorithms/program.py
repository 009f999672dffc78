"""Writes a few coroutines, and for each an owner that runs it."""

from choices import Choices
from cxx.model import Lines, braced

from . import sequences, statements
from .model import Coroutine, Scope


def _define_coroutine(choices: Choices, coroutine: Coroutine, callees: list[Coroutine]) -> Lines:
    scope, parameters = Scope(coroutine, callees), "u64 X"
    if coroutine.span_type:
        parameters += f", std::span<{coroutine.span_type}> Span"
        scope.sequences.append(
            sequences.create_container("Span", coroutine.span_type, "Span.size()"))
    outer = scope.create_nested()
    body = [line for part in choices.parts("local", 1, 2)
            for line in sequences.declare_sequence(part, scope)]
    body += statements.write_block(choices, scope, 4, 8, outer)
    return_type = (("Eager" if coroutine.is_eager else "Lazy")
                   + ("Task" if coroutine.is_task else "Generator"))
    linkage = choices.one("linkage", ["static ", ""])
    return braced(f"{linkage}{return_type} {coroutine.name}({parameters})", [*body, "co_return;"])


def _define_owner(choices: Choices, coroutine: Coroutine) -> Lines:
    """A loop that calls nothing but step() allows fusion. One with cut() may destroy early."""
    lines, arguments = [], "X"
    if coroutine.span_type:
        lines.append(f"{coroutine.span_type} Elements[6] = {{0, 1, 1, 0, 1}};")
        arguments += ", Elements"
    step = choices.weighted("step", [
        (1 if coroutine.is_task else 6, "Owner.step();"),
        (2, "resumeDeep(Owner.prepareStep(std::noop_coroutine()).address());")])
    condition = "Owner.live()" + " && !cut()" * choices.chance("cut", 0.5)
    observe = choices.one("observe", ["mix(Owner.value());", "trace(0, Owner.value());"])
    lines += braced(f"for (auto Owner = {coroutine.name}({arguments}); {condition};)",
                    [step, observe])
    if coroutine.span_type:
        lines.append("mixElements(Elements, 6);")
    return braced(f"static void run_{coroutine.name}(u64 X)", lines)


def generate(choices: Choices) -> str:
    choices = choices.at("program")
    coroutines: list[Coroutine] = []
    lines = ["// traits: no-exceptions", '#include "algorithms.h"']
    for part in choices.parts("function", 2, 2):
        span_type = part.one("span_type", sequences.ELEMENT_TYPES)
        coroutine = Coroutine(part.name(""), part.chance("task", 0.5), part.chance("eager", 0.25),
                              span_type * part.chance("span", 0.3))
        lines += ["", *_define_coroutine(part, coroutine, [*coroutines]),
                  "", *_define_owner(part.at("owner"), coroutine)]
        coroutines.append(coroutine)
    # Each call has another argument, and so other bounds.
    calls = [f"runOwner(run_{coroutine.name});" for coroutine in coroutines]
    return "\n".join([*lines, "", *braced("void entry()", braced(
        "for (int Iteration = 0; Iteration < 4; ++Iteration)", calls)), ""])
