"""Runs commands, and remembers them so that a failure can be replayed."""

import shlex
import subprocess
from pathlib import Path

Command = list[str]

TIMEOUT_SECONDS = 60


class Failure(Exception):
    """Its first line is a summary."""


def _headline(errors: str) -> str:
    """The first error, which may follow a list of includes, or the first line."""
    lines = errors.split("\n")
    return next((line for line in lines if "error: " in line), lines[0])[:300]


class Shell:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.history: list[str] = []

    def run(self, command: Command, output: str | None = None) -> None:
        """Runs in the folder, with standard output in the file `output`."""
        line = shlex.join(command) + (f" > {output}" if output else "")
        self.history.append(line)
        program = Path(command[0]).name
        try:
            result = subprocess.run(
                command, cwd=self.folder, stdin=subprocess.DEVNULL,
                capture_output=True, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            raise Failure(f"{program} timed out\n{line}") from None
        except OSError as error:
            raise Failure(f"cannot run {program}: {error}\n{line}") from None
        if output:
            (self.folder / output).write_bytes(result.stdout)
        if result.returncode:
            errors = result.stderr.decode(errors="replace")
            first = _headline(errors)
            raise Failure(f"{program} ended with status {result.returncode}: "
                          f"{first}\n{line}\n{errors}")
