import gc

import click

from kgplugin.cli.options import store_option
from kgplugin.garbage_collection import without_collecting

Pairs = tuple[tuple[str, str], ...]


@click.command()
@click.argument("sources", nargs=-1, metavar="[GRAPH|FILE]...")
@store_option
@click.option("--construct", metavar="FILE|TEXT", help="A CONSTRUCT query that maps other data to PiCo.")
@click.option("--same", nargs=2, multiple=True, metavar="IRI IRI", help="Two observations are one person. Kept.")
@click.option("--different", nargs=2, multiple=True, metavar="IRI IRI", help="Two observations are two people. Kept.")
@click.option("--threshold", default=0.9, show_default=True, help="The probability from which a pair is joined.")
@click.option("--graph", metavar="IRI", help="Where to write, if not graph/links after the store's base.")
def link(
    sources: tuple[str, ...],
    store: str,
    construct: str | None,
    same: Pairs,
    different: Pairs,
    threshold: float,
    graph: str | None,
) -> None:
    """Find the same person in different books and graphs.

    Reads every named graph, or the graphs, loaded books and RDF files that are given. It changes none of them.
    """
    from kgplugin import linkage
    from kgplugin.store import KnowledgeGraph

    linkage.require_extra()
    with KnowledgeGraph(store, create=bool(sources)) as kg, without_collecting():
        report = linkage.link(
            kg, sources, construct=construct, graph=graph, threshold=threshold, same=same, different=different
        )
        gc.freeze()  # the process ends next, and need not first walk through every observation to free it
    click.echo(str(report), err=True)
    for name, count in (("links", report.links), ("possible-links", report.possible)):
        if count:
            click.echo(f"`kgplugin query {name}` lists the {name.replace('-', ' ')}.", err=True)
