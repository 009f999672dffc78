"""Chooses and spells the return types and signatures of a program."""

from choices import Choices
from cxx.model import Lines

from .model import Function, Linkage, Parameter, Type

# One for each way to pass an argument: type, `make` and `read`.
_PASSED = [
    ("u64", "{} + 1", "{}"),
    ("Pair", "Pair{{u32({}), 2}}", "u64({}.A)"),
    ("Mixed", "Mixed{{1, 2, {{}}, {}}}", "{}.D"),
    ("Counted", "Counted({})", "{}.Value"),
    ("CountedInRegisters", "CountedInRegisters({})", "{}.Value"),
    ("CountedInRegisters", "CountedInRegisters({})", "{}.Value"),
    ("CountedOnStack", "CountedOnStack({})", "{}.Value"),
    ("Vec4", "Vec4{{1, float({} & 63)}}", "u64({}[1])"),
    ("long double", "({} & 63)", "u64({})"),
    ("unsigned __int128", "(unsigned __int128)({}) << 9", "u64({} >> 12)"),
    ("const u64 &", "Global", "{}"),
]


def choose_type(choices: Choices, throws: bool) -> Type:
    name = choices.name("").upper()
    heap = choices.weighted("heap", [
        (8, "GlobalHeap"), (1, "PoolHeap"), (1, "SizedPoolHeap"),
        (1.5, "NullHeap"), (1.5 * throws, "ThrowingHeap")])
    if choices.chance("detached", 0.15):
        return Type(name, eager=True, detached=True, heap=heap)
    complete_only = choices.chance("complete_only", 0.07)
    eager = not complete_only and choices.chance("eager", 0.3)
    conversion = choices.weighted("conversion", [(7, "None"), (1, "ByReference"), (2, "ByValue")])
    return Type(
        name, eager=eager, complete_only=complete_only, heap=heap,
        transfers=not complete_only and choices.chance("transfers", 0.45),
        # It is not settled who frees the frame when the first call throws.
        rethrows=throws and not eager and not complete_only
        and choices.chance("rethrows", 0.6),
        elidable=choices.chance("elidable", 0.25),
        # Stock crashes where a converted result in registers has no frame.
        in_registers=(conversion == "None" or heap != "NullHeap")
        and choices.chance("in_registers", 0.2),
        conversion=conversion)


def define_type(type: Type) -> str:
    flags = {"Eager": type.eager, "Detached": type.detached,
             "Transfers": type.transfers, "Rethrows": type.rethrows,
             "CompleteOnly": type.complete_only}
    style = [f".{flag} = true" for flag, is_set in flags.items() if is_set]
    if type.conversion != "None":
        style.append(f".Converts = Conversion::{type.conversion}")
    attributes = ("[[clang::coro_await_elidable]] " * type.elidable
                  + "[[clang::coro_only_destroy_when_complete]] "
                  * type.complete_only)
    bases = (f"Unit<{type}, {type.heap}, Style{{{', '.join(style)}}}>"
             + ", InMemory" * (not type.in_registers))
    return f"struct {attributes}{type} : {bases} {{ using Unit::Unit; }};"


def _parameter(choices: Choices, types: list[Type], is_coroutine: bool
               ) -> Parameter:
    name = choices.name("p")
    owned = [type for type in types if not type.detached]
    if owned and choices.chance("owner", 0.15 if is_coroutine else 0.7):
        type = choices.among("type", owned)
        # A coroutine could outlive a reference.
        lent = not is_coroutine and choices.chance("lent", 0.7)
        return Parameter(name, type.name + " &" * lent, owns=type)
    return Parameter(name, *choices.one("passed", _PASSED))


def _stock_can_pass(parameter: Parameter, returns: Type | None) -> bool:
    """See "Where stock is wrong" in the README."""
    callee_destroys = (parameter.owns.in_registers if parameter.owns
                       else parameter.type in ("CountedInRegisters", "CountedOnStack"))
    return not (callee_destroys and returns and returns.rethrows
                and (returns.transfers or returns.conversion != "None"))


def choose_function(choices: Choices, types: list[Type], two_files: bool,
                    is_coroutine: bool) -> Function:
    returns = choices.among("type", types) if is_coroutine and types else None
    may_throw = returns and (returns.rethrows or returns.heap == "ThrowingHeap")
    parameters = [_parameter(part, types, bool(returns))
                  for part in choices.parts("parameter", 0, 2)]
    return Function(
        choices.name(""), returns,
        tuple(parameter for parameter in parameters if _stock_can_pass(parameter, returns)),
        linkage=choices.weighted("linkage", [
            (3, Linkage.STATIC), (3, Linkage.EXTERNAL), (0.3, Linkage.WEAK),
            (2 + 3 * two_files, Linkage.INLINE),
            (2 * two_files, Linkage.EXTERN_TEMPLATE)]),
        file=int(two_files and choices.chance("file", 0.5)),
        attributes=choices.weighted("attributes", [
            (12, ""), (4, "[[gnu::noinline]] "), (0.5, "[[gnu::cold]] "),
            (0.5, "[[clang::minsize]] ")]),
        noexcept=not may_throw and choices.chance("noexcept", 0.35),
        lends=bool(returns and not returns.detached) and choices.chance("lends", 0.1))


def signature(function: Function, suffix: str = "") -> str:
    parameters = ["u64 X"] + [f"{parameter.type} {parameter.name}"
                              for parameter in function.parameters]
    return (f"{function.returns or 'void'} {function}{suffix}"
            f"({', '.join(parameters)})" + " noexcept" * function.noexcept)


def instance(function: Function) -> str:
    return f"template {signature(function, '<0>')};"


def declare(function: Function) -> Lines:
    lines = [head(function) + ";"]
    if function.linkage is Linkage.EXTERN_TEMPLATE:
        lines.append(f"extern {instance(function)}")
    return lines


def head(function: Function) -> str:
    if function.linkage is Linkage.EXTERN_TEMPLATE:
        return f"template <int> {function.attributes}inline {signature(function)}"
    return f"{function.attributes}{function.linkage.value}{signature(function)}"
