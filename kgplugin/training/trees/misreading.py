"""A reading made worse on purpose, so that the weights learn what to do where a reader fails or pages are lost."""

from collections.abc import Sequence
from random import Random

from kgplugin.facts import Guesses
from kgplugin.records import Record

TORN = 40
"""The records on a run of lost pages."""


def misread(records: Sequence[Record], random: Random) -> Guesses:
    """Some heads are missed or taken for children, some names are lost, and some runs of pages are torn out."""
    missed, demoted, nameless, torn = (
        random.choice(rates) for rates in ((0, 0.1, 0.5), (0, 0.1), (0, 0.05), (0, 0.15))
    )
    kept: dict[int, Record] = {}
    lost, last_head = [], None
    for at in range(0, len(records), TORN):
        run = records[at : at + TORN]
        if random.random() < torn:
            lost.append((run[0].start if at else 0, run[-1].end))
            last_head = None
            continue
        for record in run:
            is_head = record.kind == "Head"
            if is_head and random.random() < missed:
                continue
            if (record.parent is not None and record.parent not in kept) or (is_head and random.random() < demoted):
                sureness = round(random.uniform(0.3, 0.95), 2)
                record = record._replace(kind="Child", parent=last_head, parent_confidence=sureness if last_head else 1)
            if random.random() < nameless:
                record = record._replace(fields=tuple(field for field in record.fields if field.path != "Name"))
            kept[record.start] = record
            last_head = record.start if record.kind == "Head" else last_head
    return Guesses([*kept.values()], lost)
