"""What teaching a list and teaching a journal share: ask, keep the answer, read again, and say what changed."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple, Protocol

import click

from kgplugin.documents import Document
from kgplugin.documents.comparing import count_changed
from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.plurals import counted
from kgplugin.records import SURE, Question, Reading
from kgplugin.shapes import Shape
from kgplugin.store import KnowledgeGraph, Lesson
from kgplugin.store.catalogue.corrections import Corrected
from kgplugin.store.hooks import Plugins
from kgplugin.store.loading.building import read

LETTERS = "s skips, u undoes, q quits, ? helps."
_WORDS = {"skip": "s", "undo": "u", "quit": "q", "exit": "q", "help": "?", "h": "?", "y": "", "yes": ""}
_LINES = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?(?::?\s+([^<]*))?")


class Answer(NamedTuple):
    shape: Shape
    """As it has to be for the examples."""
    examples: Sequence[Example]
    words: str
    """How it was understood."""


class Sitting:
    """One document as it reads with all that the store has been taught. Each answer is kept there at once."""

    def __init__(self, kg: KnowledgeGraph, document: Document, shape: Shape) -> None:
        self.kg, self.document, self.text, self.shape = kg, document, document.text, shape
        self.line_starts = [0, *(end.end() for end in re.finditer("\n", self.text))]
        self.kept: list[tuple[Shape, list[str], list[Lesson]]] = []
        """For each answer: the shape before it, its lessons, and the earlier lessons whose order it upset."""
        self._plugins = Plugins()
        self.reading = self._read()

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def lines(self, first: int, last: int) -> tuple[int, int]:
        """The span of some lines, counted from 1, with no line end after it."""
        starts = self.line_starts
        return starts[max(first, 1) - 1], starts[last] - 1 if last < len(starts) else len(self.text)

    def keep(self, answer: Answer) -> int:
        """Returns how many records change. The last word counts, so an answer given again moves to the end."""
        given, lessons = {own.to_json() for own in answer.examples}, self.kg.lessons(self.shape)
        upset = [*dropwhile(lambda own: own.example.to_json() not in given, lessons)]
        if again := [own.id for own in upset if own.example.to_json() in given]:
            self.kg.forget(*again)
        self.kept.append((self.shape, [own.id for own in self.kg.teach(answer.shape, answer.examples)], upset))
        return self._changed(answer.shape)

    def undo(self) -> int:
        shape, ids, upset = self.kept.pop()
        self.kg.forget(*{*ids, *(own.id for own in upset)} & {own.id for own in self.kg.lessons(shape)})
        self.kg.teach(shape, [own.example for own in upset])
        return self._changed(shape)

    def _changed(self, shape: Shape) -> int:
        before, self.shape = self.reading, shape
        self.reading = self._read()
        return count_changed(before, self.reading)

    def _read(self) -> Reading:
        kg, name, lessons = self.kg, self.document.hash, self.kg.lessons(self.shape)
        reading = read(self.document, self.shape, [own.example for own in lessons], self._plugins)
        graphs = [own.graph for own in kg.graphs() if (own.document, own.shape) == (name, self.shape.name)]
        return Corrected(reading, name, kg.corrections(graphs[0]) if graphs else (), lessons).reading


class Asker(Protocol):
    """What differs between lists and journals."""

    thing: str
    """What a record is called."""
    ways: str

    def questions(self) -> Sequence[Question]: ...

    def at_lines(self, first: int, last: int) -> Question:
        """A question about lines that the user has named."""

    def show(self, question: Question) -> None: ...

    def understand(self, question: Question | None, typed: str) -> Answer:
        """Nothing typed accepts the guess. Raises `InputError` with what to type instead."""

    def help(self) -> None: ...

    def words(self) -> Sequence[str]:
        """What the tab key completes."""


def converse(sitting: Sitting, asker: Asker) -> None:
    """Until the user quits, the input ends, or Enter is pressed with no question left."""
    _complete_with(asker.words)
    click.echo(f"{asker.ways}\n{LETTERS}\n\n{_state(sitting, asker)}")
    skipped: set[int] = set()
    question, shown = None, False
    while True:
        if not shown:
            question = question or next((own for own in asker.questions() if own.start not in skipped), None)
            _pose(sitting, asker, question)
        typed, shown = _typed(), True
        letter = _WORDS.get(typed.casefold(), typed.casefold())
        if letter == "q" or (question is None and letter in ("", "s")):
            return
        try:
            if letter == "?":
                asker.help()
                click.echo(LETTERS)
                continue
            if question and letter == "s":
                skipped.add(question.start)
            elif letter == "u":
                if not sitting.kept:
                    raise InputError(
                        "Nothing to undo. `kgplugin examples forget` takes back an earlier sitting's answer."
                    )
                click.echo(f"Taken back. {counted(sitting.undo(), asker.thing)} changed. {_state(sitting, asker)}")
            elif (lines := _LINES.fullmatch(typed)) and not lines[3]:
                question, shown = _at_lines(sitting, asker, lines), False
                continue
            else:
                about = _at_lines(sitting, asker, lines) if lines else question
                answer = asker.understand(about, lines[3] if lines else letter and typed)
                changed = sitting.keep(answer)
                click.echo(f"Kept: {answer.words}\n{counted(changed, asker.thing)} changed. {_state(sitting, asker)}")
                if about and any(_covers(own, about) for own in answer.examples) and about in asker.questions():
                    skipped.add(about.start)
            question, shown = None, False
        except InputError as error:
            click.echo(printable(str(error)))


def _covers(example: Example, question: Question) -> bool:
    spans = [example.within] if example.within else [record[:2] for record in example.records]
    return any(start < question.end and question.start < end for start, end in spans)


def _at_lines(sitting: Sitting, asker: Asker, lines: re.Match[str]) -> Question:
    first, last = int(lines[1]), int(lines[2] or lines[1])
    if (
        not 0 < first <= last <= len(sitting.line_starts)
        or not sitting.text[slice(*sitting.lines(first, last))].strip()
    ):
        raise InputError(f"Line {first}{f'-{last}' * (last != first)} is blank or past the end.")
    return asker.at_lines(first, last)


def _pose(sitting: Sitting, asker: Asker, question: Question | None) -> None:
    if question is None:
        click.echo("\nNo question is left. Enter ends; a line's number shows that line, to correct it.")
        return
    page = sitting.document.page_at(question.start) if len(sitting.document.pages) > 1 else None
    place = f"Line {sitting.line_at(question.start)}" + (f", on page {page.number} of the scan" if page else "")
    click.echo(f"\n{place}{f' ({question.reach:,} places share this doubt)' * (question.reach > 1)}:")
    asker.show(question)


def _state(sitting: Sitting, asker: Asker) -> str:
    records = sitting.reading.records
    sure = [own.confidence >= SURE for record in records for own in record.fields]
    doubt = f"{sure.count(False):,} of {counted(len(sure), 'value')} doubtful"
    return f"{counted(len(records), asker.thing)}, {doubt}, {counted(len(asker.questions()), 'question')} left."


def _typed() -> str:
    """The end of the input quits. An answer from a pipe is printed, so that the output reads as a dialogue."""
    try:
        typed = input("> ").strip()
    except EOFError:
        click.echo()
        return "q"
    if not sys.stdin.isatty():
        click.echo(printable(typed))
    return typed.removeprefix("\ufeff")


def printable(text: str) -> str:
    """No control character of a document reaches the terminal."""
    return "".join(own if own.isprintable() else " " for own in text)


def _complete_with(words: Callable[[], Sequence[str]]) -> None:
    def completion(begun: str, index: int) -> str | None:
        return [*(word for word in words() if word.casefold().startswith(begun.casefold())), None][index]

    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and its console edits lines by itself
            import readline

            readline.set_completer(completion)
            readline.parse_and_bind("tab: complete")
