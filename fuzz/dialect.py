"""Rewrites the IR of LLVM 22, in which the fuzzer and the tests are written, for other versions.

usage: dialect.py MAJOR < IN > OUT
"""

import re
import sys


def for_version(text: str, major: int) -> str:
    """Keeps each line in its place."""
    if major < 22:
        # An unnamed result would take the number of the next value.
        text = re.sub(r"^( *)(?=call void .*@llvm\.coro\.end\b)",
                      lambda at: f"{at[1]}%resumed.{at.start()} = ", text, flags=re.M)
        text = re.sub(r"\bvoid( (\(ptr, i1, \.{3}\) )?@llvm\.coro\.end(\.async)?\()", r"i1\1", text)
        text = re.sub(r"(call void @llvm\.lifetime\.[\w.]+\()(?=ptr)", r"\1i64 -1, ", text)
        text = re.sub(r"(declare void @llvm\.lifetime\.[\w.]+\()(?=ptr)", r"\1i64, ", text)
    if major < 21:
        text = text.replace("captures(none)", "nocapture")
    return text


if __name__ == "__main__":
    sys.stdout.write(for_version(sys.stdin.read(), int(sys.argv[1])))
