"""Turn what a user says of a record into a correction, or say why it cannot be made."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import zip_longest
from urllib.parse import unquote

from kgplugin.documents import clean
from kgplugin.errors import InputError
from kgplugin.facts import Date, parse_date, record_of
from kgplugin.facts.date_style import style_for
from kgplugin.facts.things import Assembly
from kgplugin.records import Field, Record, Span, unindexed, without_citations
from kgplugin.shapes.vocabulary import SDO
from kgplugin.store.catalogue.corrections import NAME, OF_PEOPLE, TIES, Anchor, Correction, quoted
from kgplugin.store.errors import NotFound
from kgplugin.store.loaded_graphs import LoadedGraphs
from kgplugin.store.querying.terms import checked_iri

_SUBJECTS = {"value": (1,), "delete": (1,), "check": (1,), "move": (1, 2)} | dict.fromkeys(TIES, (2,))


def correction_of(
    graphs: LoadedGraphs,
    kind: str,
    subjects: Sequence[str],
    by: str,
    path: str = "",
    value: str | None = None,
    span: Span | None = None,
    names: Sequence[Span] = (),
) -> Correction:
    """`names` are the spans of the subjects' names. With them, a tie holds whatever records are read there later."""
    if kind not in _SUBJECTS:
        raise InputError(f"{kind}: no such correction: give one of {', '.join(_SUBJECTS)}")
    if len(subjects) not in _SUBJECTS[kind] or len(set(subjects)) < len(subjects):
        raise InputError(f"the correction {kind} takes {' or '.join(map(str, _SUBJECTS[kind]))} different records")
    anchors, rests_on, by = [], list[str](), by or "user"
    corrected_in = cache(graphs.corrected)
    for subject, name in zip_longest(subjects, names):
        if kind in OF_PEOPLE and not record_of(subject):
            anchors.append(Anchor(subject=checked_iri(subject, "person").value))
            continue
        entry = graphs.entry(subject)
        corrected = corrected_in(entry)
        record = _record(corrected.reading.table.at, graphs.basis(entry).revised, subject, name)
        if kind in TIES and record.start not in corrected.as_read and record.fields:  # the tree found it in prose
            record, name = record._replace(kind=NAME), name or record.fields[0][1:3]
        fields: tuple[Field, ...] = (Field(NAME, *name),) if name else ()
        step = subject.partition(f"/{record.start}/")[2]
        as_read = corrected.as_read[record.start].fields if record.start in corrected.as_read else record.fields
        if kind == "check":
            fields = tuple(field._replace(confidence=1.0) for field in as_read)
        elif kind == "value":
            whole = _from_the_record(step, path)
            fields = (_value(graphs, subject, record, as_read, whole, value, span)._replace(corrected_by=by),)
        example = quoted(graphs.document(subject), record._replace(fields=fields))
        anchors.append(Anchor(entry.graph, entry.shape, example, step and f"/{step}", subject))
        lessons = (lesson for lesson in graphs.lessons(entry.shape) if lesson.example.document == entry.document)
        rests_on += [lesson.id for lesson in lessons if lesson.example.overlaps(record.start, record.end)]
    if kind == "value":
        anchors += _other_mentions(graphs, anchors[0])
    elif kind not in OF_PEOPLE and len(anchors) == 2:
        child, parent = anchors
        if child.graph != parent.graph:
            raise InputError("a record can only be moved under another of the same graph")
        if kind == "move" and corrected.is_under(parent.record.start, child.record.start):
            raise InputError("a record cannot be moved under one that is listed under it")
    return Correction.of(kind, by, anchors, " ".join(rests_on))


def date_meant(graphs: LoadedGraphs, graph: str, kind: str, path: str, typed: str) -> Date | None:
    """How a typed value is understood, if its blank takes dates. It must then be one."""
    blank = graphs.shape(graph).blank(kind, path)
    if not (blank and blank.is_date):
        return None
    if date := parse_date(typed, blank.day_first or style_for(typed, graphs.document(graph).text).day_first):
        return date
    raise InputError(f"“{typed[:60]}” is not a date: give at least its year, as in 1850, about 1850 or 4 March 1850")


