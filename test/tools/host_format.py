"""lit's format of shell tests, where %s of an IR test is a copy that the LLVM under test reads."""

import copy
from pathlib import Path

import lit.formats
from dialect import for_version


class HostTest(lit.formats.ShTest):
    def execute(self, test, lit_config):
        source = Path(test.getSourcePath())
        if source.suffix == ".ll":
            written = source.read_text()
            text = for_version(written, test.config.llvm_major)
            if text != written:
                rewritten = Path(test.getExecPath())
                rewritten.parent.mkdir(parents=True, exist_ok=True)
                rewritten.write_text(text)
                # Last, since other substitutions hold %s.
                test.config = copy.copy(test.config)
                test.config.substitutions = [*test.config.substitutions, (r"%s\b", str(rewritten))]
        return super().execute(test, lit_config)
