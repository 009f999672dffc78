"""Composes blocks of library calls, with suspends and control flow between them."""

from choices import Choices
from cxx.model import Lines, braced

from . import sequences, variables
from .model import Coroutine, Scope, choose_value, get_read

MAX_DEPTH = 2


def _write_suspend(choices: Choices, scope: Scope) -> Lines:
    left, right = (choose_value(choices, scope, key) for key in ("left", "right"))
    suspend = f"co_yield {choose_value(choices, scope, 'yielded')}"
    if scope.coroutine.is_task and choices.chance("await", 0.6):
        suspend = "co_await std::suspend_always()"
    return [choices.weighted("form", [
        (6, f"{suspend};"), (2, f"if ({left} % 3) {suspend};"),
        # The comparison is an i1 value across the suspend, and so is the cleanup flag below.
        (1, f"mix(({left} < {right}) << ({suspend}, 1));"),
        (0.5, f"mix(isOdd({left}) && Counted({right}).Value << ({suspend}, 1));")])]


def _write_condition(choices: Choices, scope: Scope) -> Lines:
    return braced(f"if (isOdd({choose_value(choices, scope, 'condition')}))",
                  write_block(choices, scope.create_nested(), 1, 3))


def _write_scope(choices: Choices, scope: Scope) -> Lines:
    """Objects of disjoint scopes can share frame bytes."""
    inner = scope.create_nested()
    return braced("", sequences.declare_sequence(choices.at("local"), inner)
                  + write_block(choices, inner, 2, 3, outer=scope))


def _write_counted_loop(choices: Choices, scope: Scope) -> Lines:
    counter = choices.name("i")
    return braced(f"for (u64 {counter} = {choose_value(choices, scope, 'trips')} % 4; "
                  f"{counter}; --{counter})", write_block(choices, scope.create_nested(), 1, 3))


def _write_pointer_loop(choices: Choices, scope: Scope) -> Lines:
    sequence = choices.among("sequence", scope.sequences)
    first, last = sequences.choose_range(choices, scope, sequence)
    pointer, end = choices.name("p"), choices.name("e")
    body = choices.one("body", [
        [f"co_yield u64(*{pointer});"],
        [f"if (isOdd(*{pointer})) co_yield u64({end} - {pointer});"],
        ["co_yield X;", f"*{pointer} = {sequence.element_type}();"]])
    return braced(f"for (auto {pointer} = {first}, {end} = {last}; {pointer} != {end}; "
                  f"++{pointer})", body)


def _get_callees(scope: Scope) -> list[Coroutine]:
    types = ["", *(sequence.element_type for sequence in scope.sequences)]
    return [callee for callee in scope.callees if callee.span_type in types]


def _write_call(choices: Choices, scope: Scope) -> Lines:
    callee = choices.among("callee", _get_callees(scope))
    arguments = [choose_value(choices, scope, "argument")]
    if callee.span_type:
        sequence = choices.among("sequence", [sequence for sequence in scope.sequences
                                              if sequence.element_type == callee.span_type])
        arguments.append(f"{{{sequence.data}, {sequence.size}}}")
    child = choices.name("child")
    step = f"co_await {child};" if callee.is_task else f"{child}.step();"
    forward = choices.one("forward", [f"mix({child}.value());", f"co_yield {child}.value();"])
    return braced(f"for (auto {child} = {callee.name}({', '.join(arguments)}); {child}.live();)",
                  [step, forward])


def _write_statement(choices: Choices, scope: Scope) -> Lines:
    has_sequence, may_nest = bool(scope.sequences), scope.depth < MAX_DEPTH
    write = choices.weighted("kind", [
        (4, _write_suspend),
        (0.7, sequences.declare_sequence),
        (1 * has_sequence, sequences.declare_cursor),
        (1 * bool(scope.cursors), sequences.move_cursor),
        (5 * has_sequence, sequences.mutate_range),
        (1 * has_sequence, sequences.reduce_range),
        (1.5 * (len(scope.sequences) > 1), sequences.transfer_range),
        (3, variables.declare_variable),
        (3 * bool(scope.variables), variables.update_variable),
        (0.6 * may_nest, _write_condition),
        (0.6 * may_nest, _write_scope),
        (0.6 * may_nest, _write_counted_loop),
        (0.7 * has_sequence, _write_pointer_loop),
        (2 * (not scope.depth and bool(_get_callees(scope))), _write_call)])
    return write(choices, scope)


def write_block(choices: Choices, scope: Scope, low: int, high: int,
                outer: Scope | None = None) -> Lines:
    """Ends by reading the objects that `outer` lacks, usually after one more suspend."""
    outer = outer or scope.create_nested()
    lines = [line for part in choices.parts("statement", low, high)
             for line in _write_statement(part, scope)]
    reads = [sequences.observe_sequence(choices, sequence)
             for sequence in scope.sequences[len(outer.sequences):]]
    reads += [f"mix({cursor.name} - {cursor.sequence.begin});"
              for cursor in scope.cursors[len(outer.cursors):]
              if choices.chance(f"observe_{cursor.name}", 0.5)]
    reads += [f"mix({get_read(variable)});" for variable in scope.variables[len(outer.variables):]]
    if reads and choices.chance("suspend", 0.8):
        lines += _write_suspend(choices.at("last"), scope)
    return lines + reads
