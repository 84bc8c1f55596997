"""Examples and readings, less the blanks and kinds that were removed from their shape.

The examples keep those labels in the store, so that they hold again if the removal is undone.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from kgplugin.examples import Example
from kgplugin.readers import reader_type
from kgplugin.record_table import Rule
from kgplugin.records import Reading
from kgplugin.shapes import Shape


def pruned_examples(examples: Iterable[Example], shape: Shape) -> Iterator[Example]:
    """An answer whose only blank is gone says that its words are no value."""
    for example in examples:
        if reader_type(shape).classes:
            yield example
        elif example.within:
            kept = (told for told in example.records if shape.root(told.kind) or not told.fields)
            yield replace(example, records=tuple(shape.pruned(told) or told._replace(fields=()) for told in kept))
        elif records := tuple(filter(None, map(shape.pruned, example.records))):
            yield replace(example, records=records)


@lru_cache(maxsize=8)
def _pruning(shape: Shape) -> Rule:
    return lambda record, _: shape.pruned(record)


def pruned_reading(reading: Reading, shape: Shape) -> Reading:
    """A bundled reader still finds such values, and a correction may put them back."""
    if reader_type(shape).classes:
        return reading
    records = reading.table.derived(_pruning(shape))
    questions = (asked for asked in reading.questions if not asked.guess or shape.pruned(asked.guess) is asked.guess)
    return replace(reading, records=records, questions=tuple(questions))
