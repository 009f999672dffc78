"""Declares and updates odd-width scalars, sum types and text."""

from dataclasses import replace

from choices import Choices
from cxx.model import Lines

from .model import Scope, Variable, choose_value


def _create_bool(choices: Choices) -> Variable:
    return Variable("bool $v = $a % 5 < $b % 5;", choices.one("read", ["$v", "$v ? X : 3"]),
                    ("$v = !$v;", "$v ^= isOdd($a);", "$v = $v && $a % 3;", "$v |= $a < $b;"))


def _create_bit_fields(choices: Choices) -> Variable:
    low, high = choices.number("low", 1, 20), choices.number("high", 2, 43)
    attribute = choices.one("attribute", ["", "[[gnu::packed]] "])
    return Variable(
        f"struct {attribute}{{ u32 Low : {low}; bool Flag : 1; long High : {high}; }} "
        "$v = {u32($a), true, long($b)};", "u64($v.Low) + $v.Flag + $v.High",
        ("$v.Low = $a;", "$v.Flag = !$v.Flag;", "$v.High ^= $a;"))


def _create_bit_int(choices: Choices) -> Variable:
    width = choices.one("width", [7, 2, 13, 24, 33, 48, 65, 100, 128, 200])
    type_name = f"{choices.one('sign', ['unsigned', 'signed'])} _BitInt({width})"
    return Variable(
        f"auto $v = ({type_name})(~(unsigned _BitInt({width}))$a);",
        f"u64($v) + u64($v >> {width // 2})",
        ("$v = ~$v;", "$v = $v >> 1 ^ $a;", f"$v = (unsigned _BitInt({width}))$v * ($a % 9);"))


def _create_overflow_result(choices: Choices) -> Variable:
    result_type = choices.one("type", ["u32", "u8", "short", "long", "u64"])
    builtin = f"__builtin_{choices.one('operation', ['add', 'sub', 'mul'])}_overflow"
    return Variable(f"{result_type} $v; bool $v_carry = {builtin}($a, $b, &$v);",
                    "$v_carry ? 1 : $v", (f"$v_carry = {builtin}($v, $a, &$v);",
                                          f"$v_carry |= {builtin}($v, $v_carry, &$v);"))


def _create_vector_mask(choices: Choices) -> Variable:
    count = choices.one("count", [4, 2, 3, 8, 16])
    element = choices.one("type", ["u32", "u8", "u16", "float"])
    vector = f"Vector<{element}, {count}>"
    lanes = ", ".join(str(choices.number(f"lane{index}", 0, 15)) for index in range(count))
    mask = f"({vector}{{{lanes}}} < makeElement<{element}>($a))"
    if choices.chance("packed", 0.4):
        mask = f"__builtin_convertvector({mask}, Vector<bool, {count}>)"
    return Variable(f"auto $v = {mask};", f"$v[X % {count}] + 2 * $v[{count - 1}]",
                    (f"$v = $v ^ {mask};", "$v = ~$v;"))


def _create_long_double(choices: Choices) -> Variable:
    return Variable("long double $v = $a % 1000 / 8.0L;", "$v * 8",
                    ("$v = $v / 2 + $a % 100;", "$v = std::max<long double>($v, $a % 50);"))


def _create_optional(choices: Choices) -> Variable:
    value_type = choices.one("type", ["u32", "bool", "u8", "long double"])
    value = f"makeElement<{value_type}>($b)"
    return Variable(f"std::optional<{value_type}> $v; if ($a % 3) $v = {value};",
                    "$v ? 1 + u64(*$v) : 0",
                    (f"$v.emplace({value});", "if (isOdd($a)) $v.reset();",
                     f"$v = $v.value_or({value});"))


def _create_variant(choices: Choices) -> Variable:
    return choices.one("type", [
        Variable("Number $v = u16($a); if (isOdd($b)) $v = isOdd($a);",
                 "std::visit(NumberHasher(), $v)",
                 ("if (isOdd($a)) $v = $b % 99 / 2.0L;", "$v = u16($a);",
                  "if (auto *P = std::get_if<bool>(&$v)) *P = !*P;")),
        Variable("Token $v = u8($a);", "std::visit(TokenHasher(), $v)",
                 ("if (isOdd($a)) $v.emplace<Counted>($b);", "$v.emplace<u8>(u8($a));",
                  "if ($a % 3) $v = std::array<u32, 3>{u32($a), 1, u32($b)};"))])


def _create_string(choices: Choices) -> Variable:
    """The length varies around the limit of the small string optimization."""
    return Variable(
        "std::string $v($a % 24, 'a');", "$v.size() + $v[X % ($v.size() + 1)]",
        ("$v += char('0' + $a % 10);", "$v.resize($a % 24, 'b');", "$v += std::to_string($a);",
         "$v.erase(0, $a % 4);", "$v = $v.substr($a % ($v.size() + 1));",
         "std::fill($v.begin(), std::find($v.begin(), $v.end(), 'b'), 'c');"))


def _create_digits(choices: Choices) -> Variable:
    """A view of a local buffer, which always fits a 64-bit value."""
    base = choices.one("base", [10, 16, 8])
    write = (f"std::string_view($v_buffer, std::to_chars($v_buffer, "
             f"std::end($v_buffer), $a, {base}).ptr)")
    return Variable(
        f"char $v_buffer[24]; auto $v = {write};", "$v.empty() ? 0 : $v.size() + $v.back()",
        (f"$v = {write};", "$v.remove_prefix($a % ($v.size() + 1));",
         "$v = $v.substr(0, $v.find(char('0' + $a % 10)));",
         "{ u32 Parsed = 0; auto [Next, Code] = std::from_chars($v.data(), $v.data() + $v.size(), "
         f"Parsed, {base}); mix(Parsed + u64(Code) + (Next - $v.data())); }}",
         "std::fill($v_buffer, $v_buffer + $v.size(), '1');"))


def _expand(choices: Choices, scope: Scope, name: str, code: str) -> str:
    """Evaluates the operands first, since they may read the variable that `code` changes."""
    for key in "ab":
        if f"${key}" in code:
            operand = choices.name(key)
            code = code.replace(f"${key}", operand)
            code = f"u64 {operand} = {choose_value(choices, scope, key)}; {code}"
    return code.replace("$v", name)


def declare_variable(choices: Choices, scope: Scope) -> Lines:
    create = choices.weighted("variable", [
        (4, _create_bool), (2, _create_bit_fields), (2, _create_bit_int),
        (2, _create_overflow_result), (2, _create_vector_mask), (1, _create_long_double),
        (1.5, _create_optional), (1, _create_variant), (1, _create_string), (2, _create_digits)])
    variable = replace(create(choices), name=choices.name("v"))
    line = _expand(choices, scope, variable.name, variable.declaration)
    scope.variables.append(variable)
    return [line]


def update_variable(choices: Choices, scope: Scope) -> Lines:
    variable = choices.among("updated", scope.variables)
    return [_expand(choices, scope, variable.name, choices.one("update", variable.updates))]
