"""Declares sequences, and applies algorithms and pointer loops to their subranges."""

from string import Template

from choices import Choices
from cxx.model import Lines

from .model import Cursor, Scope, Sequence, choose_value

ELEMENT_TYPES = ["int", "u8", "char", "u16", "u64", "double", "bool"]

# In the tables, [$first, $last) is a valid range of $T that may be empty, $x and $y are
# elements, and $a is a u64. Each entry specifies every element that it leaves.
_SEARCHES = [
    "std::find($first, $last, $x)",
    "std::find_if($first, $last, isOdd)",
    "std::find_if_not($first, $last, [&]($T E) { return E < $x; })",
    "std::lower_bound($first, std::is_sorted_until($first, $last), $x)",
    "std::upper_bound($first, std::is_sorted_until($first, $last), $x)",
    "std::partition_point($first, std::find_if($first, $last, isOdd), "
    "[]($T E) { return !isOdd(E); })",
    "std::min_element($first, $last)",
    "std::max_element($first, $last)",
    "std::adjacent_find($first, $last)",
    "std::search_n($first, $last, 2, $x)",
    "std::next($first, $a % ($last - $first + 1))",
    "std::prev($last, $a % ($last - $first + 1))",
    "std::rotate($first, $first + $a % ($last - $first + 1), $last)",
    "[&] { auto P = $first; while (P != $last && *P < $x) ++P; return P; }()",
]
_MUTATIONS = [
    (3, "std::fill($first, $last, $x);"),
    (4, "std::fill($first, $last, $T());"),
    (1, "std::fill_n($first, $last - $first, $x);"),
    (0.5, "std::ranges::fill($first, $last, $x);"),
    (1, "std::reverse($first, $last);"),
    (1, "std::replace($first, $last, $x, $y);"),
    (1, "std::fill(std::remove($first, $last, $x), $last, $y);"),
    (1, "std::fill(std::unique($first, $last), $last, $T());"),
    (1, "std::transform($first, $last, $first, [K = $a]($T E) "
        "{ return makeElement<$T>(u64(E) + K); });"),
    (1, "std::generate($first, $last, [K = $a]() mutable { return makeElement<$T>(K++); });"),
    (1, "std::partial_sum($first, $last, $first, []($T L, $T R) "
        "{ return makeElement<$T>(u64(L) + u64(R)); });"),
    (0.3, "std::sort($first, $last);"),
    (0.3, "std::make_heap($first, $last); std::sort_heap($first, $last);"),
    (0.5, "std::next_permutation($first, $last);"),
    (1, "if ($first != $last) std::copy($first + 1, $last, $first);"),
    (1, "if ($first != $last) std::move_backward($first, $last - 1, $last);"),
    (2, "for (auto P = $first, End = $last; P != End; ++P) *P = $T();"),
    (1, "for (auto P = $last, End = $first; P != End;) *--P = $T(1);"),
    (1, "for (auto P = $first; $last - P > 1; P += 2) P[0] = P[1];"),
    (1, "std::memset(std::to_address($first), 0, ($last - $first) * sizeof($T));"),
    (1, "for ($T &E : std::span<$T>($first, $last)) E = makeElement<$T>(u64(E) * 3);"),
]
_REDUCTIONS = [
    "std::count($first, $last, $x)",
    "std::count_if($first, $last, isOdd)",
    "std::accumulate($first, $last, $a % 100)",
    "std::reduce($first, $last, 0.0)",
    "std::inner_product($first, $last, $first, u64())",
    "std::any_of($first, $last, isOdd)",
    "std::is_sorted($first, $last)",
    "std::equal($first, $last, std::make_reverse_iterator($last))",
    "std::distance($first, $last)",
]
# $other starts a different sequence, and $count elements fit in both ranges.
_TRANSFERS = [
    "std::copy($first, $first + $count, $other);",
    "std::copy_n($other, $count, $first);",
    "std::copy_if($first, $first + $count, $other, isOdd);",
    "std::reverse_copy($first, $first + $count, $other);",
    "std::swap_ranges($first, $first + $count, $other);",
    "mix(std::mismatch($first, $first + $count, $other).first - $first);",
    "mix(std::lexicographical_compare($first, $last, $other, $other + $count));",
    "for (auto From = $other, End = From + $count; From != End; ++From) "
    "$first[From - $other] = *From;",
]


def create_container(name: str, element_type: str, size: str) -> Sequence:
    return Sequence(name, element_type, f"{name}.begin()", f"{name}.end()", f"{name}.data()", size)


