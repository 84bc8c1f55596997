"""What `kgplugin teach` does with a tree: two passages side by side for a yes or no, and people moved by name."""

import re
import shutil
import textwrap
from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from kgplugin.cli.terminal import printable, typed_line
from kgplugin.errors import InputError
from kgplugin.records import Question, Span
from kgplugin.store.curation.people import Named

if TYPE_CHECKING:
    from kgplugin.cli.dialogue import Dialogue

BEFORE, AFTER, FARTHEST = 3, 4, 400
"""Lines shown around a name, and the most characters on each side."""
WIDEST, GUTTER = 170, " │ "
MOST_LISTED = 15
COMMAND = re.compile(r"(?=join .* with |part .* from |move .* under )(\w+) (.+?) (?:with|from|under) (.+)", re.I)
HELP = {
    "y, n": "yes or no, where two passages are shown; for a date, the right one will also do",
    "join Jan with John Ash": "they are one person; a year narrows a name down: `Jan 1650`",
    "part Jan from John": "they are two people, or neither is the other's child",
    "move Ruth under Caleb": "she is his child",
}
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


def show_passages(dialogue: "Dialogue", question: Question) -> None:
    width = (min(shutil.get_terminal_size((120, 24)).columns, WIDEST) - len(GUTTER)) // 2
    tops = [_wrapped(side, width) for side in dialogue.session.sides(question)]
    passages = [_passage(dialogue, span, width) for span in question.spans]
    rows = [*zip_longest(*tops, fillvalue=""), ("─" * width,) * 2, *zip_longest(*passages, fillvalue="")]
    click.echo()
    for left, right in rows:
        click.echo(_highlighted(f"{left:{width}}{GUTTER}{right}".rstrip()))
    click.secho(f"{printable(question.wording)} {'y, n or the right date' if question.guess else 'y or n'}", bold=True)


def _passage(dialogue: "Dialogue", span: Span, width: int) -> list[str]:
    text, (start, end) = dialogue.text, span
    low, high = dialogue.span_of_lines(dialogue.line_at(start) - 2 * BEFORE, dialogue.line_at(end) + 2 * AFTER)
    low, high = max(low, start - FARTHEST), min(high, end + FARTHEST)
    marked = f"{text[low:start]}[[{text[start:end]}]]{text[end:high]}".split("\n")
    lines = [(number, line) for number, line in enumerate(marked, dialogue.line_at(low)) if line.strip()]
    at = sum(number < dialogue.line_at(start) for number, _ in lines)
    shown = lines[max(0, at - BEFORE) : at + AFTER + 1]
    return [row for number, line in shown for row in _wrapped(line, width, f"{number:5} ")]


def _wrapped(text: str, width: int, margin: str = "") -> list[str]:
    words = " ".join(printable(text).split())
    return textwrap.wrap(words, max(width, 20), initial_indent=margin, subsequent_indent=" " * len(margin))


def _highlighted(row: str) -> str:
    return re.sub(r"\[\[[^│]*?\]\]", lambda marked: click.style(marked[0], bold=True, reverse=True), row)


def yes_or_no(question: Question, typed: str) -> bool | str:
    """Enter is no answer here, since no guess is safe to accept unread."""
    answer = _ANSWERS.get(typed.casefold(), typed)
    if isinstance(answer, str) and not (answer and question.guess):
        raise InputError("Type y or n, or s to skip.")
    return answer


def tie_of(dialogue: "Dialogue", command: re.Match[str]) -> tuple[str, Named, Named]:
    """The kind of correction that a command means, and its two people."""
    session, verb = dialogue.session, command[1].casefold()
    ones, others = session.find(command[2]), session.find(command[3])
    for words, found in ((command[2], ones), (command[3], others)):
        if not found:
            raise InputError(f"Nobody in this book is called {words}.")
    one = _chosen(dialogue, command[2], ones if verb == "part" else _each_once(ones))
    if verb != "part":
        other = _chosen(dialogue, command[3], [named for named in _each_once(others) if named.person != one.person])
        return "same" if verb == "join" else "parent", one, other
    parents = {row["parent"] for row in session.kg.query("children", child=one.person)}
    children = {row["child"] for row in session.kg.query("children", parent=one.person)}
    joined = [named for named in others if named.person == one.person and named != one]
    tied = joined + _each_once([named for named in others if named.person in parents | children])
    other = _chosen(dialogue, command[3], tied or [named for named in _each_once(others) if named.person != one.person])
    if other.person in children:
        return "not parent", other, one
    return "not parent" if other.person in parents else "different", one, other


def _each_once(found: list[Named]) -> list[Named]:
    first: dict[str, Named] = {}
    for named in found:
        first.setdefault(named.person, named)
    return [*first.values()]


def _chosen(dialogue: "Dialogue", words: str, found: list[Named]) -> Named:
    if not found:
        raise InputError(f"Nobody else in this book is called {words}.")
    if len(found) == 1:
        return found[0]
    listed = {str(number): named for number, named in enumerate(found[:MOST_LISTED], 1)}
    for number, named in listed.items():
        line = f"{named.name}, line {dialogue.line_at(named.span[0])}: {dialogue.session.about(named.person)}"
        click.echo(f"{number:>4}  {printable(line)}")
    more = f" There are {len(found) - len(listed):,} more: Enter, and add a surname or a year."
    click.echo(f"Which {printable(words)}? Type a number.{more * (len(found) > len(listed))}")
    if (number := typed_line()) not in listed:
        raise InputError("Nothing was changed.")
    return listed[number]
