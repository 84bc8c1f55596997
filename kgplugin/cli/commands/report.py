import sys

import click

from kgplugin.cli.options import store_option
from kgplugin.cli.people import founder_named, generations_option


@click.command()
@click.argument("person")
@store_option
@generations_option
@click.option("--only-checked", is_flag=True, help="Only the records that were marked as checked.")
@click.option("--include-living", is_flag=True, help="Also the people who may be alive.")
@click.option("--output", "-o", metavar="FILE", help="Written whole or not at all.  [default: standard output]")
def report(
    person: str, store: str, generations: int | None, only_checked: bool, include_living: bool, output: str | None
) -> None:
    """Write a person's descendants in Register style, as one HTML file. Name the person in words, or by IRI."""
    from kgplugin import exports
    from kgplugin.store import KnowledgeGraph

    if output and output.lower().endswith(".pdf"):
        raise click.UsageError("a report is HTML: write a .html file, and print it to PDF from a browser")
    target = output if output and output != "-" else sys.stdout.buffer
    with KnowledgeGraph(store, create=False) as kg:
        summary = exports.descendant_report(
            kg,
            founder_named(kg, person),
            target,
            generations=generations,
            only_checked=only_checked,
            include_living=include_living,
        )
    click.echo(f"Wrote {summary}.", err=True)
