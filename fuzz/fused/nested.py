"""Writes generators that can nest, and loops that resume their innermost frame."""

from choices import Choices
from cxx.model import Lines, braced
from dice import Dice


class _Writer:
    def __init__(self, choices: Choices) -> None:
        self.dice = dice = Dice("nested", choices.at("nested"))
        slot = dice.weighted([(3, "AsPointer"), (3, "AsInteger<0>"), (1, "AsInteger<5>")])
        errors = dice.choice(["NoErrors", "StoreErrors", "RethrowErrors"])
        self.throws = errors != "NoErrors"
        self.type = f"Nestable<{slot}, {errors}, {dice.choice(['true', 'false'])}>"
        self.sources: list[str] = []
        self.stages: list[str] = []

    def _call(self) -> str:
        call = f"{self.dice.choice(self.sources)}({self.dice.choice(['2', 'input() % 4'])})"
        if self.stages and self.dice.chance(0.3):
            return f"{self.dice.choice(self.stages)}({call})"
        return call

    def _statement(self) -> Lines:
        dice = self.dice
        value = dice.weighted([(4, f"N + {dice.unique()}"), (1, "Global++"), (1, "input()"),
                               (self.throws, f"risky({dice.unique()})")])
        options = [(2, [f"co_yield {value};"]),
                   (4, [f"for (u64 I = 0; I < N; ++I) co_yield I + {value};"])]
        if self.sources:
            options += [(1, [f"co_yield {self._call()};"]),
                        (1, [f"for (u64 V : {self._call()}) co_yield V ^ {value};"])]
        return dice.optional(dice.weighted(options))

    def source(self) -> Lines:
        name = self.dice.name("source")
        body = [line for _ in range(self.dice.randint(1, 2)) for line in self._statement()]
        self.sources.append(name)
        return braced(f"{self.dice.choice(['static ', 'inline ', ''])}Source {name}(u64 N)",
                      [*body, "co_return;"])

    def stage(self) -> Lines:
        self.stages.append(self.dice.name("stage"))
        return braced(f"static Source {self.stages[-1]}(Source In)", [self.dice.choice([
            "for (u64 V : In) if (V & 1) co_yield V + 1;", "co_yield In;"])])

    def loop(self) -> Lines:
        dice = self.dice
        before, body = [], ["Checksum = Checksum * 3 + V;"]
        if dice.chance(0.35):
            before = [f"Source Guest = {self._call()};", "u64 Steps = input() % 3;"]
            body.append(f"if (Steps-- == 0) G.{dice.choice(['interrupt', 'interruptFar'])}(Guest);")
        body += ["if (cut()) break;"] * dice.chance(0.3) + ["trace(1, V);"] * dice.chance(0.3)
        return dice.optional(braced("", [*before, f"Source G = {self._call()};",
                                         *braced("for (u64 V : G)", body)]))


def generate(choices: Choices) -> tuple[Lines, Lines]:
    """Returns definitions, and statements that use them."""
    writer = _Writer(choices)
    lines = [f"using Source = {writer.type};"]
    for _ in range(writer.dice.randint(1, 3)):
        lines += writer.source() + (writer.stage() if writer.dice.chance(0.3) else [])
    calls = []
    for _ in range(writer.dice.randint(1, 2)):
        name = writer.dice.name("drain")
        loops = [line for _ in range(writer.dice.randint(1, 3)) for line in writer.loop()]
        lines += braced(f"[[gnu::noinline]] static void {name}(u64)", loops)
        calls.append(f"runOwner({name});")
    return lines, calls
