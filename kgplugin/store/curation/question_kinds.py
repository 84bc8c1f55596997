"""The kinds of question. A new kind is a row of `KINDS`: where its questions come from, and what an answer says."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from heapq import merge
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple, cast

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.records import Question, Reading, Record
from kgplugin.store.catalogue.corrections import Correction
from kgplugin.store.curation.date_questions import date_decided, date_questions
from kgplugin.store.curation.tie_questions import tie_decided, tie_questions

if TYPE_CHECKING:
    from kgplugin.store.curation.session import Session

Answer = bool | str | Sequence[Record]
LEAST_DOUBT, IN_PROSE = 0.05, 0.2
"""The chance that a label question's guess is wrong: at the least, and where the guess has no value."""


class Kind(NamedTuple):
    ask: Callable[["Session", Reading], Sequence[Question]]
    """The most useful first."""
    interpret: Callable[["Session", Question, Answer], Example | Correction]


def _label_questions(_: "Session", reading: Reading) -> list[Question]:
    """An answer sets right the places that share the doubt, if the guess was wrong.

    The place that is asked about is the most doubtful of them, so the gain grows more slowly than their number. The
    reader's order holds, so a question counts for as much as any that waits behind it.
    """
    asked, gain = [], 0.0
    for question in reversed(reading.questions):
        guess = question.guess
        sure = min((field.confidence for field in guess.fields), default=1 - IN_PROSE) if guess else 1 - IN_PROSE
        gain = max(gain, sqrt(question.reach) * max(LEAST_DOUBT, 1 - sure))
        asked.append(question._replace(gain=gain))
    return asked[::-1]


def _example(session: "Session", question: Question, answer: Answer) -> Example:
    """Yes accepts the guess, and no leaves its values out. Records are cut to the question and their own fields."""
    guess = question.guess
    if isinstance(answer, bool):
        if not (answer or (guess and guess.fields)):
            raise InputError("no is not enough here: give the records that say what these words are")
        answer = [guess if answer else guess._replace(fields=())] if guess else []
    if not (isinstance(answer, Sequence) and all(isinstance(record, Record) for record in answer) and answer != ""):
        raise InputError("answer with True, False or a list of records")
    records = cast(Sequence[Record], answer)
    spans = [question[:2], *(field[1:3] for record in records for field in record.fields if not field.inferred)]
    start, end = min(start for start, _ in spans), max(end for _, end in spans)
    if any(record.end <= start or end <= record.start for record in records):
        raise InputError(f"a record of the answer is not at the question, characters {start}-{end}")
    cut = (Record(max(start, record.start), min(end, record.end), record.kind, record.fields) for record in records)
    return Example.of(session.document.text, cut, (start, end))


KINDS = {
    "label": Kind(_label_questions, _example),
    "same": Kind(partial(tie_questions, kind="same"), tie_decided),
    "parent": Kind(partial(tie_questions, kind="parent"), tie_decided),
    "date": Kind(date_questions, date_decided),
}


def merged(rankings: Iterable[Iterable[Question]]) -> list[Question]:
    """Each ranking keeps its order. Of those that are next in theirs, the question with the most to gain goes first."""
    return [*merge(*rankings, key=lambda question: -question.gain)]
