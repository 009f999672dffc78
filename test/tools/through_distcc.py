"""Runs clang++ with Fermata on a distcc server of its own, and prints that server's log.

usage: through_distcc.py PLUGIN-FOLDER ARGUMENT...
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def relay(log, until):
    for line in log:
        print(line, end="", file=sys.stderr)
        if until in line:
            return
    sys.exit("distccd has ended")


def main(home, *arguments):
    compiler, port = shutil.which("clang++"), free_port()
    # The server gives up root, and must still read the plugin. lit's own TMPDIR is private.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        os.chmod(scratch, 0o755)
        home = shutil.copytree(home, Path(scratch, "fermata"))
        Path(scratch, "compilers").write_text(compiler + "\n")
        with subprocess.Popen(
                ["distccd", "--daemon", "--no-detach", "--log-stderr", "--log-level=info",
                 "--jobs=1", "--listen=127.0.0.1", "--allow=127.0.0.1", f"--port={port}"],
                env={"PATH": os.environ["PATH"], "DISTCC_CMDLIST": f"{scratch}/compilers"},
                stderr=subprocess.PIPE, text=True, start_new_session=True) as server:
            try:
                relay(server.stderr, until="listening on")
                subprocess.run(
                    ["distcc", compiler, "--config", f"{home}/fermata.cfg", *arguments], check=True,
                    env={**os.environ, "DISTCC_HOSTS": f"127.0.0.1:{port}", "DISTCC_DIR": scratch,
                         "DISTCC_FALLBACK": "0", "DISTCC_SKIP_LOCAL_RETRY": "1"})
                relay(server.stderr, until="COMPILE_")
            finally:
                os.killpg(server.pid, signal.SIGTERM)  # Its workers too.


if __name__ == "__main__":
    main(*sys.argv[1:])
