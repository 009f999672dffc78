"""Builds benchmark programs with Fermata, and compares their checksums with stock's.

usage: same_as_stock.py CACHE STOCK FERMATA FOLDER NAME... -- FLAG...

Leaves NAME.o and NAME in FOLDER. The link never has the plugin. The reference is stock
at -O0, which optimizes no frame and builds fastest.
"""

import shlex
import sys
from pathlib import Path

BENCH = Path(__file__).resolve().parents[2] / "bench"
sys.path.insert(0, str(BENCH))
from compare import DIRECTIVE, Failure, compile_cached, run  # noqa: E402


def main(cache, stock, fermata, folder, *rest):
    names, flags = rest[:rest.index("--")], rest[rest.index("--") + 1:]
    if not names:
        sys.exit(__doc__)
    stock, fermata = shlex.split(stock), shlex.split(fermata)
    for path in (cache, folder):
        Path(path).mkdir(parents=True, exist_ok=True)
    for name in names:
        source, = BENCH.glob(f"*/{name}.cpp")
        program = Path(folder, name)
        run([*fermata, *flags, "-c", source, "-o", f"{program}.o"])
        run([*stock, *flags, f"{program}.o", "-o", program])
        reference = compile_cached(stock, source, Path(cache))
        for size in ("0", dict(DIRECTIVE.findall(source.read_text()))["small-size"]):
            actual, expected = run([program, size]), run([reference, size])
            if actual.stderr or actual.stdout != expected.stdout:
                sys.exit(f"{program} {size} printed\n{actual.stdout}{actual.stderr}"
                         f"but stock's build printed\n{expected.stdout}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except Failure as failure:
        sys.exit(str(failure))
