"""Spells calls, directly or through pointers."""

from choices import Choices

from .model import Function, Linkage, Parameter, Scope


def _argument(choices: Choices, scope: Scope, parameter: Parameter) -> str:
    if not parameter.owns:
        return parameter.make.format(scope.value(choices))
    lent = parameter.type.endswith("&")
    owners = [owner for owner in scope.owners if owner.type == parameter.owns]
    if not owners:
        return f"lvalue({parameter.owns}())" if lent else f"{parameter.owns}()"
    owner = choices.among("owner", owners)
    return owner.name if lent else f"moved({owner})"


def call(choices: Choices, scope: Scope, callee: Function) -> str:
    name = callee.name + "<0>" * (callee.linkage is Linkage.EXTERN_TEMPLATE)
    # The optimizer learns the target at once, after inlining, or never.
    target = choices.weighted("route", [
        (6 if callee in scope.callees else 2, name), (1, f"same({name})"),
        (2, f"Via{{{name}}}"), (0.5, f"hidden({name})")])
    first = choices.one("first", ["{}", "{} / 3", "Checksum", "input()", "5"])
    arguments = [first.format(scope.value(choices))] + [
        _argument(choices.at(parameter.name), scope, parameter)
        for parameter in callee.parameters]
    return f"{target}({', '.join(arguments)})"
