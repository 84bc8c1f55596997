"""Links and people become the N-Quads of one graph. docs/linkage.md has the model."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO
from typing import NamedTuple

import pyoxigraph as ox

from kgplugin import __version__
from kgplugin.facts import parse_date
from kgplugin.facts.names import NO_NAME, word_key
from kgplugin.facts.spellings import attestation
from kgplugin.facts.values import quoted
from kgplugin.linkage.observations import Observation
from kgplugin.shapes.vocabulary import KG, PICO, PROV, SDO, TYPE, XSD, is_iri
from kgplugin.store.catalogue.nodes import digest

_DATE_TYPES = {1: "gYear", 2: "gYearMonth", 3: "date"}


class Link(NamedTuple):
    left: Observation
    right: Observation
    probability: float
    evidence: str
    joined: bool = False
    decided_by: str = ""


def nquads_of(
    graph: str,
    base: str,
    links: Iterable[Link],
    people: Sequence[Sequence[Observation]],
    brought: Iterable[ox.Triple],
    started: datetime,
) -> bytes:
    activity, agent = (f"<{graph}{'-' if '#' in graph else '#'}{name}>" for name in ("activity", "agent"))
    written, ending = BytesIO(), f" <{graph}> .\n"

    def write(subject: str, statements: Iterable[str]) -> None:
        written.write("".join(f"{subject} {statement}{ending}" for statement in statements).encode())

    began = f'<{PROV}startedAtTime> "{started:%Y-%m-%dT%H:%M:%SZ}"^^<{XSD}dateTime>'
    write(activity, [f"<{TYPE}> <{PROV}Activity>", f"<{PROV}wasAssociatedWith> {agent}", began])
    write(agent, [f"<{TYPE}> <{PROV}Agent>", f'<{SDO}name> "kgplugin {__version__}"@en'])
    for link in links:
        left, right = sorted((link.left.iri, link.right.iri))
        write(f"<{base}link/{digest(graph, left, right)}>", _link(link, left, right))
    # Named after the first observation, so that the name holds when most others come or go.
    names = [f"<{base}person/{digest(graph, members[0].iri)}>" for members in people]
    name_of = {member: name for name, members in zip(names, people, strict=True) for member in members}
    stated = (text for member in name_of for text in member.stated.values())
    printed = Counter(word_key(word) for text in stated for word in text.split())
    for name, members in zip(names, people, strict=True):
        write(name, [f"<{TYPE}> <{PICO}PersonReconstruction>", f"<{PROV}wasGeneratedBy> {activity}"])
        write(name, (f"<{PROV}wasDerivedFrom> <{member.iri}>" for member in members))
        write(name, _description(members, printed))
        for term, way in (("parent", "parents"), ("spouse", "spouses")):
            relatives = {name_of[one] for member in members for one in getattr(member, way) if one in name_of} - {name}
            write(name, (f"<{SDO}{term}> {relative}" for relative in sorted(relatives)))
    for triple in dict.fromkeys(brought):
        write(str(triple.subject), [f"{triple.predicate} {triple.object}"])
    return written.getvalue()


def _link(link: Link, left: str, right: str) -> Iterator[str]:
    yield f"<{TYPE}> <{KG}{'Link' if link.joined else 'PossibleLink'}>"
    yield f"<{KG}left> <{left}>"
    yield f"<{KG}right> <{right}>"
    probability = 1 if link.decided_by else min(link.probability, 0.9999)  # only a user is certain
    yield f'<{KG}probability> "{probability:.4f}"^^<{XSD}decimal>'
    yield f"<{KG}evidence> {quoted(link.evidence)}"
    if link.decided_by:
        yield f"<{KG}decidedBy> {quoted(link.decided_by)}"


def _description(members: Sequence[Observation], printed: Counter[str]) -> Iterator[str]:
    """What most observations say, and of those the best attested. A sex or a date that they dispute is left out."""
    for term in ("name", "givenName", "familyName", "birthPlace", "deathPlace"):
        if counts := Counter(member.stated[term] for member in members if term in member.stated):
            text = max(counts, key=lambda text: (text != NO_NAME, counts[text], attestation(text, printed.__getitem__)))
            yield f"<{SDO}{term}> " + (f"<{text}>" if term.endswith("Place") and is_iri(text) else quoted(text))
    if len(sexes := {member.stated["gender"] for member in members if "gender" in member.stated}) == 1:
        yield f"<{SDO}gender> <{SDO}{sexes.pop()}>"
    for event in ("birth", "death"):
        yield from _date(event, [seen for seen in members if f"{event}Date" in seen.stated and getattr(seen, event)])


def _date(event: str, members: Sequence[Observation]) -> Iterator[str]:
    """The most precise date that more than half of the observations allow."""
    periods = [getattr(member, event) for member in members]
    for member in sorted(members, key=lambda dated: -getattr(dated, event).precision):
        if 2 * sum(getattr(member, event).excludes(period) for period in periods) < len(periods):
            text = member.stated[f"{event}Date"]
            date = parse_date(text)
            if date and date.precision:
                yield f'<{SDO}{event}Date> "{date.iso()}"^^<{XSD}{_DATE_TYPES[date.precision]}>'
            else:
                yield f"<{SDO}{event}Date> {quoted(text)}"
            if qualifier := member.stated.get(f"{event}Qualifier") or (date and date.qualifier):
                yield f"<{KG}{event}Qualifier> {quoted(qualifier)}"
            return
