"""Records written out for the eye, and labelled text to teach from."""

from kgplugin import ListReader
from kgplugin.documents import clean
from kgplugin.lists.labels.inline import parse_labelled


def values(text, record):
    """The value of each path."""
    return {field.path: field.value or clean(text[field.start : field.end]) for field in record.fields}


def outline(text, records):
    """A line for each record, indented under its parent. `~` is inferred, and a hedge follows in brackets."""
    depths, lines = {None: -1}, []
    for record in records:
        depths[record.start] = depths[record.parent] + 1
        fields = (_written(text, field) for field in record.fields)
        lines.append(f"{'  ' * depths[record.start]}{record.kind}{_hedge(record)}: {' | '.join(fields)}")
    return lines


def _written(text, field):
    value = field.value or clean(text[field.start : field.end])
    return f"{field.path} {'~' if field.inferred else '='} {value}{_hedge(field)}"


def _hedge(part):
    return f" [{part.hedge}]" if part.hedge else ""


def taught(labelled, *kinds, shape=None):
    """The text without its tags, and a reader that was taught the records in it."""
    text, records = parse_labelled(labelled, kinds or ["Entry"])
    reader = ListReader(shape)
    reader.teach(text, records)
    return text, reader
