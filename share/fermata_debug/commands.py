"""The two commands. Each takes its arguments as one string, and yields lines."""

from collections import defaultdict
from typing import Hashable, Iterable, Iterator

from .census import Census, take_census
from .chains import Chains
from .debugger import CommandError, Debugger
from .frames import Frame, Frames
from .values import live_locals

BACKTRACE_HELP = """\
Show where a coroutine is suspended, its live locals, and the chain that it is part of.
Usage: fermata-bt [--full] [HANDLE]

HANDLE is a std::coroutine_handle, an object that holds one, or the address of a frame.
Without it, start from the coroutine that is running in the selected stack frame.
Each coroutine is awaited by the next; the one that you asked for has a star.
--full shortens neither names nor values."""

TASKS_HELP = """\
List the suspended coroutines of the program, with a line for each place of waiting.
Usage: fermata-tasks [--chains] [--full]

Each line has the count, the name, the place, and one frame to give to fermata-bt.
--chains counts whole chains, each from the innermost coroutine to the outermost.
--full does not shorten names."""

MAX_VALUE_LENGTH = 160


def take_options(arguments: str, *known: str) -> tuple[set[str], str]:
    options = set()
    while (word := arguments.strip().partition(" ")[0]).startswith("--"):
        if word not in known:
            raise CommandError(f"Unknown option {word}; expected {' or '.join(known)}.")
        options.add(word)
        arguments = arguments.strip()[len(word):]
    return options, arguments.strip()


def find_start(frames: Frames, expression: str) -> Frame:
    debugger = frames.debugger
    if expression:
        for frame in filter(None, map(frames.named_by, debugger.addresses_in(expression))):
            return frame
        raise CommandError(f"{expression} is not the handle of a coroutine that has symbols.")
    for activation in debugger.activations(selected_only=True):
        if found := frames.at(activation.frame or 0):
            return found
        raise CommandError("The frame of the running coroutine is optimized out here.")
    raise CommandError("No coroutine is running here; give a handle, or see fermata-tasks.")


def describe_state(frame: Frame) -> str:
    if frame.frames.is_running(frame):
        return "running"
    if frame.is_done():
        return f"done{frame.where()}"
    doubt = ", or running" if frame.frames.may_be_running(frame) else ""
    return f"suspended{frame.where()}{doubt}"


def backtrace(debugger: Debugger, arguments: str) -> Iterator[str]:
    options, expression = take_options(arguments, "--full")
    frames = Frames(debugger)
    given = find_start(frames, expression)
    chain = Chains(frames.named_by).through(given)
    for number, link in enumerate(chain):
        is_elided = any(outer.holds(link) for outer in chain[number + 1:number + 2])
        yield (f"{'*' if link is given else ' '}#{number} {link.name(bool(options))} "
               f"{describe_state(link)} (frame {link.address:#x}{', elided' if is_elided else ''})")
        for name, text in live_locals(link):
            if not options and len(text := " ".join(text.split("\n"))) > MAX_VALUE_LENGTH:
                text = text[:MAX_VALUE_LENGTH] + "..."
            yield f"      {name} = {text}"


def find_chains(suspended: list[Frame]) -> Iterator[list[Frame]]:
    by_word = {word: frame for frame in suspended
               for word in (frame.promise().start, frame.address) if word}
    chains = Chains(by_word.get)
    parents = {frame: chains.awaiter(frame) for frame in suspended}
    # A root may name the innermost coroutine, which then seems to await it. In such a cycle,
    # the innermost is the one that does not own what it seems to await.
    awaiting = set(parents.values())
    owners = {parent for frame, parent in parents.items() if parent and chains.owns(parent, frame)}
    seen: set[Frame] = set()
    for start in sorted(suspended, key=lambda frame: (frame in awaiting, frame in owners)):
        if start in seen:
            continue
        chain = {start: None}
        link = start
        while (parent := parents[link]) and parent not in chain:
            chain[link := parent] = None
        seen.update(chain)
        yield list(chain)


def count_alike(chains: Iterable[list[Frame]]) -> list[tuple[int, list[Frame]]]:
    """Each different chain, with how often it occurs. The most frequent come first."""
    places: dict[Hashable, Hashable] = {}
    groups: dict[Hashable, list[list[Frame]]] = defaultdict(list)

    def place_of(frame: Frame) -> Hashable:
        key = frame.kind, frame.state
        if key not in places:
            places[key] = tuple(frame.kind.symbols), frame.place() or frame.state
        return places[key]

    for chain in chains:
        groups[tuple(map(place_of, chain))].append(chain)
    return sorted(((len(group), group[0]) for group in groups.values()), key=lambda row: -row[0])


def describe_gaps(census: Census) -> Iterator[str]:
    kinds = {frame.kind for frame in census.suspended}
    if census.running:
        yield f"{census.running} more {'is' if census.running == 1 else 'are'} running."
    if any(frame.frames.may_be_running(frame) for frame in census.suspended):
        yield "Some may be running: a thread is in a coroutine whose frame is optimized out."
    if not all(kind.layout.state for kind in kinds):
        yield "Some lack debug information, so their lines and their awaiters are unknown."
    if not all(kind.is_certain for kind in kinds):
        yield "The linker has folded some into the same code, so their lines are unknown."
    if census.unchecked:
        yield (f"{census.unchecked} of them {'is' if census.unchecked == 1 else 'are'} not in "
               "glibc's heap or on a stack, and may have been freed.")
    if census.doubtful:
        yield f"Left out {census.doubtful} in the midst of other blocks, as likely remains."
    if census.unsearched_bytes:
        yield f"{census.unsearched_bytes:,} bytes of memory could not be searched."
    yield ("Not seen: coroutines without symbols, and those optimized into registers. "
           "A destroyed one counts if a pool has left its bytes as they were.")


def tasks(debugger: Debugger, arguments: str) -> Iterator[str]:
    options, rest = take_options(arguments, "--chains", "--full")
    if rest:
        raise CommandError("Usage: fermata-tasks [--chains] [--full]")
    if not debugger.stack_pointers():
        raise CommandError("There is neither a process nor a core file.")
    frames = Frames(debugger)
    if not frames.destroys:
        raise CommandError("No coroutine has a symbol here. Has the program been stripped?")
    census = take_census(frames)
    chains = (find_chains(census.suspended) if "--chains" in options
              else ([frame] for frame in census.suspended))
    for count, (first, *others) in count_alike(chains):
        yield (f"{count:7} {first.name('--full' in options)}{first.where()} "
               f"(frame {first.address:#x})")
        for link in others:
            yield f"{'':9} awaited by {link.name('--full' in options)}{link.where()}"
    total = len(census.suspended)
    yield f"{total} suspended coroutine{'' if total == 1 else 's'}."
    yield from describe_gaps(census)
