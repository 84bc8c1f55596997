"""Query an answer that would leave many records without their names: it is more often a slip than a lesson."""

from collections.abc import Callable, Iterable, Sequence

from kgplugin.errors import Queried
from kgplugin.examples import Example
from kgplugin.records import SURE, Reading, Record
from kgplugin.store.curation.comparing import Changed

LEAST_LOST, LEAST_SHARE = 10, 0.02
"""A loss is queried from this many names on, if they are this share of the document's."""


def _named(records: Iterable[Record | None], examples: Sequence[Example]) -> int:
    """How many have a sure name that is not one of those which the user has just labelled or denied."""
    names = (field for record in records if record for field in record.fields if field.path == "Name")
    return sum(name.confidence >= SURE and not any(told.overlaps(*name[1:3]) for told in examples) for name in names)


def query_lost_names(changed: Changed, examples: Sequence[Example], reading: Callable[[], Reading]) -> None:
    """`reading` gives the document as it is read without the examples."""
    lost = _named((old for old, _ in changed), examples) - _named((new for _, new in changed), examples)
    if lost >= LEAST_LOST and lost >= LEAST_SHARE * (names := _named(reading().records, ())):
        raise Queried(f"that answer would lose {lost:,} of the {names:,} names that are read now")
