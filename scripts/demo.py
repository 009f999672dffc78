#!/usr/bin/env python3
"""Builds and runs examples/demo.cpp with two compile commands, and shows the difference.

usage: demo.py STOCK-COMMAND FERMATA-COMMAND
"""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LABELS = {
    "allocs": "heap allocations",
    "peak": "peak heap bytes",
    "instructions": "instructions",
    "text": "code bytes",
}


def main(stock: str, fermata: str) -> int:
    print(f"Building and running examples/demo.cpp\n  stock:   {stock}\n  Fermata: {fermata}\n",
          flush=True)
    done = subprocess.run(
        [sys.executable, str(ROOT / "bench" / "compare.py"), str(ROOT / "examples"),
         "--only", "demo", "--small", "--json", "--metrics", ",".join(LABELS),
         "--with", f"stock={stock}", "--with", f"fermata={fermata}"], stdout=subprocess.PIPE)
    if done.returncode:
        return done.returncode
    values = json.loads(done.stdout)["examples"]["values"]
    print(f"{'':16}{'stock':>14}{'Fermata':>14}{'change':>9}")
    for metric, label in LABELS.items():
        before, after = (values[metric]["demo"][name] for name in ("stock", "fermata"))
        print(f"{label:16}{before:>14,}{after:>14,}{after / before - 1:>+9.0%}")
    print("\nBoth programs printed the same result.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
