"""Read a line from the user, and make text safe to show."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import click


def typed_line() -> str:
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
    return "".join(character if character.isprintable() else " " for character in text)


def complete_with(words: Callable[[], Sequence[str]]) -> None:
    def completion(begun: str, index: int) -> str | None:
        return [*(word for word in words() if word.casefold().startswith(begun.casefold())), None][index]

    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows has none, and its console edits lines by itself
            import readline

            readline.set_completer(completion)
            readline.parse_and_bind("tab: complete")
