"""The options of `python -m kgplugin.lists.build`."""

from importlib.util import find_spec
from pathlib import Path

import click

from kgplugin.errors import InputError
from kgplugin.lists.bundled.catalogue import bundled_names, conventions_of
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.build import PRETRAINED, Base, Corpus, build
from kgplugin.training.corpus import labelled_pages, unlabelled_pages, unrelated_pages

Paths = tuple[Path, ...]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("names", nargs=-1)
@click.option("--labelled", type=FOLDER, multiple=True, help="A folder of X.txt with X.jsonl, or with tags in it.")
@click.option("--unlabelled", type=FOLDER, multiple=True, help="A folder of plain .txt files.")
@click.option("--unrelated", type=FILE, multiple=True, help="A text in which nothing is to be found.")
@click.option("--without", metavar="WORK", multiple=True, help="Leave out all of this work.")
@click.option("--output", "-o", type=click.Path(file_okay=False, path_type=Path), help="Write NAME.npz to this folder.")
@click.option("--folds", is_flag=True, help="Also write fold-N/NAME.npz there: readers that each lack some works.")
@click.option("--pretrained", default=PRETRAINED, show_default=True, help="Whose word vectors to start from, or ''.")
@click.option("--effort", type=click.FloatRange(0.001, 100), default=1.0, help="Scales the books drawn and the steps.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Train so many readers at once.")
def main(
    names: tuple[str, ...], labelled: Paths, unlabelled: Paths, unrelated: Paths, without: tuple[str, ...],
    output: Path | None, folds: bool, pretrained: str, effort: float, jobs: int,
) -> None:  # fmt: skip
    """Build list readers. With no --output, they replace the ones that are installed."""
    if (labelled or unlabelled or unrelated) and len(names) != 1:
        raise click.UsageError("name the one reader that these texts are for")
    if folds and not output:
        raise click.UsageError("--folds needs --output")
    try:
        for name in names or bundled_names():
            corpus = _corpus(name, labelled, unlabelled, unrelated).without(without)
            _check_tools(name, pretrained)
            path = output / f"{name}.npz" if output else ONTOLOGIES / name / "reader.npz"
            path.parent.mkdir(parents=True, exist_ok=True)
            reader, *partial = build(Base.trained(name, corpus.labelled, pretrained, effort), corpus, jobs, folds)
            reader.save(path)
            for number, other in enumerate(partial, 1):
                (folder := path.parent / f"fold-{number}").mkdir(exist_ok=True)
                other.save(folder / path.name)
            rough = "" if reader.calibration else " Confidence is rough: to fit it takes labels of three works or more."
            click.echo(f"Wrote {path}.{rough}", err=True)
    except (InputError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _corpus(name: str, labelled: Paths, unlabelled: Paths, unrelated: Paths) -> Corpus:
    conventions = conventions_of(name)
    if unlabelled and not conventions.network:
        raise InputError(f"the {name} reader has no network, and so learns nothing from unlabelled text")
    pages = [page for folder in labelled for page in labelled_pages(folder, conventions.kinds)]
    pages += [page for file in unrelated for page in unrelated_pages(file)]
    return Corpus(pages, [page for folder in unlabelled for page in unlabelled_pages(folder)])


def _check_tools(name: str, pretrained: str) -> None:
    needed = ["torch", *["transformers"] * bool(pretrained)] if conventions_of(name).network else []
    if missing := [module for module in needed if not find_spec(module)]:
        raise InputError(f"building the {name} reader needs {missing[0]}: install kgplugin with its extra `train`")
