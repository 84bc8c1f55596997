"""The places where a book names one person, and the user's decision that two people are, or are not, the same."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, Response, abort, jsonify, request

from kgplugin.facts import span_of
from kgplugin.records import label_of
from kgplugin.shapes.vocabulary import SDO
from kgplugin.store import Entry
from kgplugin.web.site import site
from kgplugin.web.workbench import things
from kgplugin.web.workbench.addresses import address
from kgplugin.web.workbench.updates import is_forced, updates
from kgplugin.web.workbench.wording import opening_of

NAME = f"{SDO}name"
MOST = 100
"""People who are offered."""

views = Blueprint("mentions", __name__, url_prefix="/people")


class Mention(NamedTuple):
    iri: str
    role: str
    """Empty where the record is the person's own."""
    record: int
    opening: str
    span: str


def mentions_of(person: str, entry: Entry) -> Iterator[Mention]:
    """Each place where the name is printed: in the person's record, or in another as a spouse or parent."""
    spans = {row["span"] for row in things.rows("provenance", subject=person, property=NAME)}
    starts = {found[1]: span for span in spans if (found := span_of(span))}
    naming, text = site().kg.naming(entry.graph), site().kg.document(entry.graph).text
    for _, record, *_ in site().kg.records(entry.graph):
        for field in record.fields:
            if field.start in starts and field.path.rpartition(".")[2] == "Name":
                path = field.path.rpartition(".")[0]
                iri = naming.record_iri(entry.document, entry.shape, record.start, path)
                yield Mention(iri, label_of(path), record.start, opening_of(record, text), starts[field.start])


@views.get("")
def find() -> Response:
    """Others who may be the same as a person: in the same book or, once the books are linked, in any."""
    person = things.person_of(request.args["like"])
    graphs = [person.entry.graph] if person.entry and not updates().links() else None
    words = request.args.get("words") or person.name.partition(" ")[0]
    hits = site().kg.search(words, "person", graphs=graphs, size=MOST).hits
    return jsonify([{"iri": hit.iri, "words": hit.description} for hit in hits if hit.iri != person.iri])


@views.post("/<any(same, different):kind>")
def decide(kind: str) -> Response:
    other = request.values["other"] or abort(400, "choose the other person")
    made = site().kg.correct(
        kind, request.values["person"], other, by=request.values.get("by", "").strip(), force=is_forced()
    )
    updates().outdate_links()
    return jsonify(go=address("explore.thing", iri=made.subjects[0]))
