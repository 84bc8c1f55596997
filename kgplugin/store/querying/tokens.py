"""Split SPARQL text into tokens, the way that engines read it.

Two things depend on context. `<` after an operand in an expression compares, as in `?a<?b&&?c>1`, and elsewhere opens
an IRI. And a keyword needs no space after it, so `FROM:g` is two tokens unless the prefix `FROM:` is declared.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_GAP = r"(?:\s|#[^\n\r]*+)*+"
_IRI = r"""<[^<>"{}|^`\x00-\x20]*+>"""
_LETTER = r"[^\x00-/:-@\[-^`{-\x7f\s]"
_LOCAL = rf"(?:{_LETTER}|[:%-]|\\\S)"
_NAME = rf"(?:(?!\d){_LETTER}(?:\.*+(?:{_LETTER}|-)){{0,200}}+)?:(?:(?!-){_LOCAL}(?:\.*+{_LOCAL})*+)?"
_KEYWORD = (
    "PREFIX|BASE|SELECT|CONSTRUCT|DESCRIBE|ASK|DISTINCT|REDUCED|FROM|NAMED|WHERE|GROUP_CONCAT|GROUP|ORDER|BY|HAVING|"
    "LIMIT|OFFSET|VALUES|UNDEF|OPTIONAL|LATERAL|GRAPH|UNION|MINUS|FILTER|BIND|NOT|EXISTS|ASC|AS|TRUE|FALSE|SERVICE|"
    "SILENT|LOAD|INSERT|DELETE|DATA(?!TYPE)|WITH|USING|(?-i:a)(?![bdlv])"
)
_TOKEN = re.compile(
    rf"{_GAP}(?:(?P<variable>[?$]{_LETTER}++)|(?P<iri>{_IRI})|(?P<name>{_NAME})"
    r"""|(?P<literal>(?:'''(?:[^'\\]|\\.|'(?!''))*+'''|\"\"\"(?:[^"\\]|\\.|"(?!""))*+\"\"\""""
    rf"""|'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")(?:{_GAP}(?:@[\w-]+|\^\^{_GAP}(?:{_IRI}|{_NAME})))?"""
    r"|[-+]?(?:\d*+\.\d++|\d++(?:\.(?=[eE][-+]?\d))?)(?:[eE][-+]?\d++)?)"
    rf"|(?P<keyword>(?i:{_KEYWORD}))|(?P<word>\w++)|(?P<mark><<\(|\)>>|<<|>>|\{{\||\|\}}|&&|\|\||[!<>]=|\\?\S))",
    re.DOTALL,
)
_FORMS = ("SELECT", "ASK", "CONSTRUCT", "DESCRIBE")
_OPERANDS = ("variable", "iri", "name", "literal")
OPENING, CLOSING = ("(", "[", "{", "<<", "<<(", "{|"), (")", "]", "}", ">>", ")>>", "|}")


class Token(NamedTuple):
    kind: str
    """variable, iri, name (prefixed, or a blank node's), literal, keyword, word (such as a function) or mark."""
    text: str
    word: str
    """The text, in capitals if it is a keyword or a word."""
    start: int
    end: int


def tokens(text: str) -> Iterator[Token]:
    """All but the comments. Any text has tokens, valid or not."""
    prefixes = {"_"}
    brackets = ["clauses"]  # what each open bracket holds: clauses, a pattern or an expression
    previous, at, before_expression, in_values = Token("", "", "", 0, 0), 0, False, False
    while found := _TOKEN.match(text, at):
        kind = found.lastgroup or ""
        start, at = found.span(kind)
        if kind == "name" and (prefix := found[kind].partition(":")[0]) not in prefixes:
            if previous.word == "PREFIX":
                prefixes.add(prefix)
            elif length := _leading_keyword(prefix, prefixes):
                kind, at = "keyword", start + length
        elif text[start] == "<" and brackets[-1] == "expression" and _ends_operand(previous):
            kind, at = "mark", start + 1 + text.startswith("<=", start)
        spelling = text[start:at]
        word = spelling.upper() if kind in ("keyword", "word") else spelling
        if word in OPENING:
            computes = word == "(" and not in_values and (before_expression or brackets[-1] != "pattern")
            brackets.append("expression" if computes else "pattern")
            before_expression, in_values = False, in_values and word != "{"
        elif word in CLOSING and len(brackets) > 1:
            brackets.pop()
        elif word == "SELECT":
            brackets[-1] = "clauses"
        before_expression |= word in ("FILTER", "BIND")
        in_values |= word == "VALUES"
        yield (previous := Token(kind, spelling, word, start, at))


def _ends_operand(token: Token) -> bool:
    return token.kind in _OPERANDS or token.word in (*CLOSING, "TRUE", "FALSE")


def _leading_keyword(prefix: str, declared: set[str]) -> int:
    """The length of the first keyword, if an undeclared prefix is keywords and then a declared one."""
    first = at = 0
    while prefix[at:] not in declared and (keyword := re.match(_KEYWORD, prefix[at:], re.IGNORECASE)):
        first, at = first or keyword.end(), at + keyword.end()
        if keyword[0].upper() == "PREFIX":
            return first
    return first if prefix[at:] in declared else 0


def form(text: str) -> tuple[str, int]:
    """The kind of query, and where its prologue ends."""
    return next(((token.word, token.start) for token in tokens(text) if token.word in _FORMS), ("", 0))


def may_count_rows(text: str) -> bool:
    """False for a plain SELECT DISTINCT, whose answer is the same however often a triple is matched."""
    upper = text.upper()
    if upper.count("SELECT") != 1 or re.search(r"(COUNT|SUM|AVG|GROUP_CONCAT|RAND|UUID|BNODE)\s*[(#]", upper):
        return True
    return text[form(text)[1] :][:15].upper() != "SELECT DISTINCT"


def names_dataset(text: str) -> bool:
    """Whether the query has a FROM clause."""
    if not re.search(r"(?i)(?<![?$])from", text):
        return False
    return any(token.word == "FROM" for token in tokens(text))
