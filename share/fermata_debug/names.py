"""Shortens demangled names, by the rules of lib/Support/Names.cpp."""

import re

MAX_LIST_LENGTH = 32
OPERATOR = re.compile(r"operator(?: [^<(]*|\(\)|\[]|<=>|<<=|>>=|<< |< |<<|>>|<=|>=|->\*?|<|>)?")
QUALIFIERS = re.compile(r"(?: const| volatile| &&?)*(?: requires .*)?")
WORD = re.compile(r"\w+|.", re.S)


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def end_of_list(text: str, start: int) -> int:
    angles = others = 0
    at = start
    while at < len(text):
        if (end := end_of(OPERATOR, text, at)) > at:
            at = end
            continue
        if text.startswith("(*>", at):  # LLVM leaves this parenthesis open in a cast.
            at += 1
        # In an expression, > is within parentheses, and < follows a space.
        others += (text[at] in "([{") - (text[at] in ")]}")
        is_operator = at > start and (text[at - 1] == "-" or text[at - 1:at + 1] == " <"
                                      or "<<" in text[at - 1:at + 2])
        if not others and not is_operator:
            angles += (text[at] == "<") - (text[at] == ">")
        at += 1
        if angles <= 0 and others <= 0:
            break
    return at


def short_name(demangled: str) -> str:
    if "(" not in demangled:
        return demangled
    text = demangled.replace("(anonymous namespace)::", "")
    name, at = "", 0
    while at < len(text):
        if (end := end_of(OPERATOR, text, at)) > at:
            name += text[at:end]
        elif text.startswith("[abi:", at):
            end = end_of_list(text, at)
        elif text.startswith(" (.", at):
            return name + text[at:]
        elif text[at] == " ":
            name, end = "", at + 1  # What came before was a return type.
        elif text[at] in "<({":
            end = end_of_list(text, at)
            name += text[at:end] if end - at <= MAX_LIST_LENGTH else f"{text[at]}...{text[end - 1]}"
            if text[at] == "(":
                end = end_of(QUALIFIERS, text, end)
        else:
            end = end_of(WORD, text, at)
            name += text[at:end]
        at = end
    return name or demangled
