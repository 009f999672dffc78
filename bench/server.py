#!/usr/bin/env python3
"""Compares compile commands on the HTTP server of http/, which wrk drives over loopback.

Exits with 1 if a build or a run fails, or if a reply is wrong.
"""

import argparse
import re
import resource
import socket
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from compare import CACHEGRIND, HERE, INSTRUCTIONS, Failure, compile_cached, find_number, run
from setups import Figures, Setup, build_heap_counter, find_setups, make_parser, report

HOST, TARGET, REPLY = "127.0.0.1", "/users/19", b'{"name":"user 48670","spent":108133}\n'
CONNECTIONS, IDLE_CONNECTIONS = 32, 5000
MICROSECONDS = {"us": 1, "ms": 1e3, "s": 1e6}


@dataclass
class Server:
    process_id: int
    port: int
    # These are known once it has ended.
    served: int = 0
    errors: str = ""


@contextmanager
def serving(command: Sequence[str | Path], environment: dict[str, str]) -> Iterator[Server]:
    with subprocess.Popen(command, env=environment, text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout
        server = Server(process.pid, int(process.stdout.readline() or 0))
        try:
            if server.port:
                yield server
        finally:
            served, server.errors = process.communicate()
            if process.returncode:
                raise Failure(f"the server exited with {process.returncode}\n{server.errors}")
        server.served = int(served)


def ask(server: Server) -> socket.socket:
    """Returns a connection that has had one right reply."""
    connection = socket.create_connection((HOST, server.port), timeout=60)
    connection.sendall(f"GET {TARGET} HTTP/1.1\r\n\r\n".encode())
    reply = b""
    while not reply.endswith(b"}\n") and (more := connection.recv(4096)):
        reply += more
    if not reply.endswith(REPLY):
        raise Failure(f"a wrong reply: {reply!r}")
    return connection


def load(server: Server, seconds: int) -> str:
    ask(server).close()
    output = run(["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--latency", "--timeout",
                  "30s", f"http://{HOST}:{server.port}{TARGET}"]).stdout
    if "Non-2xx" in output or "Socket errors" in output:
        raise Failure(f"wrk saw errors:\n{output}")
    return output


def count(command: list[str | Path], pattern: str, environment: dict[str, str],
          seconds: int) -> float:
    with serving(command, environment) as idle:
        ask(idle).close()
    with serving(command, environment) as busy:
        load(busy, seconds)
    return ((find_number(pattern, busy.errors) - find_number(pattern, idle.errors))
            / (busy.served - idle.served))


def speed(binary: Path, setup: Setup, threads: int, seconds: int) -> tuple[float, float]:
    """Requests a second, and the 99th percentile of their latency in microseconds."""
    with serving([binary, str(threads)], setup.environment()) as server:
        output = load(server, seconds)
    slow = re.findall(r"99%\s+([\d.]+)(\w+)", output)[0]
    return find_number(r"Requests/sec:\s+(\d+)", output), float(slow[0]) * MICROSECONDS[slow[1]]


def resident_kib(binary: Path, setup: Setup, threads: int) -> float:
    with serving([binary, str(threads)], setup.environment()) as server, ExitStack() as stack:
        for _ in range(IDLE_CONNECTIONS):
            stack.enter_context(ask(server))
        status = Path(f"/proc/{server.process_id}/status").read_text()
    return find_number(r"^VmRSS:\s+(\d+)", status)


def measure(options: argparse.Namespace) -> Figures:
    setups = find_setups(options)
    first, *others = sorted((HERE / "http").glob("*.cpp"))

    def build(command: tuple[str, ...]) -> Path:
        return compile_cached([*command, "-std=c++20", "-DNDEBUG", "-pthread", *map(str, others)],
                              first, options.cache)

    commands = list({setup.command for setup in setups})
    with ThreadPoolExecutor(2) as pool:
        built = dict(zip(commands, pool.map(build, commands)))
    binaries = {setup: built[setup.command] for setup in setups}

    figures: Figures = {}
    if "instructions" in options.metrics:
        figures["instructions for each request"] = {"1 thread": {
            setup.name: count([*CACHEGRIND, binary], INSTRUCTIONS, setup.environment(),
                              options.seconds) for setup, binary in binaries.items()}}
    if "allocs" in options.metrics:
        counter = build_heap_counter(options.cache)
        figures["heap allocations for each request"] = {"1 thread": {
            setup.name: count([binary], r"^heap (\d+)", setup.environment(counter), 1)
            for setup, binary in binaries.items() if not setup.allocator}}
    for threads, row in ((1, "1 thread"), (2, "2 threads")):
        if "speed" in options.metrics:
            rounds = [{setup.name: speed(binary, setup, threads, options.seconds)
                       for setup, binary in binaries.items()} for _ in range(options.runs)]
            for index, title in enumerate(["requests a second", "p99 latency in microseconds"]):
                figures.setdefault(f"{title}, median of the interleaved runs", {})[row] = {
                    name: statistics.median(results[name][index] for results in rounds)
                    for name in rounds[0]}
        if "memory" in options.metrics:
            figures.setdefault(f"resident KiB with {IDLE_CONNECTIONS} idle connections", {})[
                row] = {setup.name: resident_kib(binary, setup, threads)
                        for setup, binary in binaries.items()}
    return figures


def main() -> None:
    parser = make_parser(__doc__, ["instructions", "allocs", "speed", "memory"])
    add = parser.add_argument
    add("--runs", type=int, choices=range(1, 100), default=3, metavar="N",
        help="timed runs of each server (default: 3)")
    add("--seconds", type=int, choices=range(1, 200), default=3, metavar="N",
        help="the length of each run (default: 3)")
    # The server inherits this limit, and needs a file for each connection.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    report(parser.parse_args(), measure, has_summary=False)


if __name__ == "__main__":
    main()
