"""What `kgplugin teach` does with a journal: ask for the classes of the least sure lines."""

from collections.abc import Iterable, Sequence

import click

from kgplugin.cli.dialogue import Dialogue
from kgplugin.cli.tables import write_table
from kgplugin.errors import InputError
from kgplugin.lines import CLASSES
from kgplugin.records import Question, Record
from kgplugin.store.curation.session import Outcome

AROUND = 3
"""Lines shown on each side of the one that is asked about."""
_CLASSES = {name: meaning for name, meaning in CLASSES.items() if name != "blank"}


class JournalDialogue(Dialogue):
    ways = "Enter accepts the guess. Or type the line's class, or another line's number and its class."

    def refresh(self) -> None:
        super().refresh()
        self._lines = self.session.lines()

    def at_lines(self, first: int, last: int) -> Question:
        if first != last:
            raise InputError("Name one line at a time.")
        line = self._lines[self._index(self.span_of_lines(first, last)[0])]
        return Question(line.start, line.end, line)

    def show(self, question: Question) -> None:
        at = self._index(question.start)
        self._print(self._lines[max(0, at - AROUND) : at + AROUND + 1], asked=self._lines[at])
        click.echo(f"Guess: {self._lines[at].kind}")

    def answer(self, question: Question | None, typed: str, force: bool) -> tuple[Outcome, str]:
        if question is None:
            raise InputError("Type a line's number first.")
        line = self._lines[self._index(question.start)]
        meant = [name for name in _CLASSES if name.startswith(typed.casefold())] if typed else [line.kind]
        if len(meant) != 1:
            raise InputError(f"Type one of {', '.join(meant or _CLASSES)}. ? explains them.")
        outcome = self.session.answer(question, [line._replace(kind=meant[0])], force=force)
        return outcome, f"line {self.line_at(line.start)} is {meant[0]}"

    def help(self) -> None:
        write_table(("class", "meaning"), _CLASSES.items())
        click.echo(f"The first letters of a class will do. {self.ways}")

    def completions(self) -> Sequence[str]:
        return [*_CLASSES]

    def print_wrapper(self, as_json: bool) -> None:
        if as_json:
            raise InputError("a journal has no regexes: `kgplugin extract` prints its publications as JSON")
        self._print(self._lines)

    def _print(self, lines: Iterable[Record], asked: Record | None = None) -> None:
        numbered = ((f"{'>' * (line is asked)}{self.line_at(line.start)}", line) for line in lines)
        rows = ((at, line.kind, f"{line.confidence:.2f}", self.text[line.start : line.end]) for at, line in numbered)
        write_table(("line", "class", "confidence", "text"), rows)

    def _index(self, offset: int) -> int:
        return next(index for index, line in enumerate(self._lines) if line.end > offset)
