"""Runs in gdb. Steps through steps.cpp, and checks each variable at each instruction."""

import gdb

# The line that initializes each variable, and the values that it has after that.
EXPECTED = {
    "request": (0, ["8888"]),
    "constant": (29, ["9002"]),
    "first": (30, ["1111"]),
    "second": (34, ["2222"]),
    "early": (39, ["{3333, 3333, 3333, 3333}"]),
    "late": (44, ["{4444, 4444, 4444, 4444}"]),
    "pair.left": (45, ["5555"]),
    "pair.right": (45, ["6666"]),
    "square": (52, ["7000", "7001"]),
    "__promise.tag": (0, ["9000"]),
}
shown_at = {name: set() for name in EXPECTED}


def check(frame):
    frame.select()
    line = frame.find_sal().line
    for name, (first_line, values) in EXPECTED.items():
        try:
            text = str(gdb.parse_and_eval(name))
        except gdb.error:
            continue
        if line > first_line and "optimized out" not in text:
            shown_at[name].add(line)
            if text not in values:
                print(f"WRONG: {name} = {text} at line {line}, address {frame.pc():#x}")


def resumed_frame():
    frame = gdb.newest_frame()
    while frame and ".resume" not in (frame.name() or ""):
        frame = frame.older()
    return frame


gdb.execute("set suppress-cli-notifications on")
gdb.execute("tbreak stop_here")
gdb.execute("run")
end = gdb.Breakpoint("finished")
while not end.hit_count:
    if frame := resumed_frame():
        check(frame)
    gdb.execute("stepi", to_string=True)
for name, lines in shown_at.items():
    print(f"{name} is shown at", *sorted(lines), end=".\n")
