"""Expressions without suspends, and the variables that they read.

Every expression has type u64, so arithmetic cannot overflow.
"""

from dataclasses import replace

from .model import Array, Lines, Place, Scope, braced

FLOATS = ("float", "double", "long double")
SCALARS = ("u8", "u16", "u32", "int", "u64", "u64", "unsigned __int128",
           *FLOATS)
ELEMENTS = ("u8", "u16", "int", "int", "u64", "float", "float", "double")
OVER_ALIGNED = ("alignas", "Wide", "Vec8")
GUARDS = ("Noisy", "Outlined", "Quiet")
# The members of each aggregate, in order of initialization.
MEMBERS = {
    "Vec2": [(f"[{i}]", "u32") for i in range(2)],
    "Vec4": [(f"[{i}]", "float") for i in range(4)],
    "Vec8": [(f"[{i}]", "u32") for i in range(8)],
    "Pair": [(".A", "u32"), (".B", "float")],
    "Mixed": [(".A", "u8"), (".B", "double"), (".C[0]", "u16"),
              (".C[1]", "u16"), (".C[2]", "u16"), (".D", "u64")],
    "Wide": [(".A", "u64"), (".B", "u8")],
    "Packed": [(".A", "u8"), (".B", "u32"), (".C", "u16")],
}
PARAMETERS = ("u8", "double", "Vec4", "Pair", "Mixed", "Mixed", "Wide",
              *GUARDS)


def place(scope: Scope) -> Place:
    """Chooses a place, most often a recent one."""
    dice = scope.dice
    if scope.arrays and dice.chance(0.2):
        array = dice.choice(scope.arrays)
        index = (f"a % {array.size}" if dice.chance(0.5)
                 else str(dice.randrange(array.size)))
        return Place(f"{array.name}[{index}]", array.type)
    return dice.choice(scope.places[-4:] if dice.chance(0.5)
                       else scope.places)


def word(scope: Scope) -> str:
    """Chooses an lvalue of type u64."""
    return scope.dice.choice([p.text for p in scope.places if p.type == "u64"])


def expression(scope: Scope, depth: int = 1) -> str:
    dice = scope.dice
    if depth and dice.chance(0.5):
        left, right = expression(scope, depth - 1), expression(scope, 0)
        return f"({left} {dice.choice('+-*^')} {right})"
    if scope.arrays and dice.chance(0.15):
        array = dice.choice(scope.arrays)
        return f"digest({array.name}, {array.size})"
    calls = not scope.program.quiet
    return dice.weighted([
        (8, f"u64({place(scope).text})"),
        (1, f"{dice.randrange(100)}ul"),
        (1.5 * calls, "input()"),
        (0.7 * calls * scope.program.throws, f"risky({dice.unique()})")])


def condition(scope: Scope) -> str:
    dice = scope.dice
    calls = not scope.program.quiet and dice.chance(0.4)
    value = "input()" if calls else expression(scope)
    return f"{value} % {dice.randint(2, 4)} {dice.choice(['==', '!='])} 0"


def convert(type_: str, value: str) -> str:
    return f"({type_})({value}{' & 255' if type_ in FLOATS else ''})"


def update(scope: Scope, value: str) -> str:
    """Writes a statement that folds `value` into some place."""
    target = place(scope)
    operator = scope.dice.choice(["=", "+=", "+="])
    if target.type in FLOATS:
        return f"{target.text} {operator} {convert(target.type, value)};"
    return f"{target.text} {operator} {value};"


def construct(scope: Scope, type_: str) -> str:
    if type_ in GUARDS:
        return f"{type_}{{{scope.dice.unique()}, {expression(scope)}}}"
    if type_ not in MEMBERS:
        return convert(type_, expression(scope))
    members = [convert(member, expression(scope, 0))
               for _, member in MEMBERS[type_][:3]]
    return f"{type_}{{{', '.join(members)}}}"


