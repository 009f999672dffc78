"""Writes trees of coroutines, and the code that creates, runs and destroys them."""

from dataclasses import dataclass

from choices import Choices
from cxx.model import Lines, braced

from . import exits
from .model import Coroutine, Mechanism, Publisher, Scenario, Target

MAX_DEPTH = 2
_CHANNELS = ["Global", "Heap", "Opaque", "OutOfLine", "Atomic", "Assembly", "Integer", "Memcpy",
             "Text"]


@dataclass(frozen=True)
class Context:
    """The function that creates a coroutine."""

    scenario: Scenario
    is_coroutine: bool
    # 0 for the owner whose storage is discarded.
    depth: int = 0


@dataclass(frozen=True)
class Child:
    """A variable that owns a coroutine."""

    name: str
    coroutine: Coroutine


def _choose_coroutine(choices: Choices, context: Context, is_argument: bool) -> Coroutine:
    scenario = context.scenario
    # Only the owner is a plain function, which the listener's exception can leave.
    may_notify = scenario.mechanism is Mechanism.EXCEPTION and not context.depth
    at_end = choices.weighted("at_end", [
        (4, "Suspend"), (2, "TransferToParent"), (8 * may_notify, "TransferToListener"),
        (1.2 * (not is_argument), "Destroy")])
    ownership = choices.one("ownership", ["Inline", "OutOfLine"])
    # A parent may be destroyed at any suspend, so it needs RAII. longjmp must not skip RAII.
    if at_end == "Destroy" or not context.depth and (scenario.mechanism is Mechanism.JUMP
                                                     or choices.chance("raw", 0.4)):
        ownership = "Raw"
    target, publisher = Target.NONE, Publisher.CALLER
    if at_end == "Destroy":
        # Only the escaped address can finish a detached coroutine.
        target = choices.one("target", [Target.HANDLE, Target.PROMISE])
        publisher = choices.one("publisher", [Publisher.AWAITER, Publisher.CONSTRUCTOR])
    elif choices.chance("escapes", scenario.escape_probability):
        target = choices.one("target", [Target.HANDLE, Target.PROMISE, Target.LOCAL])
        if target is Target.LOCAL:
            publisher = choices.one("publisher",
                                    [Publisher.BODY, Publisher.CALLER, Publisher.CHILD])
        else:
            publisher = choices.weighted("publisher", [
                (2, Publisher.CALLER), (1, Publisher.AWAITER),
                (6 if at_end == "TransferToListener" else 1, Publisher.CONSTRUCTOR)])
    if publisher is Publisher.CONSTRUCTOR:
        target = Target.HANDLE
    scenario.program.coroutine_count += 1
    is_eager = at_end == "Destroy" or choices.chance(
        "eager", 0.8 if at_end == "TransferToListener" else 0.35)
    return Coroutine(choices.name("job_"), scenario.program.coroutine_count, is_eager, at_end,
                     ownership, choices.weighted("heap", [(5, "GlobalHeap"), (1, "PoolHeap")]),
                     target, publisher, choices.one("channel", _CHANNELS) + "Channel")


def define_coroutine(choices: Choices, scenario: Scenario, coroutine: Coroutine,
                     parameters: str, body: Lines) -> None:
    arguments = [f"JobOptions{{{str(coroutine.is_eager).lower()}, Final::{coroutine.at_end}, "
                 f"Ownership::{coroutine.ownership}}}", coroutine.heap]
    if coroutine.publisher is Publisher.CONSTRUCTOR:
        arguments.append(coroutine.channel)
    linkage = choices.weighted("linkage", [(5, "static "), (2, ""), (0.3, "[[gnu::noinline]] ")])
    scenario.program.definitions += [
        "", f"using {coroutine.promise_type} = JobPromise<{', '.join(arguments)}>;",
        *braced(f"{linkage}{coroutine.promise_type}::Result {coroutine.name}"
                f"(int Id, u64 X{parameters})", [*body, "co_return X;"])]


