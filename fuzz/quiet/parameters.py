"""The parameters of a task, and the arguments for them."""

from cxx import values
from cxx.model import Function, Place, Scope
from dice import Dice

# What each kind of pointer or reference lets the callee write.
BORROWED = {"u64 *": Place("(*{})", "u64"), "u64 &": Place("{}", "u64"),
            "u32 &": Place("{}", "u32"), "u8 *": Place("{}[1]", "u8")}
WITH_DESTRUCTOR = ("Quiet", "Token", "Light")


def choose_types(dice: Dice) -> list[str]:
    groups = [(4, ("u64",)), (3, values.SCALARS), (4, tuple(BORROWED)),
              (1.5, tuple(values.MEMBERS)), (1, WITH_DESTRUCTOR)]
    return [dice.choice(dice.weighted(groups))
            for _ in range(dice.choice([0, 1, 1, 2, 2, 3, 4, 8]))]


def places(scope: Scope, name: str, type_: str) -> tuple[Place, ...]:
    """Lists what can be read and written through a variable."""
    if type_ in BORROWED:
        return (Place(BORROWED[type_].text.format(name),
                      BORROWED[type_].type),)
    if type_ in WITH_DESTRUCTOR:
        return (Place(f"{name}.Value", "u64"),)
    return values.introduce(scope, name, type_).places[len(scope.places):]


def argument(scope: Scope, type_: str) -> str:
    if type_ == "u32 &":
        # A member of a packed struct or of a vector has no address.
        return scope.dice.choice([p.text for p in scope.places
                                  if p.type == "u32" and p.text.isalnum()])
    if type_ in BORROWED:
        prefix = {"u64 *": "&", "u8 *": "(u8 *)&"}.get(type_, "")
        return prefix + values.word(scope)
    if type_ in ("Token", "Light"):
        return f"{type_}{{{values.expression(scope)}}}"
    return values.construct(scope, type_)


def call(scope: Scope, callee: Function) -> str:
    callee.used = True
    scope.function.cost += callee.cost * scope.repeats
    arguments = [argument(scope, type_) for type_ in callee.value_types]
    # A task that is handed over comes from the bottom of the chain.
    arguments += [call(scope, scope.program.functions[0])
                  for _ in callee.handle_types]
    return f"{callee.name}({', '.join(arguments)})"
