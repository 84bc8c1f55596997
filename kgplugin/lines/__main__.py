"""The command `python -m kgplugin.lines [FOLDER...]`."""

from itertools import chain
from pathlib import Path

import click

from kgplugin.lines.classifier import BUNDLED
from kgplugin.training.journals.build import invented_views, real_views, trained_json
from kgplugin.training.journals.grammar import layouts


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default=BUNDLED, help="The file.")
def main(folders: tuple[Path, ...], output: Path) -> None:
    """Build the model of journal lines from the invented journals, and the labelled issues in any folders."""
    labelled = [path for folder in folders for path in sorted(folder.rglob("*.labels"))]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(trained_json(chain(invented_views(layouts()), real_views(labelled))) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(prog_name="python -m kgplugin.lines")
