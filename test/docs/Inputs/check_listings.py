"""usage: check_listings.py MARKDOWN PRINTED SOURCE

A fenced block of C++ must be part of SOURCE. Any other starts with a heading of PRINTED, and must
be part of the text under it. A line of three dots stands for lines that are left out.
"""

import re
import sys
from pathlib import Path

HEADING = re.compile(r"^(\*\*\* .* \*\*\*)\n", re.M)
LEFT_OUT = re.compile(r" +; preds = .*| #\d+|, align \d+|, !\S+ !\d+"
                      r"|\b(tail|noundef|nonnull|fastcc|inbounds|nuw|nsw|internal|dso_local"
                      r"|align \d+|dereferenceable\(\d+\)) ")


def lines_of(text):
    return "".join(f"\n{line}" for line in text.splitlines() if line) + "\n"


def check(listing, whole, name):
    whole, position = lines_of(whole), 0
    for part in map(lines_of, re.split(r"^ *\.\.\.$", listing, flags=re.M)):
        position = whole.find(part, position)
        if position < 0:
            sys.exit(f"{name} does not have these lines here:{part}")
        position += len(part) - 1


markdown, printed, source = (Path(name).read_text() for name in sys.argv[1:])
parts = HEADING.split(LEFT_OUT.sub("", printed))
phases = dict(zip(parts[1::2], parts[2::2]))
blocks = re.findall(r"^```(\w*)\n(.*?)^```$", markdown, re.M | re.S)
assert blocks, "no listings"
for language, block in blocks:
    if language == "cpp":
        check(block, source, "the source")
    else:
        _, heading, listing = HEADING.split(block)
        check(listing, phases[heading], heading)
