import click

from kgplugin.cli.options import store_option
from kgplugin.cli.reading_options import keep_text_option


@click.command()
@click.argument("backup", metavar="DIR")
@store_option
@keep_text_option
def restore(backup: str, store: str, keep_text: bool) -> None:
    """Fill a new store from a backup."""
    from kgplugin.plurals import counted
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store) as kg:
        kg.restore(backup, keep_text=keep_text)
        counts = {"graph": len(kg.graphs()), "example": len(kg.lessons()), "correction": len(kg.corrections())}
    click.echo(f"Restored {', '.join(counted(count, name) for name, count in counts.items())}.", err=True)
