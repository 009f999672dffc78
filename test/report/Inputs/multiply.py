"""usage: multiply.py COUNT < REPORT

Prints a report of that many variants of the first coroutine, with names as templates have them.
"""

import json
import sys

report = json.load(sys.stdin)
first, report["coroutines"] = report["coroutines"][0], "HERE"
before, after = json.dumps(report).split('"HERE"')
print(before, end="")
for n in range(int(sys.argv[1])):
    types = ", ".join(f"library::detail::wrapper<app::type{n * k % 997}>" for k in range(6))
    print("," if n else "[", json.dumps({
        **first, "name": f"Result{n % 7} {'cC'[n % 2]}opy{n:04}<{types}>({types})",
        "symbol": f"copy{n}", "frame_size": first["frame_size"] + 16 * n,
        "calls": [{**call, "count": n} for call in first["calls"]]}, separators=",:"))
print("]" + after)
