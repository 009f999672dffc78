"""Runs a compiler that must refuse its input cleanly, and prints what it said.

Clean means exit status exactly 1 and no sign of a crash.
"""

import re
import subprocess
import sys

CRASH = r"Stack dump|PLEASE submit a bug report|LLVM ERROR|error in backend|due to signal"


def main(command):
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True, errors="replace")
    if done.returncode != 1 or re.search(CRASH, done.stderr):
        sys.exit(f"{done.stderr}\nnot a clean refusal (exit status {done.returncode})")
    print(done.stderr, end="")


if __name__ == "__main__":
    main(sys.argv[1:])