def _record(read: Mapping[int, Record], revised: Sequence[Record], iri: str, name: Span | None) -> Record:
    start = named[1] if (named := record_of(iri)) else -1
    if found := read.get(start) or next((record for record in revised if record.start == start), None):
        return found
    if name:
        return Record(*name, NAME)
    raise NotFound(f"{iri}: no such record")


def _other_mentions(graphs: LoadedGraphs, anchor: Anchor) -> Iterator[Anchor]:
    """If the value is a person's name, the other places where that person is named."""
    entry, corrected = graphs.entry(anchor.graph), anchor.record.fields[0]
    same, naming, shape = graphs.basis(entry).same, graphs.naming(entry.graph), graphs.shape(entry.graph)

    def mention_named(record: Record, field: Field) -> str:
        blank = shape.blank(record.kind, unindexed(field.path))
        path = field.path.rpartition(".")[0]
        is_name = blank and blank.property == SDO + "name" and (field is corrected or not field.inferred)
        return naming.record_iri(entry.document, entry.shape, record.start, path) if is_name else ""

    renamed = mention_named(anchor.record, corrected)
    person = same.get(renamed, renamed)
    others = {person, *(mention for mention in same if same[mention] == person)} - {renamed}
    starts = {named[1] for named in map(record_of, others) if named and corrected.value}
    for record in (stored.record for stored in (graphs.records_at(entry, starts) if starts else ())):
        for field in record.fields:
            if (mention := mention_named(record, field)) in others:
                example = quoted(graphs.document(entry.graph), record._replace(fields=(Field(NAME, *field[1:3]),)))
                step = mention.partition(f"/{record.start}/")[2]
                yield Anchor(entry.graph, entry.shape, example, step and f"/{step}", mention)


def _from_the_record(step: str, path: str) -> str:
    """`Name`, said of the thing `Marriage.2/Spouse` in a record, is `Marriage[2].Spouse.Name`."""
    inside = unquote(re.sub(r"\.(\d+)(?=/|$)", r"[\1]", step).replace("/", "."))
    is_whole = not (inside and path) or unindexed(path).partition(".")[0] == unindexed(inside).partition(".")[0]
    return path if is_whole else f"{inside}.{path}"


def _value(
    graphs: LoadedGraphs,
    iri: str,
    record: Record,
    as_read: Sequence[Field],
    path: str,
    value: str | None,
    span: Span | None,
) -> Field:
    """The corrected field. It cites the printed value, even one that an earlier correction removed."""
    shape, text = graphs.shape(iri), graphs.document(iri).text
    if not path or (value is None and span is None):
        raise InputError("a corrected value needs a path and a value")
    path = shape.resolve(record.kind, path)
    if span and not 0 <= span[0] < span[1] <= len(text):
        raise InputError(f"there are no characters {span[0]}-{span[1]}: the text has {len(text)}")
    values = without_citations(record.fields, path)
    meant = [field for field in values if field.path == path and span in (None, field[1:3])]
    if len(meant) > 1:
        raise InputError(f"the record has {len(meant)} values for {path}: say which, by its span")
    meant = meant or [field for field in as_read if field.path == path and span in (None, field[1:3])]
    field = meant[0] if meant else Field(path, *(span or (record.start, record.end)), inferred=not span)
    field = field._replace(value=value and " ".join(value.split()), confidence=1.0)
    if field.value and field.value != clean(text[field.start : field.end]):  # a book may well print "d. young"
        date_meant(graphs, iri, record.kind, path, field.value)
    others = tuple(other for other in record.fields if other.path != path)
    trial = Assembly(text, shape, [record._replace(fields=(*others, field), parent=None)])
    if field.value != "" and (reasons := [refusal.reason for refusal in trial.refused if refusal.field == field]):
        raise InputError(reasons[0])
    return field
