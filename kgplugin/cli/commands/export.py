import sys

import click

from kgplugin import exports
from kgplugin.cli.options import store_option
from kgplugin.cli.people import founder_named, generations_option
from kgplugin.exports.formats import format_for


@click.command()
@store_option
@click.option(
    "--format",
    "form",
    type=click.Choice([*exports.FORMATS], case_sensitive=False),
    help="gedcom is 5.5.1, which most programs read.  [default: by the file's ending, or nquads]",
)
@click.option("--graph", "graphs", multiple=True, metavar="IRI|FILE", help="Only this graph. Repeat for more.")
@click.option("--branch", metavar="PERSON", help="Only this person, their descendants and the partners of all.")
@generations_option
@click.option("--only-checked", is_flag=True, help="Only the records that were marked as checked.")
@click.option("--include-living", is_flag=True, help="In GEDCOM, also the people who may be alive.")
@click.option("--output", "-o", metavar="FILE", help="Written whole or not at all.  [default: standard output]")
def export(
    store: str,
    form: str | None,
    graphs: tuple[str, ...],
    branch: str | None,
    generations: int | None,
    only_checked: bool,
    include_living: bool,
    output: str | None,
) -> None:
    """Write a family tree, a table of records, or the facts as RDF."""
    from kgplugin.store import KnowledgeGraph

    target = output if output and output != "-" else sys.stdout.buffer
    form = format_for(form, target).name
    if form == "parquet" and target is sys.stdout.buffer and sys.stdout.isatty():
        raise click.UsageError("Parquet is not text: give a file with -o")
    with KnowledgeGraph(store, create=False) as kg:
        summary = exports.export(
            kg,
            target,
            form,
            graphs,
            only_checked=only_checked,
            include_living=include_living,
            branch=branch and founder_named(kg, branch),
            generations=generations,
        )
    click.echo(f"Wrote {summary}.", err=True)
    if summary.withheld:
        click.echo(
            "`--include-living` writes them too. A book's year, given with `load --year`, may clear some.", err=True
        )
