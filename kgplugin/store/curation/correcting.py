"""Turn what a user says of a record into a correction, or say why it cannot be made."""

from collections.abc import Sequence

from kgplugin.errors import InputError
from kgplugin.facts import record_of
from kgplugin.facts.things import Assembly
from kgplugin.records import Field, Reading, Record, Span
from kgplugin.store.catalogue.corrections import OF_PEOPLE, Anchor, Correction, quoted
from kgplugin.store.errors import NotFound
from kgplugin.store.loaded_graphs import LoadedGraphs
from kgplugin.store.querying.terms import checked_iri

_SUBJECTS = {"value": (1,), "delete": (1,), "check": (1,), "move": (1, 2), "same": (2,), "different": (2,)}


def correction_of(
    graphs: LoadedGraphs,
    kind: str,
    subjects: Sequence[str],
    by: str,
    path: str = "",
    value: str | None = None,
    span: Span | None = None,
) -> Correction:
    if kind not in _SUBJECTS:
        raise InputError(f"{kind}: no such correction: give one of {', '.join(_SUBJECTS)}")
    if len(subjects) not in _SUBJECTS[kind] or len(set(subjects)) < len(subjects):
        raise InputError(f"the correction {kind} takes {' or '.join(map(str, _SUBJECTS[kind]))} different records")
    anchors, by = [], by or "user"
    for subject in subjects:
        if kind in OF_PEOPLE and not record_of(subject):
            anchors.append(Anchor(subject=checked_iri(subject, "person").value))
            continue
        entry, document, reading = graphs.entry(subject), graphs.document(subject), graphs.reading(subject)
        record, fields = _record(reading, subject), tuple[Field, ...]()
        if kind == "check":
            fields = tuple(own._replace(confidence=1.0) for own in record.fields)
        elif kind == "value":
            fields = (_value(graphs, subject, record, path, value, span)._replace(corrected_by=by),)
        step = subject.partition(f"/{record.start}/")[2]
        example = quoted(document, record._replace(fields=fields))
        anchors.append(Anchor(entry.graph, entry.shape, example, step and f"/{step}", subject))
    if kind == "move" and len(anchors) == 2:
        _check_move(reading, *anchors)
    return Correction.of(kind, by, anchors)


def _record(reading: Reading, iri: str) -> Record:
    named = record_of(iri)
    if record := next((own for own in reading.records if named and own.start == named[1]), None):
        return record
    raise NotFound(f"{iri}: no such record")


def _value(graphs: LoadedGraphs, iri: str, record: Record, path: str, value: str | None, span: Span | None) -> Field:
    shape, text = graphs.shape(iri), graphs.document(iri).text
    if not path or (value is None and span is None):
        raise InputError("a corrected value needs a path and a value")
    path = shape.resolve(record.kind, path)
    if span and not 0 <= span[0] < span[1] <= len(text):
        raise InputError(f"there are no characters {span[0]}-{span[1]}: the text has {len(text)}")
    read = [own for own in record.fields if own.path == path and span in (None, (own.start, own.end))]
    if len(read) > 1:
        raise InputError(f"the record has {len(read)} values for {path}: say which, by its span")
    field = read[0] if read else Field(path, *(span or (record.start, record.end)), inferred=not span)
    field = field._replace(value=value and " ".join(value.split()), confidence=1.0)
    others = tuple(own for own in record.fields if own.path != path)
    trial = Assembly(text, shape, [record._replace(fields=(*others, field), parent=None)])
    if field.value != "" and (refusal := next((own for own in trial.refused if own.field == field), None)):
        raise InputError(refusal.reason)
    return field


def _check_move(reading: Reading, child: Anchor, parent: Anchor) -> None:
    if child.graph != parent.graph:
        raise InputError("a record can only be moved under another of the same graph")
    parents = {record.start: record.parent for record in reading.records}
    above: int | None = parent.record.start
    while above is not None:
        if above == child.record.start:
            raise InputError("a record cannot be moved under one that is listed under it")
        above = parents.pop(above, None)
