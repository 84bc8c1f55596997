from typing import TYPE_CHECKING

import click

from kgplugin.cli.options import store_option

if TYPE_CHECKING:
    from kgplugin.store import Entry


@click.command()
@store_option
@click.option("--json", "as_json", is_flag=True, help="Print each whole catalogue entry, as JSON Lines.")
def graphs(store: str, as_json: bool) -> None:
    """List the graphs that kgplugin has written."""
    import json

    from kgplugin.cli.tables import write_table
    from kgplugin.store.catalogue.entries import Catalogue
    from kgplugin.store.triple_store import TripleStore

    with TripleStore(store, create=False) as triples:
        entries = Catalogue(triples.backend).entries()
    if as_json:
        for entry in entries:
            click.echo(json.dumps({name: value for name, value in vars(entry).items() if name != "sketch"}))
    elif entries:
        write_table(["file", "shape", "records", "facts", "doubtful", "time (UTC)", "graph"], map(_row, entries))
    else:
        click.echo("The store has no graph of kgplugin's.", err=True)


def _row(entry: "Entry") -> tuple[object, ...]:
    """A graph that a job has derived, such as the links, was not read from a document and has none of its counts."""
    counts = (entry.records, entry.facts, entry.doubtful) if entry.document else (None,) * 3
    return entry.file_name, entry.shape or entry.made_by, *counts, entry.time[:16], entry.graph