def write_step(choices: Choices, context: Context, child: Child) -> Lines:
    awaits = context.is_coroutine and child.coroutine.at_end == "TransferToParent"
    step = f"co_await {child.name};" if awaits else f"{child.name}.step();"
    step += f" mix({child.name}.getValue());"
    coroutine = child.coroutine
    if coroutine.target is Target.LOCAL and coroutine.publisher is Publisher.CALLER:
        step += (f" if (u64 *Address = {child.name}.Handle.promise().YieldedAddress) "
                 f"publish<{coroutine.channel}>({coroutine.id}, Address);")
    return [f"while ({child.name}.isLive()) {{ {step} }}" if choices.chance("drain", 0.25)
            else step]


def _write_body(choices: Choices, context: Context, coroutine: Coroutine,
                children: list[Child]) -> Lines:
    lines = ["Guard Local{X};"] * choices.chance("guard", 0.4)
    if coroutine.target is Target.LOCAL:
        address = f"&Words[{choices.number('index', 0, 2)}]"
        lines += ["u64 Words[3] = {X, 1, 2};", {
            Publisher.BODY: f"publish<{coroutine.channel}>(Id, {address});",
            Publisher.CALLER: f"co_yield {address};",
            Publisher.CHILD: f"publishFromChild<{coroutine.channel}>(0, Id, {address}).step();",
        }[coroutine.publisher]]
    if context.depth < MAX_DEPTH and choices.chance("nests", 0.3):
        lines += create_child(choices.at("nested"), context, children)
    if coroutine.publisher is Publisher.AWAITER:
        lines.append(f"co_await {coroutine.promise_type}::Publish<{coroutine.channel}, "
                     f"{str(coroutine.target is Target.PROMISE).lower()}>();")
    # A coroutine without further suspends can reach the listener in its ramp.
    for part in choices.parts("statement", 0, 1 if coroutine.at_end == "TransferToListener" else 3):
        step = write_step(part, context, part.among("child", children)) if children else []
        lines += part.weighted("kind", [
            (3, ["co_yield X += 3;"]), (1, ["for (u64 Count = X % 3; Count; --Count) "
                                            "co_yield Count;"]),
            (1, ["mix(X);"]), (0.7, exits.write_check(part)), (6 * bool(step), step)])
    if coroutine.target is Target.LOCAL:
        lines += ["co_yield nullptr;", "X += Words[0] + Words[1] + Words[2];",
                  "IsPublished[Id] = false;"]
    return lines


def _write_call(choices: Choices, context: Context, is_argument: bool) -> tuple[Coroutine, str]:
    """Defines a coroutine, and returns it with the expression that calls it."""
    coroutine = _choose_coroutine(choices, context, is_argument)
    context.scenario.coroutines.append(coroutine)
    inner = Context(context.scenario, True, context.depth + 1)
    parameters, arguments = "", f"{coroutine.id}, X + {coroutine.id}"
    children = []
    if inner.depth < MAX_DEPTH and choices.chance("takes_ownership", 0.25):
        owned, call = _write_call(choices.at("argument"), inner, is_argument=True)
        if publication := _write_publication(Child("Argument", owned)):
            call = f"[&] {{ auto Argument = {call}; {publication} return Argument; }}()"
        parameters, arguments = f", {owned.promise_type}::Result Argument", f"{arguments}, {call}"
        children.append(Child("Argument", owned))
    define_coroutine(choices, context.scenario, coroutine, parameters,
                     _write_body(choices, inner, coroutine, children))
    return coroutine, f"{coroutine.name}({arguments})"


def _write_publication(child: Child) -> str:
    coroutine = child.coroutine
    if not coroutine.exposes_frame or coroutine.publisher is not Publisher.CALLER:
        return ""
    address = (f"{child.name}.Handle.address()" if coroutine.target is Target.HANDLE
               else f"&{child.name}.Handle.promise()")
    return f"publish<{coroutine.channel}>({coroutine.id}, {address});"


def create_child(choices: Choices, context: Context, children: list[Child]) -> Lines:
    """Appends the new variable to `children`, unless the coroutine is detached."""
    coroutine, call = _write_call(choices, context, is_argument=False)
    if coroutine.is_detached:
        return [f"{call};"]
    child = Child(f"Child{coroutine.id}", coroutine)
    children.append(child)
    return [f"auto {child.name} = {call}; {_write_publication(child)}".rstrip()]
