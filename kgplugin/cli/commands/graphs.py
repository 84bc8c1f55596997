import click

from kgplugin.cli.options import store_option


@click.command()
@store_option
@click.option("--json", "as_json", is_flag=True, help="Print each whole catalogue entry, as JSON Lines.")
def graphs(store: str, as_json: bool) -> None:
    """List the graphs that kgplugin has written."""
    import json
    from operator import attrgetter

    from kgplugin.cli.tables import write_table
    from kgplugin.store.catalogue.entries import Catalogue
    from kgplugin.store.triple_store import TripleStore

    with TripleStore(store, create=False) as triples:
        entries = Catalogue(triples.backend).entries()
    if as_json:
        for entry in entries:
            click.echo(json.dumps({name: value for name, value in vars(entry).items() if name != "sketch"}))
    elif entries:
        counts = attrgetter("records", "facts", "doubtful")
        rows = ((row.file_name, row.shape or row.made_by, *counts(row), row.time[:16], row.graph) for row in entries)
        write_table(["file", "shape", "records", "facts", "doubtful", "time (UTC)", "graph"], rows)
    else:
        click.echo("The store has no graph of kgplugin's.", err=True)
