"""Fails if a pseudo probe in an assembly file names a function that has no descriptor."""

import re
import sys
from pathlib import Path

# A descriptor is a function's GUID, its checksum, the length of its name, and the name.
DESCRIPTOR = re.compile(r"\.quad\s+(-?\d+).*\n\s*\.quad.*\n\s*\.(?:byte|ascii).*\n\s*\.ascii")
# A probe has the GUID of its function, and one after each "@" for the inlined calls.
GUID_IN_PROBE = re.compile(r"(?:\.pseudoprobe\s+|@ )(\d+)")


def main(path):
    assembly = Path(path).read_text()
    described = {int(guid) % 2**64 for guid in DESCRIPTOR.findall(assembly)}
    probes = re.findall(r"\.pseudoprobe\s.*", assembly)
    if not probes:
        return "there are no probes"
    for probe in probes:
        for guid in GUID_IN_PROBE.findall(probe):
            if int(guid) not in described:
                return f"{guid} has no descriptor: {probe}"
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
