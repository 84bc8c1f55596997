import click

from kgplugin.cli.options import store_option
from kgplugin.search.items import KINDS


@click.command()
@click.argument("words", nargs=-1)
@store_option
@click.option("--kind", type=click.Choice(KINDS), help="List only people, entries, publications or lines of text.")
@click.option("--graph", "graphs", multiple=True, metavar="GRAPH|FILE", help="Look only here. Repeat for more.")
@click.option("--page", type=click.IntRange(1), default=1, show_default=True)
@click.option("--size", type=click.IntRange(1), default=20, show_default=True, help="How many a page lists.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--reindex", is_flag=True, help="Make the index anew, after another program has edited a loaded graph.")
def search(
    words: tuple[str, ...],
    store: str,
    kind: str | None,
    graphs: tuple[str, ...],
    page: int,
    size: int,
    form: str,
    reindex: bool,
) -> None:
    """Find people, entries, publications and lines of text, however the words are spelt or ordered."""
    import json

    from kgplugin.cli.tables import printable
    from kgplugin.store.triple_store import TripleStore

    with TripleStore(store, create=False) as triples:
        if reindex:
            triples.reindex()
        chosen = None
        if graphs:
            from kgplugin.store.catalogue.entries import Catalogue

            chosen = [Catalogue(triples.backend).find(name).graph for name in graphs]
        found = triples.search(" ".join(words), kind, graphs=chosen, page=page, size=size)
    if form == "json":
        return click.echo(json.dumps(vars(found) | {"hits": [hit._asdict() for hit in found.hits]}, ensure_ascii=False))
    for rank, hit in enumerate(found.hits, (page - 1) * size + 1):
        heading = "  ".join(filter(None, [hit.label, hit.years, "" if hit.is_exact else "(similar)"]))
        click.echo(f"{rank:>3}. {printable(heading)}")
        for line in filter(None, [hit.detail, ", ".join(filter(None, [hit.kind, hit.source, hit.page])), hit.iri]):
            click.echo(f"     {printable(line)}")
    counts = ", ".join(f"{name} {count:,}" for name, count in found.counts.items() if count and kind in (None, name))
    paging = f" Page {page} of {found.pages}: --page gives another." * (found.pages > 1 or page > 1)
    return click.echo(f"{found.total:,} found ({counts}).{paging}" if found.total else "Nothing was found.", err=True)
