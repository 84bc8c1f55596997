import sys
from typing import Any

import click

from kgplugin.cli.options import store_option

_EXTENSIONS = {"csv": "csv", "tsv": "tsv", "json": "json", "xml": "srx"}
_NAME_HINT = " `kgplugin search WORDS` lists the names that are like it."


@click.command()
@click.argument("sparql", metavar="[NAME|FILE|TEXT]", required=False)
@store_option
@click.option("--bind", multiple=True, metavar="NAME=VALUE", help="Hold a variable to a value. Repeat for more.")
@click.option("--format", "form", type=click.Choice(["table", *_EXTENSIONS]), default="table", show_default=True)
def query(sparql: str | None, store: str, bind: tuple[str, ...], form: str) -> None:
    """Run a named query, a file of SPARQL, or SPARQL. Alone, list the named queries."""
    import pyoxigraph as ox

    from kgplugin.cli.tables import write_table
    from kgplugin.errors import InputError
    from kgplugin.store.querying.named_queries import named_queries, query_text
    from kgplugin.store.querying.results import write_results
    from kgplugin.store.querying.terms import native
    from kgplugin.store.triple_store import TripleStore

    if sparql is None:
        for named in named_queries().values():
            click.echo(f"{named.name}: {named.help}")
            for name, meaning in named.params.items():
                click.echo(f"    --bind {name}=…  {meaning}")
        return
    bindings: dict[str, list[Any]] = {}
    for name, equals, value in (given.partition("=") for given in bind):
        if not equals:
            raise click.BadParameter(f"write {name}=VALUE", param_hint="--bind")
        bindings.setdefault(name.strip(), []).append(value)
    text = query_text(sparql)
    with TripleStore(store, create=False) as triples:
        if sparql in ("links", "possible-links"):
            from kgplugin.store.links import LINK_AGAIN, links_are_outdated

            if links_are_outdated(triples.backend):
                click.echo(LINK_AGAIN, err=True)
        answer = triples.evaluate(text, bind=bindings)
        try:
            if isinstance(answer, ox.QueryTriples):
                answer.serialize(sys.stdout.buffer, ox.RdfFormat.JSON_LD if form == "json" else ox.RdfFormat.N_TRIPLES)
            elif form != "table":
                write_results(answer, ox.QueryResultsFormat.from_extension(_EXTENSIONS[form]), sys.stdout.buffer)
            elif isinstance(answer, ox.QueryBoolean):
                click.echo(str(bool(answer)).lower())
            else:
                rows = ([*map(native, row)] for row in answer)
                if not write_table([variable.value for variable in answer.variables], rows, shorten=True):
                    by_name = any(name.lower().endswith("name") for name in bindings)
                    click.echo("No rows." + _NAME_HINT * by_name, err=True)
        except RuntimeError as error:
            raise InputError(f"the query failed: {error}") from None
