"""Runs clang or opt, and fails if any of LLVM's own coroutine passes changed the IR.

Those passes cannot be taken out of the pipeline. Without this check, a test could pass
because they finished what Fermata left undone.

coro-annotation-elide edits callers, outside the functions that LLVM compares. It is noticed
through coro-split, which makes the ".noalloc" variants that it needs.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

STOCK_PASSES = "coro-early,coro-split,coro-elide,coro-annotation-elide,coro-cleanup"


def main(program, *arguments):
    options = ["-print-changed=quiet", f"-filter-passes={STOCK_PASSES}"]
    if "clang" in Path(program).name:
        options = ["--start-no-unused-arguments", *(f"-mllvm={option}" for option in options),
                   "--end-no-unused-arguments"]
    done = subprocess.run([program, *options, *arguments], stderr=subprocess.PIPE)
    changes = [line for line in done.stderr.splitlines()
               if line.startswith((b"*** IR Dump After Coro", b"*** IR Deleted After Coro"))]
    sys.stderr.buffer.write(done.stderr)
    if changes:
        sys.stderr.buffer.write(b"\nstock's passes changed the IR:\n%s\n" % b"\n".join(changes))
    sys.stderr.buffer.flush()
    if changes or done.returncode < 0:
        # Dying by a signal keeps "not" from taking this for an expected error.
        os.kill(os.getpid(), signal.SIGTERM)
    return done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
