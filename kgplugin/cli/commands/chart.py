import click

from kgplugin.cli.options import store_option
from kgplugin.cli.people import generations_option, say


@click.command()
@click.argument("person")
@store_option
@click.option("--ancestors", is_flag=True, help="Ancestors, and not descendants.")
@generations_option
def chart(person: str, store: str, ancestors: bool, generations: int | None) -> None:
    """Show a person's descendants or ancestors. Name the person in words, or by IRI."""
    from kgplugin import kin
    from kgplugin.kin.wording import with_years
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        rows = (kin.ancestors if ancestors else kin.descendants)(kg, person, generations)
    for row in rows:
        words = [row.sign, with_years(row.person) if row.person else "", row.remark, "…" * row.goes_on]
        say("  " * row.depth + " ".join(filter(None, words)))
