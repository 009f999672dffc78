"""usage: true_values.py FOLDER SEEDS STOCK -- FERMATA -- GDB

Generates chains of tasks, and checks all that fermata-bt and fermata-tasks show at each
suspend. The truth comes from the same program, built without optimization by stock clang,
which prints its variables there. The last three arguments are commands. SEEDS is
a list such as 3,10-19.
"""

import random
import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path

PRELUDE = """\
#include "parked_task.h"
#include <cstdio>
#include <functional>
#include <vector>
struct Pair { long left; int right; };
extern "C" [[gnu::noinline]] void stop() { asm volatile("" ::: "memory"); }
static volatile long zero, sink;
[[gnu::noinline]] static long fresh() { static long last; return (last += 37) + zero; }
[[gnu::noinline]] static void touch(long *place) { *place += fresh(); }
template <class T> static void bump(T &place) { if (fresh() % 2) place += 9; }
#ifdef TRUTH
static std::vector<std::function<void()>> notes;
#define SHOW(name) std::printf(" %s=%ld", #name, long(name));
#define NOTE(shows) notes.push_back([&, name = __func__] { \\
  std::printf("%s:%d", name, __LINE__); shows; std::puts(""); });
#define DROP notes.pop_back();
static void report() { std::puts("stop"); for (auto &note : notes) note(); }
#else
#define NOTE(shows)
#define DROP
static void report() { stop(); }
#endif
"""
MAIN = """\
int main() {
  Task task = f0(fresh(), int(fresh()));
  for (task.h.resume(); !task.h.done(); parked.resume())
    report();
}
"""
LEVELS = ["-O2", "-O2", "-O0", "-O1", "-O3", "-Os", "-O2 -mllvm -fermata-disable=elide",
          "-O2 -mllvm -fermata-poison", "-O2 -ffunction-sections -fuse-ld=lld -Wl,--icf=all",
          "-O2 -flto=thin -fuse-ld=lld", "-O2 -mllvm -fermata-cache=global"]


class Body:
    def __init__(self, dice, callees, rare_kinds):
        self.dice, self.callees, self.rare_kinds, self.names = dice, callees, rare_kinds, 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def value(self, scope):
        dice = self.dice
        a, b = dice.choice(scope), dice.choice(scope)
        return dice.choice(["fresh()", "fresh()", str(dice.randrange(200)), a, f"{a} + 3",
                            f"({a} ^ {b})", f"{a} % 7 * 5", f"{a} + fresh()"])

    def wait(self, scope, before=""):
        dice = self.dice
        awaited = "Park{}"
        if self.callees and (before or dice.random() < 0.4):
            awaited = f"{dice.choice(self.callees)}({self.value(scope)}, int({self.value(scope)}))"
        shows = " ".join(f"SHOW({name})" for name in scope)
        return f"NOTE({shows}) {before}co_await {awaited}; DROP"

    def statement(self, scope, depth):
        """Adds what it declares to `scope`."""
        dice, name, value = self.dice, self.name(), self.value(scope)
        old = dice.choice([each for each in scope if not each.startswith("i")])
        kind = dice.choice(("ssspaAwwwruuc=tbli" if depth < 2 else "spawwu=t") + self.rare_kinds)
        if kind == "m":
            return [f"{dice.choice(['', 'if (fresh() % 2) '])}bump({old});"]
        if kind == "x":
            array = old.partition("[")[0]
            return [f"{array}[fresh() % 2] = {value};" if "[" in old else f"++{old};"]
        if kind == "j":
            is_in_loop = any(each.startswith("i") for each in scope)
            jump = dice.choice(["break", "continue"]) if is_in_loop else "co_return 0"
            return [f"if (fresh() % 5 == 0) {{ {old} = {value}; {jump}; }}"]
        if kind == "o":
            pair = old.partition(".")[0]
            return [f"if (fresh() % 2) {pair} = Pair{{{value}, 4}};" if "." in old else
                    f"switch (fresh() % 3) {{ case 0: {old} = 1; break; case 1: {old} += 2; }}"]
        if kind == "s":
            scope.append(name)
            return [f"{dice.choice(['long', 'long', 'int', 'short'])} {name} = {value};"]
        if kind == "p":
            line = f"Pair {name}{{{value}, int({self.value(scope)})}};"
            scope += [f"{name}.left", f"{name}.right"]
            return [line]
        if kind in "aA":
            scope += [f"{name}[0]", f"{name}[1]"]
            return [f"long {name}[2] = {{{value}, fresh()}};", *[f"touch({name});"] * (kind == "A")]
        if kind == "r" and self.callees:
            line = self.wait(scope, f"long {name} = ")
            scope.append(name)
            return [line]
        if kind in "wr":
            return [self.wait(scope)]
        if kind == "t" and old.endswith(("]", "left")):
            return [f"touch(&{old});"]
        if kind in "=t":
            return [f"{old} = {value};"]
        if kind == "c":
            return [f"if (fresh() % 3) {old} = {value};"]
        if kind == "u":
            return [f"sink = {old};"]
        if kind == "l":
            counter = f"i{name}"
            return [f"for (int {counter} = 0; {counter} < 2 + zero; ++{counter})",
                    *self.block([*scope, counter], depth + 1)]
        if kind == "i":
            return ["if (fresh() % 2)", *self.block(scope, depth + 1),
                    "else", *self.block(scope, depth + 1)]
        return self.block(scope, depth + 1)

    def block(self, outer, depth):
        scope, lines = list(outer), ["{"]
        for _ in range(self.dice.randint(2, 5) if depth else self.dice.randint(5, 11)):
            lines += self.statement(scope, depth)
        lines.append(self.wait(scope))
        lines += [f"sink = {name};" for name in scope if self.dice.random() < 0.4]
        return [*lines, *[f"co_return {self.value(scope)};"] * (depth == 0), "}"]


