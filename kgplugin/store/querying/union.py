"""Match a triple once, however many graphs of the default graph have it.

Oxigraph and Virtuoso match such a triple once for each graph. In a true union no solution of a pattern comes twice,
so the cure is `{ SELECT DISTINCT * { pattern } }`, which leaves the planner its freedom inside. A solution may rightly
come from two branches of a UNION, so each branch first binds a variable of its own. Blank nodes and the stops of a path
become variables too.

Some patterns still hide what tells two solutions apart: subqueries, VALUES with repeats, collections and paths with
`!`. They are left as they are, since no true row may be lost. A subquery's own pattern is still cured.
"""

import re
from collections.abc import Callable, Iterator
from itertools import count, pairwise

import pyoxigraph as ox

from kgplugin.store.querying.patterns import Opaque, Patterns
from kgplugin.store.querying.tokens import COUNTING, tokens

_SPELT_OUT = frozenset(["[", "(", "/", "!", "<<", "~"])
_TESTS = ("FILTER", "BIND", "MINUS", "EXISTS")

Edit = tuple[int, int, str]
"""What takes the place of the text between two offsets."""


class _Group:
    """What stands between a pair of braces, or the whole query."""

    def __init__(self, start: int, rest: Iterator[re.Match[str]], opener: str = "") -> None:
        self.start, self.end, self.opener = start, start, opener
        self.runs: list[list[re.Match[str]]] = [[]]
        """Its own tokens that stand together, but for those of a FILTER or BIND and the head of a GRAPH or VALUES."""
        self.inner: list[_Group] = []
        self.is_branch = opener == "UNION"
        within, depth = "", 0
        for token in rest:
            word = token[0].upper()
            if word == "}":
                self.end = token.start()
                break
            if word == "{":
                self.inner.append(_Group(token.end(), rest, within))
                within = within if depth else ""
                self.runs.append([])
            elif within in ("FILTER", "BIND"):
                depth += (word == "(") - (word == ")")
                within = "" if word == ")" and not depth else within
            elif word in ("FILTER", "BIND", "GRAPH", "VALUES", "UNION", "MINUS", "OPTIONAL", "EXISTS"):
                within = word
                self.runs.append([])
                if word == "UNION" and self.inner:
                    self.inner[-1].is_branch = True
            elif not within:
                self.runs[-1].append(token)
        self.words = [token[0].upper() for run in self.runs for token in run if token[0] != "."]

    def matching(self, named: bool = True) -> Iterator["_Group"]:
        """It, and the groups inside that give it solutions."""
        yield self
        for own in self.inner:
            if own.opener not in _TESTS and (named or own.opener not in ("GRAPH", "VALUES")):
                yield from own.matching(named)

    def revealed(self, names: Iterator[str]) -> Iterator[Edit]:
        """What gives a variable to all that tells its solutions apart. Raises `Opaque` if nothing can."""
        values = [word for word in self.words if word not in ("(", ")")]
        if self.opener == "VALUES":
            if "UNDEF" in values or len(set(values)) < len(values) or not values:
                raise Opaque
            return
        if "SELECT" in values:
            raise Opaque
        for run in self.runs:
            words = [token[0] for token in run]
            if not _SPELT_OUT.isdisjoint(words) or any(word.startswith("_:") for word in words):
                start, end = run[0].start(), run[-1].end()
                spelt = "".join(" {} {} {} .".format(*triple) for triple in Patterns(words, names).triples)
                yield start, end, spelt + "\n" * run[0].string.count("\n", start, end)
        if self.is_branch:
            yield self.end, self.end, f" BIND(1 AS {next(names)}) "


def merged(text: str, base_iri: str | None, copies_adjoin: Callable[[], bool]) -> str:
    """The query as it must be put to such an engine. Line numbers stay.

    Where the copies of a triple come one after another, a lone triple pattern needs no memory of what it has matched.
    """
    query = _Group(0, tokens(text))
    edits: list[Edit] = []
    names = (f"?kgplugin_{number}" for number in count())
    for select in (own for own in query.matching(named=False) if "SELECT" in own.words):
        where = next((own for own in select.inner if not own.opener), None)
        after = select.words[select.words.index("SELECT") + 1 :]
        if not where or (after[:1] == ["DISTINCT"] and COUNTING.isdisjoint(after)):
            continue
        in_union = (word for own in where.matching(named=False) for word in own.words)
        if not any(word[0] in "?$[_/" for word in in_union):
            continue
        try:
            revealing = [edit for own in where.matching() for edit in own.revealed(names)]
        except Opaque:
            continue
        opening, closing = " SELECT DISTINCT * {", "} "
        if [*where.matching()] == [where] and len(where.words) == 3 and "FROM" not in query.words and copies_adjoin():
            opening = " SELECT REDUCED * {"
        if revealing and (after[:1] == ["*"] or {("REDUCED", "*"), ("DISTINCT", "*")} & {*pairwise(after)}):
            if select is not query or after[0] != "*" or not (shown := _variables(text, base_iri)):
                continue
            opening, closing = f" SELECT {shown} {{{opening}", "} } "
        edits += [(where.start, where.start, opening), *revealing, (where.end, where.end, closing)]
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _variables(text: str, base_iri: str | None) -> str:
    """Those that `SELECT *` stands for."""
    try:
        answer = ox.Store().query(text, base_iri=base_iri)
    except (SyntaxError, RuntimeError):
        return ""
    return " ".join(map(str, answer.variables)) if isinstance(answer, ox.QuerySolutions) else ""
