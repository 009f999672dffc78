"""The parts of a generator's body. Each is a closed block."""

from dataclasses import dataclass, field

from cxx import values
from cxx.model import Lines, Scope, braced
from quiet import effects

# Types that alias analysis tells apart, though their elements line up.
PUNS = (("int", "float"), ("u64", "double"), ("u16", "int", "float", "u64"))


@dataclass
class Signature:
    """Grows with the body. Its arguments are valid in any caller."""

    name: str
    attributes: str = ""
    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)

    def add(self, type_: str, argument: str) -> str:
        name = f"a{len(self.parameters)}"
        self.parameters.append(f"{type_} {name}")
        self.arguments.append(argument)
        return name

    def call(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"


class Parts:
    def __init__(self, scope: Scope, signature: Signature, far: bool) -> None:
        self.scope = scope
        self.dice = scope.dice
        self.signature = signature
        self.far = far

    def _yield(self) -> str:
        value = self.dice.choice(["1", values.expression(self.scope)])
        return f"co_yield {value};"

    def _filler(self) -> Lines:
        return effects.some(self.scope) if self.dice.chance(0.2) else []

    def _helper(self, route: str, name: str, type_: str) -> str:
        if route == "far":
            return f"Far<{type_}>::{name}"
        known = f"{name}<{type_}>"
        if route == "direct":
            return known
        # The target becomes known only once the generator is in its owner.
        return self.signature.add(f"decltype(&{known})", known)

    def _turn(self, route: str, type_: str, size: int, turn: str) -> Lines:
        dice, add = self.dice, self.signature.add
        array, at = dice.name("v"), add("u64", "input() % 2")
        value = dice.weighted([(3, str(dice.randrange(1, 100))),
                               (1, values.expression(self.scope))])
        return braced("", [
            f"{type_} {array}[{size}];",
            f"{self._helper(route, 'put', type_)}({array}, {at}, {value});",
            *self._filler(),
            f"if ({turn} == {add('u64', 'input() % 8')}) {self._yield()}",
            f"Port = Port + {self._helper(route, 'get', type_)}"
            f"({array}, {at});"])

    def punned(self) -> Lines:
        """Arrays of different types take turns in the same bytes."""
        dice = self.dice
        route = dice.weighted([(1, "direct"), (3, "pointer"),
                               (8 * self.far, "far")])
        turn = dice.weighted([(3, "Turn"), (1, dice.name("i"))])
        size = dice.choice([2, 4, 4, 9])
        types = dice.sample(dice.choice(PUNS), 2)
        types += dice.sample(types, dice.choice([0, 0, 0, 1]))
        body = [line for type_ in types
                for line in self._turn(route, type_, size, turn)]
        start = turn if turn == "Turn" else f"u64 {turn}"
        return braced(f"for ({start} = 0; {turn} < {dice.choice([3, 5, 9])}; "
                      f"{turn} = {turn} + 1)", body)

    def zeroed(self) -> Lines:
        """One memset may clear an array and the constant fields before it."""
        dice = self.dice
        array, size = dice.name("v"), dice.choice([2, 3, 4, 4, 8])
        type_ = dice.choice(["u64", "u64", "u64", "u32", "u8"])
        lines = dice.choice([
            [f"{type_} {array}[{size}] = {{}};"],
            [f"{type_} {array}[{size}];",
             f"__builtin_memset({array}, 0, sizeof {array});"]])
        element = f"{array}[{dice.randrange(size)}]"
        if type_ == "u64" and dice.chance(0.3):
            lines += [f"Watcher {array}w(&{element});", "poke();"]
        else:
            lines += [f"{dice.choice(['expose', 'exposeDeep'])}(&{element});",
                      "touchExposed();"]
        lines += [*self._filler(), self._yield(), f"Checksum += {element};"]
        for _ in range(dice.choice([0, 1, 1, 2])):
            pointer = self.signature.add("u64 *", dice.choice([
                "nullptr", "nullptr", "&Global", "Words + input() % 2"]))
            lines.append(f"if ({pointer}) *{pointer} += {element} + 1;")
        return braced("", lines)

    def special(self) -> Lines:
        """Needs an instruction that the owner may not be built for."""
        self.signature.attributes = "WITH_CRC "
        if self.dice.chance(0.5):
            self.signature.add("CrcGuard", "CrcGuard{input()}")
        return [f"co_yield crc({values.expression(self.scope)});"
                for _ in range(self.dice.randint(1, 2))]

    def plain(self) -> Lines:
        return [*effects.some(self.scope), self._yield()]

    def any(self) -> Lines:
        return self.dice.pick([(4, self.punned), (4, self.zeroed),
                               (1, self.special), (0.5, self.plain)])()
