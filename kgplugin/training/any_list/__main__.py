"""The command `python -m kgplugin.training.any_list [LABELS.jsonl...]`."""

from pathlib import Path

import click

from kgplugin.lists.any_list.prior import PATH
from kgplugin.training.any_list.build import READINGS, first_stage, second_stage


@click.command()
@click.argument("lists", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False, path_type=Path), default=PATH, help="Where to write it."
)
@click.option("--readings", type=click.IntRange(1), default=READINGS, show_default=True, help="How long to train.")
def main(lists: tuple[Path, ...], output: Path, readings: int) -> None:
    """Train the prior for lists of any kind. Each X.jsonl labels all the records of X.txt."""
    second_stage(first_stage(readings), lists, readings).save(output)


main(prog_name="python -m kgplugin.training.any_list")
