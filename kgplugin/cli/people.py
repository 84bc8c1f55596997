"""What the commands about people share."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from kgplugin.store import KnowledgeGraph

generations_option = click.option(
    "--generations", type=click.IntRange(1), metavar="N", help="Only so many from the person.  [default: all]"
)


def say(line: str = "", err: bool = False) -> None:
    """A book's control characters never reach the terminal."""
    click.echo("".join(letter if letter.isprintable() else " " for letter in line).rstrip(), err=err)


def founder_named(kg: "KnowledgeGraph", words: str) -> str:
    """The IRI of the person whose branch is to be written. Says who was understood, since a file does not show."""
    from kgplugin import kin
    from kgplugin.kin.wording import with_years

    person = kin.person(kg, words)
    say(f"The branch of {with_years(person)}", err=True)
    return person.observations[0].iri
