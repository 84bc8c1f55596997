"""Refuse SPARQL that would reach the network or exhaust the engine's stack, and say where it is not valid.

A tokenizer cannot be trusted to find keywords: engines accept `1SERVICE<url>{}` and `SERVICE:name{}`, and read
`?a<?b)SERVICE?c#>` as no IRI at all. So the guard asks the engine's own parser. It misspells the word wherever it
stands, which changes nothing in a string, name or comment. If the text then no longer parses, it was a keyword.
"""

import re

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.querying.tokens import DEEPEST, LONGEST, form, tokens

_ESCAPE = r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5})"
_REACHING = r"(?i)(servic(?=e)|loa(?=d))."
_LOOKAHEAD = 40
_ABSENT = "urn:kgplugin:absent"
_DATASET = ("FROM", "USING", "NAMED")


def check(text: str, update: bool, base_iri: str | None) -> None:
    unescaped = re.sub(_ESCAPE, lambda code: chr(int(code[1] or code[2], 16)), text)  # as some engines read it
    for reading in dict.fromkeys([text, unescaped]):
        _check_size(reading)
        if "service" in reading.lower() or "load" in reading.lower():
            _check_reach(reading, update, base_iri)


def syntax_error(error: SyntaxError, text: str, update: bool = False, base_iri: str | None = None) -> InputError:
    """The parser reports the furthest character that it looked at. With padded lines, that is on the faulty one."""
    said = error.msg
    try:
        _parse(text.replace("\n", " " * _LOOKAHEAD + "\n") + " " * _LOOKAHEAD, update, base_iri)
    except SyntaxError as padded:
        said = padded.msg
    said = re.sub(r"error at (\d+):\d+", r"line \1", " ".join(str(said).split()))
    words = [token[0] for token in tokens(text) if token.lastgroup == "word"]
    declared = {"_:", *re.findall(r"(?i)PREFIX\s*([\w.-]*:)", " ".join(words))}
    prefixes = (found[0] for word in words if (found := re.match(r"(?i)(?!PREFIX)[\w.-]*:", word)))
    if unknown := next((own for own in prefixes if own not in declared), None):
        said = f"the prefix {unknown} is not declared: add a line PREFIX {unknown} <…>"
    elif not update and not form(text[: text.find("{") + 1 or None])[0]:
        said = "a query is a SELECT, ASK, CONSTRUCT or DESCRIBE, and changes nothing"
    return InputError(f"not valid SPARQL: {said[:200]}")


def _check_size(text: str) -> None:
    """The engine recurses at each bracket, and at each link of a chain: a sum, a path, or a row of UNIONs or BINDs.

    It keeps flat the rows of VALUES, the triples of data and templates, arguments, and graphs to read. Those are free.
    """
    opened: list[str] = []
    length, before, flat_from, has_values = 0, "", 0, False
    for token in tokens(text):
        kind, word = token.lastgroup, token[0]
        if kind == "iri":  # `?a<((?b>` compares
            opened += "(" * (word.count("(") - word.count(")"))
        if word in ("(", "[", "{", "<<"):
            opened.append(word)
            if word == "{" and not flat_from and (has_values or before in ("DATA", "INSERT", "DELETE", "CONSTRUCT")):
                flat_from, has_values = len(opened), False
        elif word in (")", "]", "}", ">>"):
            del opened[-1:]
            flat_from *= len(opened) >= flat_from
        if len(opened) > DEEPEST:
            raise InputError(f"the query is nested more than {DEEPEST} deep")
        if flat_from:
            continue
        word = word.upper()
        has_values |= word == "VALUES"
        if word == ";" and not opened:
            length = 0
        elif (kind != "mark" or word in "![") and word not in _DATASET and before not in _DATASET:
            length += not (before == "," and opened[-1:] == ["("])
            length += sum(map(word.count, "+-*")) if word[0].isdigit() or "&&" in word else 0  # `1-1-1`, `?a<1+1&&?b>`
        if length > LONGEST:
            raise InputError(f"the query has more than {LONGEST:,} terms: give long lists with VALUES or IN")
        before = word


def _check_reach(text: str, update: bool, base_iri: str | None) -> None:
    misspelt = re.sub(_REACHING, r"\1z", text)
    try:
        _parse(misspelt, update, base_iri)
    except SyntaxError as error:
        if any(token[0].upper() in ("SERVICE", "LOAD") for token in tokens(text)):
            raise InputError("SERVICE and LOAD are refused, since they reach other machines") from None
        raise InputError(
            f"{syntax_error(error, misspelt, update, base_iri)} (and SERVICE and LOAD are refused)"
        ) from None


def _parse(text: str, update: bool, base_iri: str | None) -> None:
    """pyoxigraph has no call that only parses, so give it a task that fails just after parsing."""
    try:
        if update:
            start = _prologue_end(text)
            ox.Store().update(f"{text[:start]} DROP GRAPH <{_ABSENT}>; {text[start:]}", base_iri=base_iri)
        else:
            absent = {ox.Variable("kgplugin_absent"): ox.NamedNode(_ABSENT)}
            ox.Store().query(text, base_iri=base_iri, substitutions=absent)  # type: ignore[arg-type]
    except RuntimeError:
        pass


def _prologue_end(text: str) -> int:
    for token in tokens(text):
        if not (token.lastgroup == "iri" or token[0].endswith(":") or token[0].upper() in ("PREFIX", "BASE")):
            return token.start()
    return 0
