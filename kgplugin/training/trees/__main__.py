"""The command `python -m kgplugin.training.trees [OUTLINE...]`."""

from pathlib import Path

import click

from kgplugin.training.trees.build import build


@click.command()
@click.argument("outlines", nargs=-1, type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
def main(outlines: tuple[Path, ...]) -> None:
    """Fit the tree's weights, and write ontologies/family/tree.json. Each X.tree outlines the book X.txt."""
    build(outlines).save()


main(prog_name="python -m kgplugin.training.trees")
