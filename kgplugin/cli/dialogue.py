"""The teaching loop in a terminal: show a question, pass on what is typed, and say what changed."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import click

from kgplugin.cli import tree_dialogue
from kgplugin.cli.terminal import complete_with, printable, typed_line
from kgplugin.errors import InputError, Queried
from kgplugin.plurals import counted
from kgplugin.readers import reader_type
from kgplugin.records import SURE, Question
from kgplugin.store import Session
from kgplugin.store.curation.session import Outcome

LETTERS = "s skips, u undoes, r redoes, q quits, ? helps."
_WORDS = {"skip": "s", "undo": "u", "redo": "r", "quit": "q", "exit": "q", "help": "?", "h": "?", "y": "", "yes": ""}
_LINES = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?(?::?\s+([^<]*))?")
T = TypeVar("T")


class Dialogue(ABC):
    """A subclass says how a question is shown and how an answer is typed."""

    ways: str

    def __init__(self, session: Session) -> None:
        self.session, self.text = session, session.document.text
        self._line_starts = [0, *(end.end() for end in re.finditer("\n", self.text))]
        self.refresh()

    def refresh(self) -> None:
        self.shape, self.reading = self.session.shape(), self.session.reading()
        self.questions = self.session.questions(self.reading)

    @abstractmethod
    def at_lines(self, first: int, last: int) -> Question:
        """A question about lines that the user has named."""

    @abstractmethod
    def show(self, question: Question) -> None: ...

    @abstractmethod
    def answer(self, question: Question | None, typed: str, force: bool) -> tuple[Outcome, str]:
        """With how it was understood. Nothing typed accepts the guess. `InputError` says what to type instead."""

    @abstractmethod
    def help(self) -> None: ...

    @abstractmethod
    def completions(self) -> Sequence[str]: ...

    @abstractmethod
    def print_wrapper(self, as_json: bool) -> None:
        """Describe what is read in this document, for `--show`."""

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def span_of_lines(self, first: int, last: int) -> tuple[int, int]:
        """They count from 1, and the last line's end is left out."""
        starts = self._line_starts
        return starts[max(first, 1) - 1], starts[last] - 1 if last < len(starts) else len(self.text)

    def run(self) -> None:
        """Until the user quits, the input ends, or Enter is pressed with no question left."""
        complete_with(self.completions)
        click.echo(f"{self.ways}\n{LETTERS}\n\n{self._counts()}")
        if standing := self.session.standing():
            click.echo(f"{standing}\n`join A with B`, `part A from B` and `move A under B` mend the tree by name.")
        skipped: set[int] = set()
        question, shown = None, False
        while True:
            if not shown:
                question = question or next((asked for asked in self.questions if asked.start not in skipped), None)
                self._pose(question)
            typed, shown = typed_line(), True
            letter = _WORDS.get(typed.casefold(), typed.casefold())
            if letter == "q" or (question is None and letter in ("", "s")):
                return
            try:
                if letter == "?":
                    self.help()
                    click.echo(LETTERS)
                    continue
                if question and letter == "s":
                    skipped.add(question.start)
                elif letter in ("u", "r"):
                    outcome = self.session.undo() if letter == "u" else self.session.redo()
                    self._report(f"{'Undone' if letter == 'u' else 'Redone'}: {outcome.step.words}", outcome)
                elif question and question.wording and _is_answer(question, typed):
                    said = tree_dialogue.yes_or_no(question, typed)
                    outcome = _insisting(partial(self.session.answer, question, said))
                    self._report(f"Kept: {outcome.step.words}", outcome)
                elif (lines := _LINES.fullmatch(typed)) and not lines[3]:
                    question, shown = self._named(lines), False
                    continue
                elif self.shape.kinship and (command := tree_dialogue.COMMAND.fullmatch(typed)):
                    outcome = _insisting(partial(self.session.relate, *tree_dialogue.tie_of(self, command)))
                    self._report(f"Kept: {outcome.step.words}", outcome)
                else:
                    about = self._named(lines) if lines else question
                    outcome, understood = _insisting(
                        partial(self.answer, about, lines[3] if lines else letter and typed)
                    )
                    self._report(f"Kept: {understood}", outcome)
                    if about in self.questions and any(told.overlaps(*about[:2]) for told in outcome.step.examples):
                        skipped.add(about.start)
                question, shown = None, False
            except InputError as error:
                click.echo(printable(str(error)))

    def _named(self, lines: re.Match[str]) -> Question:
        first, last = int(lines[1]), int(lines[2] or lines[1])
        in_text = 0 < first <= last <= len(self._line_starts)
        if not (in_text and self.text[slice(*self.span_of_lines(first, last))].strip()):
            raise InputError(f"Line {first}{f'-{last}' * (last != first)} is blank or past the end.")
        return self.at_lines(first, last)

    def _pose(self, question: Question | None) -> None:
        if question is None:
            click.echo("\nNo question is left. Enter ends; a line's number shows that line, to correct it.")
            return
        if question.wording:
            tree_dialogue.show_passages(self, question)
            return
        document = self.session.document
        page = document.page_at(question.start) if len(document.pages) > 1 else None
        place = f"Line {self.line_at(question.start)}" + (f", on page {page.number} of the scan" if page else "")
        click.echo(f"\n{place}{f' ({question.reach:,} places share this doubt)' * (question.reach > 1)}:")
        self.show(question)

    def _report(self, words: str, outcome: Outcome) -> None:
        self.refresh()
        if outcome.step.correction and (standing := self.session.standing()):
            click.echo(f"{printable(words)}\n{standing}")
            return
        changed = counted(len(outcome.changed), reader_type(self.shape).noun)
        click.echo(f"{printable(words)}\n{changed} changed. {self._counts()}")

    def _counts(self) -> str:
        records, left = self.reading.records, counted(len(self.questions), "question")
        sure = [field.confidence >= SURE for record in records for field in record.fields]
        doubt = f"{sure.count(False):,} of {counted(len(sure), 'value')} doubtful"
        return f"{counted(len(records), reader_type(self.shape).noun)}, {doubt}, {left} left."


def _is_answer(question: Question, typed: str) -> bool:
    """To a worded question. A number names a line, unless a date is asked for."""
    return not tree_dialogue.COMMAND.fullmatch(typed) and bool(question.guess or not _LINES.fullmatch(typed))


def _insisting(step: Callable[..., T]) -> T:
    """Take a step. One that is queried is taken only if the user then insists."""
    try:
        return step(force=False)
    except Queried as objection:
        click.echo(f"{printable(str(objection))[:1].upper()}{printable(str(objection))[1:]}. Do it anyway? y or n")
        if typed_line().casefold() not in ("y", "yes"):
            raise InputError("Nothing was changed.") from None
        return step(force=True)
