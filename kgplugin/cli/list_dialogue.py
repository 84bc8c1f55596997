"""What `kgplugin teach` does with a list: mark a few words among their lines, and ask what they are."""

import json
import re
from collections.abc import Sequence

import click

from kgplugin.cli import tree_dialogue
from kgplugin.cli.dialogue import Dialogue
from kgplugin.cli.list_answers import AnswerParser, labelled, record_at
from kgplugin.cli.tables import write_table
from kgplugin.cli.terminal import printable
from kgplugin.errors import InputError
from kgplugin.lists.regexes import regexes_of
from kgplugin.plurals import counted
from kgplugin.records import Question, Record
from kgplugin.store.curation.session import Outcome

BEFORE, AFTER = 3, 1
"""Lines shown around the marked words. While there is no record yet, FIRST_LINES follow them."""
FIRST_LINES = 12
FARTHEST = 600
"""Characters shown on each side, since a line may be a whole chapter."""
SAMPLE = 110
HELP = {
    "Enter": "the guess is right",
    "Birth.Date": "the marked words are this field; `birth date` and `Spouse.Name` will do",
    "Name = Ann; Birth.Date = 1772": "other words than those marked, or several fields",
    "m. <Spouse.Name>Ann</Spouse.Name>": "labelled text; <Child>…</Child> is a whole record",
    "new Ship": "a field that the shape is to get; also `new Ship = Anne`",
    "Child: …": "before any of these, or alone: the record is of this kind",
    "nothing": "these words of the record are no value",
    "prose": "these words are in no record",
    "120, 120-122": "mark the record at a line, or just these lines; an answer may follow",
}
FIRST = """Nothing has been read yet: label one whole record. If the marked line is not one, type a record's
line number (12, or 12-14). Then give its values, or write it as labelled text:
  Name = Ann Lee; Birth.Date = 1772
  <Name>Ann Lee</Name>, b. <Birth.Date>1772</Birth.Date>."""


class ListDialogue(Dialogue):
    ways = (
        "Enter accepts the guess. Or say what the [[marked]] words are: a field, `new` and a field, nothing, or prose."
    )

    def refresh(self) -> None:
        """While nothing can be read, the first line stands in for a question."""
        super().refresh()
        self._has_guess = bool(self.reading.records or self.questions)
        if not self._has_guess:
            first = self.line_at(len(self.text) - len(self.text.lstrip()))
            self.questions = [self.at_lines(first, first)]

    def at_lines(self, first: int, last: int) -> Question:
        """The record that is read there, unless the user names other lines than its own."""
        low, high = self.span_of_lines(first, last)
        inner = self.text[low:high]
        start, end = high - len(inner.lstrip()), low + len(inner.rstrip())
        record = record_at(self.reading.records, start, end)
        if record and (first == last or record[:2] == (start, end)):
            printed = tuple(field for field in record.fields if not field.inferred)
            return Question(record.start, record.end, Record(record.start, record.end, record.kind, printed))
        return Question(start, end)

    def show(self, question: Question) -> None:
        start, end, guess, begun = *question[:3], bool(self.reading.records)
        following = AFTER if begun else FIRST_LINES
        low, high = self.span_of_lines(self.line_at(start) - BEFORE, self.line_at(end) + following)
        low, high = max(low, start - FARTHEST), min(high, end + FARTHEST)
        parts = self.text[low:start], self.text[start:end], self.text[end:high]
        before, marked, after = ([*map(printable, part.split("\n"))] for part in parts)
        marked = [click.style(line, bold=True, reverse=True) if line else "" for line in marked]
        shown = "{}[[{}]]{}".format(*map("\n".join, (before, marked, after)))
        for number, line in enumerate(shown.split("\n"), self.line_at(low)):
            if line.strip():
                click.echo(f"{number:6}  {line}".rstrip())
        if guess and guess.fields:
            click.echo(f"Guess: {self._labelled(guess)}")
        else:
            click.echo(f"Guess: nothing  ({guess.kind})" if guess else "Guess: prose" if begun else FIRST)

    def answer(self, question: Question | None, typed: str, force: bool) -> tuple[Outcome, str]:
        if not (typed or self._has_guess):
            raise InputError("There is no guess yet. Label a record, or type q.")
        if typed.casefold() == "n" and not any(self.shape.blank(kind, "N") for kind in self.shape.kinds):
            raise InputError("Say what the words are instead: a field, nothing, or prose. ? helps.")
        parser = AnswerParser(self.text, self.shape, self.reading.records, question)
        outcome = self.session.teach(*parser.examples(typed), grow=parser.may_grow, force=force)
        understood = "; ".join(self._labelled(record) for told in outcome.step.examples for record in told.records)
        return outcome, (understood or "prose") + ". The shape has grown." * bool(outcome.step.edits)

    def _labelled(self, record: Record) -> str:
        return f"{_flat(labelled(self.text, record))}  ({record.kind})"

    def help(self) -> None:
        write_table(("type", "to say"), (HELP | (tree_dialogue.HELP if self.shape.kinship else {})).items())
        kinds: dict[tuple[str, ...], list[str]] = {}
        for kind in self.shape.kinds:
            kinds.setdefault(self.shape.paths(kind), []).append(kind)
        for paths, names in kinds.items():
            shallow = [path for path in paths if path.count(".") < 2]
            deeper = ", and deeper ones such as " + next((path for path in paths if path not in shallow), "")
            listed = f"{' and '.join(names)}: {', '.join(shallow)}{deeper * (len(shallow) < len(paths))}"
            click.echo(click.wrap_text(listed, 110, subsequent_indent="  "))

    def completions(self) -> Sequence[str]:
        shape = self.shape
        return ["new", "nothing", "prose", *shape.kinds, *{path for kind in shape.kinds for path in shape.paths(kind)}]

    def print_wrapper(self, as_json: bool) -> None:
        """As regexes: each on a line, under comments, or else as a line of JSON."""
        name, records = self.session.document.name, self.reading.records
        regexes = regexes_of(self.text, records)
        for regex in regexes:
            if as_json:
                click.echo(json.dumps({"document": name, **vars(regex)}))
                continue
            sample = _flat(self.text[slice(*regex.records[0])])
            sample = sample if len(sample) <= SAMPLE else f"{sample[: SAMPLE - 1]}…"
            about = f"{regex.kind}, {counted(len(regex.records), 'record')}: {', '.join(regex.groups.values())}"
            click.echo(f"# {about}\n# {sample}\n{regex.pattern}\n".encode())
        covered = f"{len(regexes):,} regex{'es cover' if len(regexes) != 1 else ' covers'}"
        summary = f"{covered} {sum(len(regex.records) for regex in regexes):,} of {counted(len(records), 'record')}."
        click.echo(f"{name}: {summary if records else 'no list was found'}", err=True)


def _flat(text: str) -> str:
    return printable(re.sub(r"\s+", " ", text))
