"""The part of a graph that its checked records give.

The graph is cut down, not made again from fewer records: who is the same person, and whose child each is, was decided
with the whole book in view, and would be decided worse without it. A thing stays if a checked record names it, and a
tie if both its ends stay. A person may be in several records, so each value stays only if a checked one gives it.
"""

from collections.abc import Iterator, Set

from kgplugin.facts import record_of, span_of
from kgplugin.facts.things import Assembly, Value
from kgplugin.facts.values import integer, quoted
from kgplugin.kin.statements import cited_property
from kgplugin.shapes import Blank
from kgplugin.shapes.vocabulary import KG, SDO
from kgplugin.store.backends.backend import quads_of

_FOLLOWING = (SDO + "familyName", SDO + "gender")
"""These follow from relatives' names. They stay with a person, still marked as inferred."""

Row = tuple[str, str, str]
"""A triple's terms, as N-Quads writes them."""


def checked_part(nquads: bytes, assembly: Assembly, checked: Set[int]) -> bytes:
    """`checked` has the starts of records."""
    quads = [*quads_of(nquads)]
    rows = [(str(quad.subject), str(quad.predicate), str(quad.object)) for quad in quads]
    cut = _Cut(rows, assembly, checked)
    ending = f" {quads[0].graph_name} .\n" if quads else ""
    return "".join(" ".join(row) + ending for row in dict.fromkeys(cut.kept(rows))).encode()


class _Cut:
    def __init__(self, rows: list[Row], assembly: Assembly, checked: Set[int]) -> None:
        self._checked, self._joined = checked, assembly.shape.kinship
        self._values: dict[tuple[int, int, str], Value] = {}
        self._vouched: set[tuple[int, int, str]] = set()
        for thing in assembly.things:
            for property, values in thing.values.items():
                for value in values:
                    if value.field:
                        key = (value.field.start, value.field.end, property)
                        self._values[key] = value
                        self._vouched |= {key} if thing.record.start in checked else set()

        self._passages = {subject for subject, _, term in rows if term == f"<{KG}Passage>"}
        self._named: set[str] = set()
        self._cited: set[Row] = set()
        self._given: dict[tuple[str, str], list[Value]] = {}
        self._doubted: dict[tuple[str, str], Blank] = {}
        for row in sorted(row for row in rows if cited_property(row[1][1:-1])):
            self._weigh(row)

    def _weigh(self, row: Row) -> None:
        """Sort a citation by whether a checked record stands behind it."""
        span, predicate, thing = row
        place, cited = span_of(span[1:-1]), cited_property(predicate[1:-1])
        if not (place and cited):
            return
        property, inferred = cited
        key = (place[1], place[2], property)
        if not self._joined or (inferred and property in _FOLLOWING):
            self._cited.add(row)
        elif key in self._vouched:
            self._cited.add(row)
            self._given.setdefault((thing, f"<{property}>"), []).append(self._values[key])
            self._named |= set() if inferred else {thing}
        elif key in self._values and (blank := self._values[key].blank):
            self._doubted[thing, f"<{property}>"] = blank

    def _stays(self, term: str) -> bool:
        named = term.startswith("<") and record_of(term[1:-1])
        return (named[1] in self._checked or term in self._named) if named else term not in self._passages

    def kept(self, rows: list[Row]) -> Iterator[Row]:
        yield from self._given_instead(set(rows))
        cited = {row for row in self._cited if self._stays(row[2])}
        spans, changed = {span for span, _, _ in cited}, {thing for thing, _ in self._doubted}
        replaced = {(thing, f"<{SDO}alternateName>") for thing in changed} | self._doubted.keys()
        for (thing, _), blank in self._doubted.items():
            replaced |= {(thing, f"<{blank.year}>"), (thing, f"<{blank.qualifier}>")}
        for row in rows:
            subject, predicate, term = row
            if cited_property(predicate[1:-1]):
                stays = row in cited
            elif span_of(subject[1:-1]):  # what a span contradicts may be gone
                stays = subject in spans and self._stays(term) and term not in changed
            else:
                stays = (subject, predicate) not in replaced and self._stays(subject) and self._stays(term)
            if stays:
                yield row

    def _given_instead(self, asserted: set[Row]) -> Iterator[Row]:
        """Where an unchecked record has a part in a property, the values of the checked ones alone."""
        for (thing, predicate), blank in self._doubted.items():
            given = self._given.get((thing, predicate), []) if self._stays(thing) else []
            for value in sorted(given, key=lambda one: (thing, predicate, one.term) not in asserted)[: blank.most]:
                yield thing, predicate, value.term
                if value.date and blank.year:
                    yield thing, f"<{blank.year}>", integer(value.date.year)
                    if value.date.qualifier:
                        yield thing, f"<{blank.qualifier}>", quoted(value.date.qualifier)