def declare_sequence(choices: Choices, scope: Scope) -> Lines:
    name, size = choices.name("s"), choices.number("size", 3, 20)
    # Sequences of one type can exchange elements.
    types = [sequence.element_type for sequence in scope.sequences] * 3 + ELEMENT_TYPES
    element = choices.one("type", types)
    form = choices.weighted("form", [(4, "builtin"), (4, "array"), (0.7, "string"),
                                     (0.5 * (element != "bool"), "vector")])
    if form == "string":
        element = "char"
    constants = [choices.number(f"element{index}", 0, 1 if element == "bool" else 15)
                 for index in range(size)]
    initializer = ", ".join(map(str, choices.one("order", [sorted(constants), constants, []])))
    lines = [{"builtin": f"{element} {name}[{size}] = {{{initializer}}};",
              "array": f"std::array<{element}, {size}> {name} = {{{initializer}}};",
              "string": f"std::string {name}({size}, 1);",
              "vector": f"std::vector<{element}> {name}({size});"}[form]]
    sequence = (Sequence(name, element, f"({name} + 0)", f"({name} + {size})", name, str(size))
                if form == "builtin" else create_container(name, element, str(size)))
    if element != "bool" and choices.chance("iota", 0.2 if initializer else 0.7):
        first_value = f"makeElement<{element}>({choose_value(choices, scope, 'first_value')})"
        lines.append(f"std::iota({sequence.begin}, {sequence.end}, {first_value});")
    scope.sequences.append(sequence)
    return lines


def choose_range(choices: Choices, scope: Scope, sequence: Sequence) -> tuple[str, str]:
    begin, end = sequence.begin, sequence.end
    bound, other_bound = (f"({begin} + (X >> {choices.number(key, 0, 40)}) % ({sequence.size} + 1))"
                          for key in ("bound", "other_bound"))
    cursors = [cursor.name for cursor in scope.cursors if cursor.sequence == sequence]
    cursor = choices.among("cursor", cursors or [other_bound])
    return choices.weighted("range", [
        (1.5, (begin, end)), (4, (begin, cursor)), (3, (cursor, end)), (1, (begin, bound)),
        (1, (f"std::min({cursor}, {bound})", f"std::max({cursor}, {bound})"))])


def _expand(choices: Choices, scope: Scope, sequence: Sequence, code: str, **more: str) -> str:
    """Substitutes `more` first, so that its values may use the other placeholders."""
    first, last = choose_range(choices, scope, sequence)
    element = sequence.element_type
    code = Template(code).safe_substitute(more)
    return Template(code).substitute(
        first=first, last=last, T=element, a=choose_value(choices, scope, "a"),
        x=f"makeElement<{element}>({choose_value(choices, scope, 'x')})",
        y=f"makeElement<{element}>({choose_value(choices, scope, 'y')})")


def declare_cursor(choices: Choices, scope: Scope) -> Lines:
    sequence = choices.among("sequence", scope.sequences)
    cursor = Cursor(choices.name("c"), sequence)
    search = _expand(choices, scope, sequence, choices.one("search", _SEARCHES))
    scope.cursors.append(cursor)
    return [f"auto {cursor.name} = {search};"]


def move_cursor(choices: Choices, scope: Scope) -> Lines:
    cursor = choices.among("moved", scope.cursors)
    search = _expand(choices, scope, cursor.sequence, choices.one("search", _SEARCHES))
    return [f"{cursor.name} = {search};"]


def mutate_range(choices: Choices, scope: Scope) -> Lines:
    """Usually searches for a bound first, as code that processes a prefix or suffix does."""
    lines = declare_cursor(choices.at("bound"), scope) if choices.chance("search", 0.6) else []
    sequence = scope.cursors[-1].sequence if lines else choices.among("sequence", scope.sequences)
    return [*lines, _expand(choices, scope, sequence, choices.weighted("mutation", _MUTATIONS))]


def reduce_range(choices: Choices, scope: Scope) -> Lines:
    sequence = choices.among("sequence", scope.sequences)
    return [_expand(choices, scope, sequence, f"mix({choices.one('reduction', _REDUCTIONS)});")]


def transfer_range(choices: Choices, scope: Scope) -> Lines:
    sequence = choices.among("sequence", scope.sequences)
    others = [other for other in scope.sequences if other != sequence]
    if not others:
        return mutate_range(choices, scope)
    other = choices.among("other", others)
    transfers = [code for code in _TRANSFERS
                 if "swap" not in code or other.element_type == sequence.element_type]
    return [_expand(choices, scope, sequence, choices.one("transfer", transfers),
                    other=other.begin, count=f"std::min<long>($last - $first, {other.size})")]


def observe_sequence(choices: Choices, sequence: Sequence) -> str:
    """The last two forms do not let the address escape."""
    return choices.weighted(f"observe_{sequence.name}", [
        (2, f"mixElements({sequence.data}, {sequence.size});"),
        (2, f"for (auto E : {sequence.name}) mix(E);"),
        (2, f"mix({sequence.begin}[X % {sequence.size}]);")])
