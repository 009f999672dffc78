"""Operations on the owner of a coroutine, which are valid in any order.

Only the holder of an owner resumes or destroys its coroutine, and each
operation accepts an owner that is empty or done.
"""

from choices import Choices
from cxx.model import Lines, braced

from .calls import call
from .effects import lent_elements
from .model import Owner, Scope
from .options import Option, choose


def _step(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    if scope.may_transfer and not owner.type.complete_only and choices.chance(
            "awaited", 0.6):
        return [f"co_await {owner};"]
    return [f"{owner}.step();"]


def _read(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    return [f"mix({owner}.value());"]


def _drain(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    return braced(f"for (u64 I = 0; I < 2 + X % 4 && {owner}.live(); ++I)",
                  _step(choices, scope, owner) + _read(choices, scope, owner))


def _call_back(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    return braced("", ["HandmadeFrame Next;", f"{owner}.step(Next.handle());"])


def borrow(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    """Uses what the coroutine lends, by indices that are secretly all equal."""
    counters = ["I = 0", "Read = hidden(X)"]
    body: Lines = []
    for turn, element in enumerate(lent_elements(scope)):
        lent = f"Lent{turn}"
        counters += [f"At{turn} = hidden(X)", f"Stop{turn} = hidden(X >> {2 * turn} & 3)"]
        body += [f"{owner}.step();", f"auto *{lent} = {owner}.borrow<{element}>();",
                 f"if (!{lent}) break;",
                 f"{lent}[At{turn} & 3] = {choices.number(element, 1, 99)};",
                 f"if (I == Stop{turn}) {{ mix(u64({lent}[Read & 3])); break; }}"]
    return braced(f"for (u64 {', '.join(counters)};; ++I)", body)


def _reset(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    return [f"{owner}.reset();"]


def _replace(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    sources = [f"{owner.type}::unpark()"]
    sources += [f"moved({other})" for other in scope.owners
                if other.type == owner.type]
    makers = [callee for callee in scope.callees if callee.returns == owner.type]
    if makers and choices.chance("fresh", 0.6):
        sources = [call(choices, scope, choices.among("callee", makers))]
    return [f"{owner} = {choices.among('source', sources)};"]


def _swap(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    others = [other for other in scope.owners if other.type == owner.type]
    return [f"{owner}.swap({choices.among('other', others)});"]


def _park(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    how = choices.weighted("how", [(4, "park"), (1, "parkInAssembly"),
                                   (1.5, "parkIfMemoryIsShort")])
    return [f"{owner}.{how}();"]


def _pass_on(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    takers = [callee for callee in scope.callees
              if any(parameter.owns == owner.type for parameter in callee.parameters)]
    if not takers:
        return _step(choices, scope, owner)
    return [call(choices, scope, choices.among("callee", takers)) + ";"]


def operation(choices: Choices, scope: Scope, owner: Owner) -> Lines:
    options: list[Option[[Choices, Scope, Owner]]] = [
        (6, _step), (2, _read), (3, _drain), (0.3, borrow), (0.5, _reset),
        (1.5 * owner.type.transfers, _call_back), (1, _replace), (0.5, _swap),
        (2, _park), (2, _pass_on)]
    lines = choose(choices, scope, options)(choices, scope, owner)
    if choices.chance("guarded", 0.15):
        return braced(f"if ({scope.condition(choices)})", lines)
    return lines
