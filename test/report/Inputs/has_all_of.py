"""usage: has_all_of.py OLD < NEW

Checks that the JSON in NEW differs from that in OLD only by further members.
"""

import json
import sys


def check(old, new):
    if isinstance(old, dict):
        for key in old:
            check(old[key], new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            check(*pair)
    else:
        assert old == new, (old, new)


with open(sys.argv[1], encoding="utf-8") as file:
    check(json.load(file), json.load(sys.stdin))
