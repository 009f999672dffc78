"""Makes clang's IR of clang-shapes.cpp destroy the return object wherever it frees the frame."""

import re
import sys

text = sys.stdin.read()
[result] = re.findall(r"(%\S+) = alloca %struct\.Draft", text)
sys.stdout.write(re.sub(r".* = call ptr @llvm\.coro\.free",
                        rf"  call void @_ZN5DraftD1Ev(ptr {result})\n\g<0>", text))
