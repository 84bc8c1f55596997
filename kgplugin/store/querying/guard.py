"""Refuse SPARQL that would reach the network or exhaust the engine's stack, and say where it is not valid.

Our tokenizer might miss a keyword that an engine sees, as in `1SERVICE<url>{}`. So the guard asks the engine's own
parser. It misspells the word wherever it stands, which changes nothing in a string, name or comment.
If the text then no longer parses, it was a keyword.
"""

import re
from itertools import pairwise

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.store.querying.tokens import CLOSING, OPENING, form, tokens

DEEPEST = 100
"""Brackets of any kind, one inside another."""
LONGEST = 2000
"""Terms and keywords of one query or update operation, not counting lists of data."""
_GROWTH = 3
"""How many times larger a query may be once its abbreviations are spelt out."""

_ESCAPE = r"\\u([0-9A-Fa-f]{4})|\\U(000[0-9A-Fa-f]{5})"
_REACHING = r"(?i)(servic(?=e)|loa(?=d))."
_LOOKAHEAD = 40
_OF_SELECT = r"The SELECT contains [\w ]+|Duplicated variable name in SELECT"
"""Faults that the parser finds only at the end of the query, and reports there."""
_ABSENT = "urn:kgplugin:absent"
_DATASET = ("FROM", "USING", "NAMED")


def guard(text: str, *, update: bool = False, base_iri: str | None = None, is_rewritten: bool = False) -> None:
    """Raise `InputError` for SERVICE, LOAD, deep nesting and long chains. Nothing is run."""
    unescaped = re.sub(_ESCAPE, lambda code: chr(int(code[1] or code[2], 16)), text)  # as some engines read it
    growth = _GROWTH if is_rewritten else 1
    for reading in dict.fromkeys([text, unescaped]):
        if len(reading) > LONGEST * growth or sum(map(reading.count, "([{<")) > DEEPEST * growth:
            _check_size(reading, growth)
        if "service" in reading.lower() or "load" in reading.lower():
            _check_reach(reading, update, base_iri)


def too_long() -> InputError:
    return InputError(f"the query has more than {LONGEST:,} terms: give long lists with VALUES or IN")


def syntax_error(error: SyntaxError, text: str, update: bool = False, base_iri: str | None = None) -> InputError:
    """The parser reports the furthest character that it looked at. With padded lines, that is on the faulty one."""
    said = error.msg
    try:
        check_syntax(text.replace("\n", " " * _LOOKAHEAD + "\n") + " " * _LOOKAHEAD, update, base_iri)
    except SyntaxError as padded:
        said = padded.msg
    said = re.sub(r"error at (\d+):\d+", r"line \1", " ".join(str(said).split()))
    declared = {"_:", *(name.text for before, name in pairwise(tokens(text)) if before.word == "PREFIX")}
    prefixes = ((name.text[: name.text.index(":") + 1], name.start) for name in tokens(text) if name.kind == "name")
    unknown, at = next((used for used in prefixes if used[0] not in declared), ("", 0))
    if unknown:
        said = f"{_line(text, at)}: the prefix {unknown} is not declared: add a line PREFIX {unknown} <…>"
    elif not update and not form(text[: text.find("{") + 1 or None])[0]:
        said = (
            f"{_line(text, _prologue_end(text))}: a query is a SELECT, ASK, CONSTRUCT or DESCRIBE, and changes nothing"
        )
    elif of_select := re.search(_OF_SELECT, said):
        said = f"{_line(text, form(text)[1])}: {of_select[0]}"
    return InputError(f"not valid SPARQL: {said[:200]}")


def _line(text: str, at: int) -> str:
    number = text.count("\n", 0, at) + 1
    return f"line {number}"


def _check_size(text: str, growth: int) -> None:
    """The engine recurses at each bracket, and at each link of a chain: a sum, a path, or a row of UNIONs or BINDs.

    It keeps flat the rows of VALUES, the triples of data and templates, arguments, and graphs to read. Those are free.
    """
    opened: list[str] = []
    length, before, flat_from, has_values = 0, "", 0, False
    for token in tokens(text):
        kind, word = token.kind, token.word
        if kind == "iri":  # `?a<((?b>` compares
            opened += "(" * (word.count("(") - word.count(")"))
        if word in OPENING:
            opened.append(word)
            if word == "{" and not flat_from and (has_values or before in ("DATA", "INSERT", "DELETE", "CONSTRUCT")):
                flat_from, has_values = len(opened), False
        elif word in CLOSING:
            del opened[-1:]
            flat_from *= len(opened) >= flat_from
        if len(opened) > DEEPEST * growth:
            raise InputError(f"the query is nested more than {DEEPEST} deep")
        if flat_from:
            continue
        has_values |= word == "VALUES"
        if word == ";" and not opened:
            length = 0
        elif (kind != "mark" or word in "![") and word not in _DATASET and before not in _DATASET:
            length += not (before == "," and opened[-1:] == ["("])
            length += sum(map(word.count, "+-*")) if kind == "iri" and "&&" in word else 0  # `?a<1+1&&?b>`
        if length > LONGEST * growth:
            raise too_long()
        before = word


def _check_reach(text: str, update: bool, base_iri: str | None) -> None:
    misspelt = re.sub(_REACHING, r"\1z", text)
    try:
        check_syntax(misspelt, update, base_iri)
    except SyntaxError as error:
        if reaching := next((token for token in tokens(text) if token.word in ("SERVICE", "LOAD")), None):
            place = _line(text, reaching.start)
            raise InputError(f"{place}: SERVICE and LOAD are refused, since they reach other machines") from None
        raise InputError(
            f"{syntax_error(error, misspelt, update, base_iri)} (and SERVICE and LOAD are refused)"
        ) from None


def check_syntax(text: str, update: bool, base_iri: str | None) -> None:
    """Raise `SyntaxError`. pyoxigraph has no call that only parses, so it gets a task that fails just after that."""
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
        if token.kind not in ("iri", "name") and token.word not in ("PREFIX", "BASE"):
            return token.start
    return 0
