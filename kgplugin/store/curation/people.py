"""Find a book's people by name, and say enough of each to tell namesakes apart."""

from typing import Any, NamedTuple

import pyoxigraph as ox

from kgplugin.documents import clean
from kgplugin.facts.kinship.people import NAME
from kgplugin.languages import plain
from kgplugin.plurals import counted
from kgplugin.records import Span
from kgplugin.store.loaded_graphs import LoadedGraphs
from kgplugin.store.querying.named_queries import named_queries
from kgplugin.store.querying.terms import rows_of

_SEARCHED = ("name", "surname", "birth", "death")


class Named(NamedTuple):
    """One place where a person's name is printed."""

    name: str
    span: Span
    mention: str
    person: str
    """The IRI that has the facts: another than the mention's, where mentions were joined."""


def find_people(graphs: LoadedGraphs, graph: str, words: str) -> list[Named]:
    """Those whose name, surname and years have words that begin like these. Whole words first, then the dated."""
    entry, text, naming = graphs.entry(graph), graphs.document(graph).text, graphs.naming(graph)
    mentions = {
        field[1:3]: naming.record_iri(entry.document, entry.shape, stored.record.start, field.path.rpartition(".")[0])
        for stored in graphs.records(graph)
        for field in stored.record.fields
        if not field.inferred
    }
    everyone: Any = graphs.evaluate(named_queries()["people"].text, default_graphs=[entry.graph])
    people = {row["person"]: row for row in rows_of(everyone)}
    wanted, found = _words(words), []
    for row in graphs.query("provenance", graph=ox.NamedNode(entry.graph), property=ox.NamedNode(NAME)):
        span, person = (row["start"], row["end"]), people.get(row["subject"])
        if person and span in mentions:
            name = row["corrected"] or clean(text[slice(*span)])
            known = _words(" ".join(str(part or "") for part in (name, *map(person.get, _SEARCHED))))
            if all(any(word.startswith(begun) for word in known) for begun in wanted):
                found.append(
                    (
                        not wanted <= known,
                        not person["birth"],
                        span,
                        Named(name, span, mentions[span], person["person"]),
                    )
                )
    return [named for *_, named in sorted(found)]


def _words(text: str) -> set[str]:
    return {*"".join(letter if letter.isalnum() else " " for letter in plain(text)).split()}


def about(graphs: LoadedGraphs, mention: str) -> str:
    """Such as "b. 1846; child of Caleb Winnow and Lydia Farrant; 3 children". Empty for one who has no facts."""
    if not (iri := graphs.person_of(mention)):
        return ""
    person: dict[str, str] = next(iter(graphs.query("people", person=ox.NamedNode(iri))), {})
    relatives: dict[str, dict[str, str]] = {"parent": {}, "spouse": {}, "child": {}, "sibling": {}}
    for row in graphs.query("family", person=ox.NamedNode(iri)):
        relatives[row["relation"]][row["relative"]] = row["relativeName"]
    parents, spouses = (" and ".join(sorted(relatives[relation].values())) for relation in ("parent", "spouse"))
    parts = [f"{event[0]}. {person[event]}" for event in ("birth", "death") if person.get(event)]
    parts += [f"child of {parents}" if parents else "no parent", spouses and f"m. {spouses}"]
    parts += [counted(len(relatives["child"]), "child", "children")] if relatives["child"] else []
    return "; ".join(filter(None, parts)) if person else ""
