"""`ListReader`: teach it a record or two, and it reads the rest.

The examples are the saved model. Each reading induces a wrapper from them afresh, so an example can be taken
back. Where two examples label the same words, the later one holds.
"""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from kgplugin.blas_threads import on_one_thread
from kgplugin.errors import InputError
from kgplugin.examples import Example, text_hash
from kgplugin.garbage_collection import without_collecting
from kgplugin.lists.adapting.adapted_wrapper import AdaptedWrapper
from kgplugin.lists.adapting.induction import induce
from kgplugin.lists.adapting.passages import Passage, passage_of
from kgplugin.lists.adapting.self_training import self_train
from kgplugin.lists.adapting.tidying import tidied
from kgplugin.lists.bundled.bundle import bundle
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.label_questions import questions, weigh_unknown_cues
from kgplugin.lists.labels.example_files import check_spans, fitted
from kgplugin.lists.precompiling import precompile
from kgplugin.lists.records.assembly import assemble
from kgplugin.lists.records.inferred_fields import with_inferred
from kgplugin.lists.records.marked_values import with_marks_read
from kgplugin.lists.records.overrides import with_known_parents, with_overrides
from kgplugin.lists.records.references import resolve_references
from kgplugin.lists.records.register_dates import with_whole_dates
from kgplugin.lists.records.tagged_text import TaggedText
from kgplugin.lists.tokens.word_table import words_of
from kgplugin.records import Reading, Record, Span
from kgplugin.shapes import Shape, load_shape

if TYPE_CHECKING:
    from kgplugin.lists.any_list.reader import AnyListReader
    from kgplugin.lists.regexes import RecordRegex

TYPICAL = 600
"""The words by which a bundled reader is judged to suit a text."""


class ListReader:
    """With no shape, a reader takes its kinds and paths from the examples. A shape grows with what is taught."""

    def __init__(self, shape: Shape | None = None, examples: Iterable[Example] = ()) -> None:
        self.shape, self.examples = shape, list(examples)

    @classmethod
    def bundled(cls, name: str) -> "ListReader":
        """A reader that needs no example: "family" or "directory"."""
        precompile()
        return cls(load_shape(bundle(name).name))

    def teach(self, text: str, records: Iterable[Record], within: Span | None = None) -> None:
        """Add whole records or, with `within`, an answer: all that there is to label in that stretch of the text."""
        records = list(records)
        if within and not 0 <= within[0] < within[1] <= len(text):
            span = f"{within[0]}-{within[1]}"
            raise InputError(f"the answer has the span {span}, and the text has {len(text)} characters")
        for record in records:
            check_spans(record, text)
        if self.shape:
            records = [_whole_paths(record, text, self.shape) for record in records]
            self.shape = self.shape.with_records(record for record in records if record.fields)
        if records or within:
            self.examples.append(Example.of(text, records, within))

    @without_collecting()
    @on_one_thread()
    def read(self, text: str) -> Reading:
        """The best guess at every record of the text, and the questions that would settle most."""
        precompile()
        document = text_hash(text) if self.examples else ""
        examples = tidied(self.examples, self.shape)
        whole = Passage.of(text, words_of(text), [example for example in examples if example.document == document])
        others = [passage_of(example) for example in examples if example.document != document]
        unaided = cache(lambda: _any_list_reader([*others, whole], self.shape))
        adapted = induce(others + whole.narrowed(), self.shape, whole.typical(TYPICAL), lambda: unaided().sureness)
        if adapted is None:
            return unaided().read() if examples else Reading(())
        tagged, constraints = tag(adapted, whole)
        fields = resolve_references(tagged)
        records = with_overrides(with_inferred(tagged, fields, *assemble(tagged, fields)), whole.examples)
        asked = questions(tagged, fields, constraints, records)
        records = with_marks_read(text, records, adapted.conventions.marked, self.shape)
        records = with_whole_dates(text, records, adapted.conventions)
        return Reading(with_known_parents(records), tuple(asked), tagged.unread)

    def regexes(self, text: str) -> "list[RecordRegex]":
        """Regexes fitted to the records that are read in the text, one for each type. Reading does not use them."""
        from kgplugin.lists.regexes import regexes_of

        return regexes_of(text, self.read(text).records)


def tag(adapted: AdaptedWrapper, whole: Passage) -> tuple[TaggedText, Array]:
    """Adapt a wrapper to a text, and decode that. Give also the constraints that its examples set."""
    self_train(adapted, whole)
    constraints = adapted.constraints(whole)
    predictions, places = adapted.decode(whole.words, constraints)
    weigh_unknown_cues(whole.words, constraints, predictions)
    return TaggedText(whole.text, whole.words, predictions, adapted, places), constraints


def _any_list_reader(passages: list[Passage], shape: Shape | None) -> "AnyListReader":
    from kgplugin.lists.any_list.reader import AnyListReader  # SciPy is slow to import

    return AnyListReader(passages, shape)


def _whole_paths(record: Record, text: str, shape: Shape) -> Record:
    try:
        return fitted(record, text, shape)
    except InputError:
        return record  # it has a kind or a path that is new
