"""The places where a book names one person, and the user's decision that two people are, or are not, the same."""

from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, Response, abort, jsonify, request

from kgplugin.facts import pages_of, span_of
from kgplugin.records import label_of
from kgplugin.shapes.vocabulary import SDO
from kgplugin.store import Entry
from kgplugin.web.site import site
from kgplugin.web.workbench import things
from kgplugin.web.workbench.addresses import address
from kgplugin.web.workbench.searching import people_named
from kgplugin.web.workbench.updates import is_forced, updates
from kgplugin.web.workbench.wording import name_of, opening_of

NAME = f"{SDO}name"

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


def ties_of(mentions: list[Mention], family: dict[str, list[things.Person]], entry: Entry) -> Iterator[things.Fact]:
    """A tie is printed where a record names both people, or else where the child stands in its list."""
    records, document = {mention.record for mention in mentions}, site().kg.document(entry.graph)
    for relation in ("parent", "spouse") if mentions else ():
        for relative in family[relation]:
            shared = (mention for mention in mentions_of(relative.iri, entry) if mention.record in records)
            span = next(shared, mentions[0]).span
            place = pages_of(document, *(span_of(span) or ("", 0, 0))[1:])
            yield things.Fact(relation.title(), relative.name, span, place, hedge=relative.hedge)


@views.get("")
def find() -> Response:
    """Others who may be the same as a person: in the same book or, once the books are linked, in any."""
    person = things.person_of(request.args["like"])
    graphs = [person.entry.graph] if person.entry and not updates().links() else []
    found = people_named(request.args.get("words") or person.name.partition(" ")[0], graphs)
    described = ((other.iri, [other.name, other.years, name_of(other.entry) if other.entry else ""]) for other in found)
    return jsonify(
        [{"iri": iri, "words": " · ".join(filter(None, parts))} for iri, parts in described if iri != person.iri]
    )


@views.post("/<any(same, different):kind>")
def decide(kind: str) -> Response:
    other = request.values["other"] or abort(400, "choose the other person")
    made = site().kg.correct(
        kind, request.values["person"], other, by=request.values.get("by", "").strip(), force=is_forced()
    )
    updates().outdate_links()
    return jsonify(go=address("explore.thing", iri=made.subjects[0]))
