"""The review queue: a graph's records, each with what is implausible or doubtful in it."""

from collections import defaultdict
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from kgplugin.facts import span_of
from kgplugin.records import SURE, Reading, Record
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.curation.misfits import misfits_in
from kgplugin.store.loaded_graphs import LoadedGraphs
from kgplugin.store.querying.named_queries import named_queries
from kgplugin.store.querying.terms import rows_of


class ReviewItem(NamedTuple):
    """A `StoredRecord`, doubtful values included, with its troubles."""

    iri: str
    record: Record
    checked: bool
    subject: str
    problems: list[str]
    doubts: int


def review_queue(graphs: LoadedGraphs, entry: Entry) -> list[ReviewItem]:
    """First the implausible records and those just mended, which are easy to lose; then by doubt; last the checked."""
    written = {stored.record.start: len(stored.record.fields) for stored in graphs.records(entry.graph)}
    implausible, shape, items = _implausible(graphs, entry), graphs.shape(entry.graph), []
    for stored in graphs.records(entry.graph, doubtful=True):
        record, fields = stored.record, stored.record.fields
        problems = [problem for field in fields if not field.inferred for problem in implausible.get(field.start, ())]
        doubts = sum(field.confidence < SURE for field in fields)
        if len(fields) - doubts > written.get(record.start, 0):
            reasons = misfits_in(graphs.document(entry.graph).text, shape, Reading((record,)).sure()).values()
            problems += [f"{reason}: left out" for reason in reasons or ["A value does not fit the form"]]
        items.append(ReviewItem(*stored, [*dict.fromkeys(problems)], doubts + (record.sure_parent != record.parent)))
    whole = (told for told in graphs.examples(entry.shape) if told.document == entry.document and not told.within)
    mended = {record.start for example in whole for record in example.records}
    anchors = (anchor for made in graphs.corrections(entry.graph) for anchor in made.needs)
    mended |= {anchor.record.start for anchor in anchors if anchor.graph == entry.graph}
    items.sort(key=lambda item: (item.checked, -inf if item.problems or item.record.start in mended else -item.doubts))
    return items


@lru_cache(maxsize=2)
def _implausible(graphs: LoadedGraphs, entry: Entry) -> dict[int, list[str]]:
    """By the start of the value's span. An entry changes whenever its graph does."""
    problems = defaultdict(list)
    if graphs.shape(entry.graph).kinship:
        answer: Any = graphs.evaluate(named_queries()["implausible"].text, default_graphs=[entry.graph])
        for row in rows_of(answer):
            if span := span_of(row["span"]):
                problems[span[1]].append(f"{row['name']}: {row['problem']}")
    return problems
