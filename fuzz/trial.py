"""Tries one program: builds it each way, and compares the traces."""

import json
import shutil
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

import kinds
import remarks
from builds import REFERENCE, Build, Traits, with_cache
from choices import Choices
from commands import Failure, Shell
from toolchain import COMMON, Toolchain

RECORD = "case.json"


@dataclass(frozen=True)
class Case:
    kind: str
    seed: int
    revoke_share: float
    # The reducer's part: choices that are undone, and the one build to try.
    undone: list[str] = field(default_factory=list)
    only: str = ""
    thread_share: float = 0

    def choices(self) -> Choices:
        return Choices(self.seed, frozenset(self.undone))


@dataclass(frozen=True)
class Outcome:
    remarks: Counter[remarks.Remark]
    # The build that failed and the first line of its report, or empty.
    build: str = ""
    summary: str = ""


class Trial:
    """What the choices of a case come to."""

    def __init__(self, case: Case) -> None:
        self.case = case
        choices = case.choices()
        family = kinds.family(case.kind, case.seed)
        self.file = family.source
        self.source = family.generate(choices)
        traits = Traits.of(self.source)
        self.builds = [build for build in family.candidates(choices.at("build"), traits)
                       if case.only in ("", build.name)]
        self.threads = 0
        if not traits.is_ir and choices.chance("threads", case.thread_share):
            # A compiler may keep the address of a thread_local across a call.
            self.threads = 1 + ("thread_local" not in self.source and choices.chance("two", 0.8))
            self.builds = [with_cache(choices.at(f"cache/{build.name}"), build)
                           for build in self.builds]
        self.revokes = choices.chance("revoke", case.revoke_share)
        self.choices_made = list(dict.fromkeys(choices.made))

    def run(self, tools: Toolchain, destination: Path | None) -> Outcome:
        """Keeps the files of a failure in `destination`."""
        shell = Shell(tools.root / f"{self.case.kind}-{self.case.seed}")
        shell.folder.mkdir()
        (shell.folder / COMMON).symlink_to(tools.root / COMMON)
        (shell.folder / self.file).write_text(self.source)

        def trace(build: Build) -> Path:
            return tools.trace(shell, self.file, build,
                               ["--revoke"] * self.revokes + ["--thread"] * self.threads)

        build = REFERENCE
        try:
            expected = trace(build)
            for build in self.builds:
                _compare(shell, expected, trace(build))
            return Outcome(remarks.read(shell.folder))
        except Failure as failure:
            if destination:
                _record(shell.folder, replace(self.case, only=build.name), tools)
                _keep(shell, f"{build.name}: {failure}", destination)
            return Outcome(remarks.read(shell.folder), build.name,
                           str(failure).splitlines()[0])
        finally:
            shutil.rmtree(shell.folder)


def _compare(shell: Shell, expected: Path, actual: Path) -> None:
    shell.history.append(f"cmp {expected.name} {actual.name}")
    if expected.read_bytes() == actual.read_bytes():
        return
    lines = [path.read_text(errors="replace").split("\n")
             for path in (expected, actual)]
    schedule = ""
    for number, (want, got) in enumerate(zip_longest(*lines), 1):
        if want != got:
            raise Failure(f"trace differs at line {number} ({schedule}): "
                          f"expected {want!r}, got {got!r}")
        if want.startswith("run "):
            schedule = want


def _record(folder: Path, case: Case, tools: Toolchain) -> None:
    record = {"case": asdict(case), "plugin": tools.plugin and str(tools.plugin),
              "extra": tools.extra, "sanitize": tools.sanitize}
    (folder / RECORD).write_text(json.dumps(record, indent=1) + "\n")


def load(folder: Path, root: Path) -> tuple[Case, Toolchain]:
    """Reads a kept failure. The toolchain works in `root`."""
    record = json.loads((folder / RECORD).read_text())
    plugin = Path(record["plugin"]) if record["plugin"] else None
    return Case(**record["case"]), Toolchain(root, plugin, record["extra"], record["sanitize"])


def _keep(shell: Shell, report: str, destination: Path) -> None:
    (shell.folder / COMMON).unlink()
    (shell.folder / "failure.txt").write_text(report + "\n")
    script = shell.folder / "replay.sh"
    script.write_text("\n".join([
        "#!/bin/sh", "set -ex", 'cd "$(dirname "$0")"', f"mkdir -p {COMMON}",
        *shell.history, ""]))
    script.chmod(0o755)
    shutil.copytree(shell.folder, destination, dirs_exist_ok=True)
