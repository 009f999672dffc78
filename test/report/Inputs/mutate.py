"""usage: mutate.py FERMATA OBJECT RUNS SEED

Damages an object and its record at random. The tool may accept or refuse each
result, but nothing else.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ODD_VALUES = [None, True, -1, 0, 1, 2, 0.5, 2**31, 2**32, 2**63, 2**64 - 1, 1e308, "", "<\0\x1b",
              [], {}, [[]], [[0, 2**32 - 1]], [[2, 1]], [[0, 1], [0, 1]]]


def slots(value):
    """Each container in a JSON value, with each of its keys."""
    keys = range(len(value)) if isinstance(value, list) else value
    for key in keys if isinstance(value, (list, dict)) else ():
        yield value, key
        yield from slots(value[key])


def damage_values(text, dice):
    record = json.loads(text)
    container, key = dice.choice(list(slots(record)))
    if dice.random() < 0.2:
        del container[key]
    else:
        container[key] = dice.choice(ODD_VALUES)
    return json.dumps(record).encode()


def damage_bytes(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 8)):
        at = dice.randrange(len(data))
        data[at] = dice.choice([dice.randrange(256), dice.choice(data)])
    return data[:dice.randrange(len(data))] if dice.random() < 0.1 else data


def main(fermata, original, runs, seed):
    dice = random.Random(seed)
    record = subprocess.check_output([fermata, "report", "--json", original])
    seeds = [(damage_values, record), (damage_bytes, record),
             (damage_bytes, Path(original).read_bytes())]
    commands = [["report"], ["report", "--show=.", "--max-frame=99"], ["diff", original],
                ["report", original, "--json", "--html=-", "--require-elided=."]]
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        damaged = Path(scratch, "damaged")
        for run in range(int(runs)):
            damage, data = dice.choice(seeds)
            damaged.write_bytes(damage(data, dice))
            done = subprocess.run([fermata, *dice.choice(commands), damaged], capture_output=True)
            refused = done.returncode == 1 and b"fermata: error: " in done.stderr
            assert refused or done.returncode == 0, (run, done)
            outcomes["refused" if refused else "accepted"] += 1
    assert len(outcomes) == 2, outcomes
    print(dict(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
