"""`sh:pattern` has the regular expressions of XPath, which become Python's."""

import re

_SPACE = re.compile(r"(\\.|\[(?:\\.|[^\]])*\])|[ \t\r\n]")


def python_pattern(pattern: str, flags: str = "") -> str:
    """One expression for `re.search`, with its flags. Raises `ValueError` for one that is not valid."""
    from elementpath.regex import RegexError, translate_pattern

    if unknown := set(flags) - set("ismxq"):
        raise ValueError(f"sh:flags has {min(unknown)!r}, and may only have i, s, m, x and q")
    inline = "".join(flag for flag in "ism" if flag in flags)
    source = _SPACE.sub(r"\1", pattern) if "x" in flags else pattern
    fault = None
    try:
        source = re.escape(pattern) if "q" in flags else translate_pattern(source, re.S * ("s" in flags))
    except RegexError as error:  # other SHACL processors take more than XPath does, such as \b, and shapes rely on it
        fault = error
    try:
        return re.compile(f"(?{inline})" * bool(inline) + source).pattern
    except (re.error, OverflowError) as error:
        raise ValueError(f"sh:pattern {pattern[:80]!r} is not a valid regular expression: {fault or error}") from error
