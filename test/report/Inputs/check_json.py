"""Checks the JSON report on server.cpp, given on standard input."""

import itertools
import json
import sys

report = json.load(sys.stdin)
assert report["version"] == 1
coroutines = {each["name"]: each for each in report["coroutines"]}

for each in coroutines.values():
    assert each["frame_size"] % each["alignment"] == 0
    taken = [set(range(field["offset"], field["offset"] + field["size"]))
             for field in each["fields"]]
    assert each["padding"] == each["frame_size"] - len(set().union(*taken))
    for suspend, total in enumerate(each["live_bytes"]):
        live = [places for places, field in zip(taken, each["fields"])
                if suspend in field["live_at"]]
        assert total == sum(map(len, live))
        assert all(a.isdisjoint(b) for a, b in itertools.combinations(live, 2))

serve = coroutines["serve(long)"]
assert (serve["symbol"], serve["line"]) == ("_Z5servel", 30)
assert serve["file"].endswith("Inputs/server.cpp")
assert serve["suspends"][serve["peak_suspend"]]["line"] == 39
fields = {field["name"]: field for field in serve["fields"]}
for name, kind, lines in [("header", "local", [35]), ("reply", "local", [39]),
                          ("read_request(long)", "child", [31]), ("parse(long)", "child", [35])]:
    assert fields[name]["kind"] == kind
    assert [serve["suspends"][n]["line"] for n in fields[name]["live_at"]] == lines
assert (fields["header"]["size"], fields["reply"]["size"]) == (200, 1000)

assert [(call["callee"], call["line"], call["elided"], call["reason"])
        for call in serve["calls"]] == [("read_request(long)", 31, True, ""),
                                        ("parse(long)", 35, True, ""),
                                        ("log_line(long)", 39, False, "it is marked noinline")]
[caller] = report["functions"]
assert (caller["name"], [call["storage"] for call in caller["calls"]]) == ("run_once()", ["stack"])
