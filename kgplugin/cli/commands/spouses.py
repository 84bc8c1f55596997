import click

from kgplugin.cli.options import store_option


@click.command()
@click.argument("person")
@store_option
def spouses(person: str, store: str) -> None:
    """List who married into a family: the spouses of a person and of their descendants, by surname."""
    from kgplugin.cli.tables import write_table
    from kgplugin.kin import married_in
    from kgplugin.kin.tree import WEDDING
    from kgplugin.kin.wording import event_of, with_years
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        marriages = married_in(kg, person)
    rows = (
        (
            with_years(spouse),
            with_years(kin),
            event_of(family, WEDDING),
            " and ".join(one.name for one in spouse.parents),
        )
        for spouse, kin, family in marriages
    )
    write_table(["spouse", "married", "wedding", "spouse's parents"], rows)
