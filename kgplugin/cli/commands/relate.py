import click

from kgplugin.cli.options import store_option
from kgplugin.cli.people import say


@click.command()
@click.argument("first")
@click.argument("second")
@store_option
def relate(first: str, second: str, store: str) -> None:
    """Say how two people are related, with the path and its evidence. Name each in words, or by IRI."""
    from kgplugin import kin
    from kgplugin.kin.evidence import quotation
    from kgplugin.kin.wording import with_years
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        found = kin.relationships(kg, first, second)
    if not found:
        say("No ties in the store join these two. If they are in different books, run `kgplugin link` first.")
    for index, relationship in enumerate(found):
        if index:
            say()
        say(str(relationship))
        if relationship.ancestors:
            say(f"Both descend from {' and '.join(map(with_years, relationship.ancestors))}.")
        for doubt in relationship.doubts:
            say(doubt)
        say()
        say(with_years(relationship.first))
        for step in relationship.steps:
            say(f"  whose {step.term} is {with_years(step.person)}")
            if cited := step.citation:
                say(f"      {cited.book.source.title}, {cited.page}: “{quotation(cited)}”")