def generate(seed):
    dice = random.Random(seed)
    rare_kinds = "mxjo" if seed >= 1000 else ""
    lines, callees = [], []
    for number in reversed(range(dice.randint(2, 3))):
        lines.append(f"{dice.choice(['', 'static', '[[gnu::noinline]]'])} "
                     f"Task f{number}(long key, int count)")
        lines += Body(dice, callees[-1:], rare_kinds).block(["key", "count"], 0)
        callees.append(f"f{number}")
    return PRELUDE + "\n".join(lines) + "\n" + MAIN


def read_truth(text):
    """For each stop, the places and variables from the innermost task to the outermost."""
    return [[(place, dict(pair.split("=") for pair in pairs))
             for place, *pairs in map(str.split, reversed(stop.splitlines()))]
            for stop in text.split("stop\n")[1:]]


def flatten(name, text):
    """The scalars in a value as gdb prints it."""
    if not text.startswith("{"):
        return [(name, text)]
    parts = [part.rpartition(" = ") for part in text.strip("{}").split(", ")]
    return [(f"{name}.{member}" if member else f"{name}[{n}]", value)
            for n, (member, _, value) in enumerate(parts)]


def check_stop(truth, shown):
    """Returns how many values were shown."""
    chain, _, tasks = shown.partition("TASKS\n")
    links = re.findall(r"#\d+ (f\d).* suspended at \S+:(\d+) .*\n((?: {6}.*\n)*)", chain)
    places = [place for place, _ in truth]
    assert [f"{name}:{line}" for name, line, _ in links] == places, (truth, shown)
    listed = re.findall(r"^ +1 (f\d).* at \S+:(\d+) ", tasks, re.M)
    assert sorted(map(":".join, listed)) == sorted(places), (truth, shown)
    assert f"\n{len(places)} suspended" in tasks, (truth, shown)
    count = 0
    for (place, values), (_, _, text) in zip(truth, links):
        for variable, printed in re.findall(r"(\S.*?) = (.*)", text):
            if printed == "<optimized out>" or " (bytes " in variable:
                continue
            for name, value in flatten(variable, printed):
                true = values.get(name)
                assert value == true, f"{place}: {name} = {value}, not {true}"
                count += 1
    return count


def check(seed, folder, stock, fermata, gdb):
    source, program = folder / f"{seed}.cpp", folder / "program"
    source.write_text(generate(seed))
    common = [source, "-w", "-I", Path(__file__).parents[2] / "support", "-o", program]
    subprocess.check_call([*stock, "-DTRUTH", *common])
    truth = read_truth(subprocess.check_output([program], text=True))[:40]
    subprocess.check_call([*fermata, "-g", *LEVELS[seed % len(LEVELS)].split(), *common])
    steps = ["echo STOP\\n", "fermata-bt parked", "echo TASKS\\n", "fermata-tasks", "continue"]
    commands = [word for step in ["break stop", "run", *steps * len(truth)]
                for word in ("-ex", step)]
    stops = subprocess.check_output([*gdb, *commands, program], text=True).split("STOP\n")[1:]
    return len(truth), sum(check_stop(*pair) for pair in zip(truth, stops, strict=True))


def main():
    folder, seeds, *rest = sys.argv[1:]
    commands = [list(words) for is_gap, words in groupby(rest, "--".__eq__) if not is_gap]
    Path(folder).mkdir(exist_ok=True)
    stops = values = failures = 0
    bounds = [list(map(int, part.split("-"))) for part in seeds.split(",")]
    for seed in (seed for part in bounds for seed in range(part[0], part[-1] + 1)):
        try:
            more_stops, more_values = check(seed, Path(folder), *commands)
            stops, values = stops + more_stops, values + more_values
        except AssertionError as error:
            print(f"seed {seed} ({LEVELS[seed % len(LEVELS)]}): {error}", flush=True)
            failures += 1
    print(f"{values} true values at {stops} stops")
    return 1 if failures or values < stops else 0


if __name__ == "__main__":
    sys.exit(main())
