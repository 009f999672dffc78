"""What debug information says of the frames of one coroutine."""

from dataclasses import dataclass, field

from .debugger import Member, Struct


def parse_states(text: str) -> list[range]:
    bounds = (part.split("-") for part in text.split(","))
    return [range(int(first), int(last) + 1) for first, last in bounds]


def live_in(state: int, rows: list[tuple[list[range], Member]]) -> list[Member]:
    return [member for states, member in rows if any(state in part for part in states)]


@dataclass
class Layout:
    size: int
    has_table: bool = False
    state: Member | None = None
    promise: Member | None = None
    heap_flag: Member | None = None
    uses_global_new: bool = False
    family: str = ""
    places: dict[int, tuple[str, int]] = field(default_factory=dict)
    locals: list[tuple[list[range], Member]] = field(default_factory=list)
    children: list[tuple[list[range], Member]] = field(default_factory=list)

    @staticmethod
    def from_table(table: Struct) -> "Layout":
        """docs/debugging.md lists the rows. Later releases may add others."""
        layout = Layout(table.size, has_table=True)
        file = ""
        for member in table.members:
            kind, _, rest = member.name.partition(" ")
            first, _, second = rest.partition(" ")
            if kind == "file":
                file = rest
            elif kind == "family":
                layout.family = rest
            elif kind == "suspend":
                layout.places[int(first)] = file, int(second)
            elif kind == "local":
                layout.locals.append((parse_states(first), member._replace(name=second)))
            elif kind == "child":
                layout.children.append((parse_states(first), member))
        rows = {member.name: member for member in table.members}
        layout.state, layout.promise = rows.get("state"), rows.get("promise")
        layout.heap_flag, layout.uses_global_new = rows.get("heap"), "global" in rows
        return layout

    @staticmethod
    def from_frame_type(frame: Struct) -> "Layout":
        """For clang's own lowering, and Fermata's first release."""
        members = {member.name: member for member in frame.members}
        return Layout(frame.size, state=members.get("__coro_index"),
                      promise=members.get("__promise"))