def introduce(scope: Scope, name: str, type_: str) -> Scope:
    """Makes an initialized variable available."""
    members = MEMBERS.get(type_, [("", type_)])
    if type_ in GUARDS:
        members = [(".Value", "u64")]
    chosen = scope.dice.sample(members, min(len(members), 3))
    scope = scope.with_places(*(Place(name + m, t) for m, t in chosen))
    return replace(scope, objects=scope.objects + (name,))


def _variable(scope: Scope, type_: str) -> tuple[Lines, Scope]:
    name = scope.dice.name("v")
    return ([f"{type_} {name} = {construct(scope, type_)};"],
            introduce(scope, name, type_))


def _scalar(scope: Scope) -> tuple[Lines, Scope]:
    return _variable(scope, scope.dice.choice(SCALARS))


def _aggregate(scope: Scope) -> tuple[Lines, Scope]:
    return _variable(scope, scope.dice.choice(list(MEMBERS)))


def _guard(scope: Scope) -> tuple[Lines, Scope]:
    return _variable(scope, scope.dice.choice(GUARDS))


def _array(scope: Scope) -> tuple[Lines, Scope]:
    dice = scope.dice
    name, type_ = dice.name("v"), dice.choice(ELEMENTS)
    size = dice.choice([2, 3, 5, 8, 16, 33, 100])
    alignment = dice.choice([0, 0, 0, 0, 16, 32, 64])
    declarator = f"{type_} {name}[{size}]"
    if alignment:
        declarator = f"alignas({alignment}) {declarator}"
    inner = replace(scope, objects=scope.objects + (name,))
    if dice.chance(0.25):
        # Only the elements that were written are ever read.
        written = [Place(f"{name}[{i}]", type_)
                   for i in dice.sample(range(size), 2)]
        lines = [f"{p.text} = {construct(scope, type_)};" for p in written]
        return [f"{declarator};", *lines], inner.with_places(*written)
    inner = replace(inner, arrays=inner.arrays + (Array(name, type_, size),))
    if dice.chance(0.3):
        return [f"{declarator} = {{{construct(scope, type_)}}};"], inner
    # A gap between the start of a lifetime and the first write.
    gap = braced("", scope.block(scope)) if dice.chance(0.25) else []
    return [f"{declarator};", *gap,
            f"fill({name}, {size}, {expression(scope)});"], inner


def _pointer(scope: Scope) -> tuple[Lines, Scope]:
    dice = scope.dice
    name = dice.name("q")
    address = dice.choice([
        f"(u64 *)launder(&{word(scope)})",
        f"{condition(scope)} ? &{word(scope)} : &{word(scope)}"])
    return ([f"u64 *{name} = {address};"],
            scope.with_places(Place(f"(*{name})", "u64")))


def _watched(scope: Scope) -> tuple[Lines, Scope]:
    """Declares a word that only the runner needs to see again."""
    name = scope.dice.name("v")
    lines = [f"u64 {name} = {expression(scope)};",
             f"Watcher {name}w(&{name});"]
    hidden = scope.dice.chance(0.5)
    return lines, scope if hidden else introduce(scope, name, "u64")


def declaration(scope: Scope) -> tuple[Lines, Scope]:
    lines, inner = scope.dice.pick([
        (3, _scalar), (2, _aggregate), (3, _guard), (3, _array),
        (1, _pointer), (0.7, _watched)])(scope)
    # Misalignment seldom faults, so look for it. Not always: this escapes.
    if lines[0].startswith(OVER_ALIGNED) and scope.dice.chance(0.5):
        name = inner.objects[-1]
        lines.append(f"checkAligned(&{name}, __alignof__({name}));")
    return lines, inner


def observe(scope: Scope, outer: Scope) -> Lines:
    """Reads some of what was declared since `outer`, to keep it live."""
    reads = [f"u64({p.text})" for p in scope.places[len(outer.places):]]
    reads += [f"digest({a.name}, {a.size})"
              for a in scope.arrays[len(outer.arrays):]]
    reads = [read for read in reads if scope.dice.chance(0.7)]
    if not reads:
        return []
    return [f"Checksum = Checksum * 5 + {' + '.join(reads)};"]
