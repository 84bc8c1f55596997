"""What `kgplugin evaluate` prints for labelled lists."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from kgplugin.atomic_files import written_whole
from kgplugin.cli.progress import progress
from kgplugin.cli.tables import write_table
from kgplugin.lists.bundled.catalogue import bundled_name_for
from kgplugin.lists.evaluation.labels import fitting_shape, label_files, read_labelled
from kgplugin.lists.evaluation.plot import plot
from kgplugin.lists.evaluation.scores import LEVELS, Score
from kgplugin.lists.evaluation.trial import SYSTEMS, Trial, pooled, run_trial
from kgplugin.plurals import counted
from kgplugin.shapes import load_shape

SIGNIFICANT = 0.05


def report(paths: Sequence[Path], *, shape: str | None, budget: int, picture: Path | None, as_json: bool) -> None:
    files = label_files(paths)
    shapes = [load_shape(shape)] * len(files) if shape else [*map(fitting_shape, files)]
    documents, trials = [*map(read_labelled, files, shapes)], []
    with progress(len(documents), "document") as bar:
        for document, chosen in zip(documents, shapes, strict=True):
            trials.append(run_trial(document, chosen, budget))
            bar.step()
    total = pooled(trials, counted(len(trials), "document") if len(trials) > 1 else trials[0].name)
    bundled = sorted(filter(None, set(map(bundled_name_for, shapes))))
    if as_json:
        figures = {"bundled": bundled, **_figures(total), "documents": [*map(_figures, trials)]}
        click.echo(json.dumps(figures))
    else:
        _print(total, trials, bundled)
    if picture:
        with written_whole(picture) as file:
            plot(
                total,
                f"{total.name}: the same labels for both. The CRF is given the record boundaries.",
                file,
                picture.suffix[1:].lower(),
            )


def _figures(trial: Trial) -> dict[str, Any]:
    last = trial.curve[-1]
    return {
        "name": trial.name,
        "labels": last.labels,
        "systems": {
            system: {level: _measures(scored[level]) for level in LEVELS} for system, scored in last.scores.items()
        },
        "mcnemar": {
            level: {"only_kgplugin": split.only_first, "only_crf": split.only_second, "p": split.p}
            for level, split in trial.disagreements.items()
        },
        "curve": [
            {"labels": labels}
            | {name: {level: round(scored[level].f, 2) for level in LEVELS} for name, scored in scores.items()}
            for labels, scores in trial.curve
        ],
    }


def _measures(score: Score) -> dict[str, float]:
    return {name: round(getattr(score, name), 2) for name in ("precision", "recall", "f")} | vars(score)


def _print(total: Trial, trials: Sequence[Trial], bundled: Sequence[str]) -> None:
    labels, scores = total.curve[-1]
    known = f"{' or '.join(bundled)} reader" if bundled else "readers where one suits the labels"
    start = f" kgplugin starts from its bundled {known}, and the CRF from nothing."
    _say(
        f"{total.name}: both systems got the same {counted(labels, 'label')}, and are scored on the words not "
        f"shown. The CRF chose the records to label. It is given the record boundaries, which kgplugin has "
        f"to find.{start}\n"
    )
    rows = [
        (
            level,
            score.labelled,
            system,
            labels,
            *(f"{measure:5.1f}" for measure in (score.precision, score.recall, score.f)),
        )
        for level in LEVELS
        for system in SYSTEMS
        for score in [scores[system][level]]
    ]
    write_table(("by", "scored", "system", "labels", "precision", "recall", "F"), rows)
    _say("\nMcNemar's exact test, on the cases in which only one is right:\n")
    tests = [
        (
            level,
            split.only_first,
            split.only_second,
            f"{split.p:.2g}",
            _better(split.only_first - split.only_second, split.p),
        )
        for level, split in total.disagreements.items()
    ]
    write_table(("by", *(f"only {system}" for system in SYSTEMS), "p", f"better, at p < {SIGNIFICANT}"), tests)
    if len(trials) > 1:
        _say(f"\nF of {' / '.join(SYSTEMS)} for each document:\n")
        write_table(("document", "labels", *LEVELS), map(_summary, trials))


def _better(lead: int, p: float) -> str:
    return SYSTEMS[lead < 0] if p < SIGNIFICANT else "neither"


def _summary(trial: Trial) -> list[object]:
    labels, scores = trial.curve[-1]
    return [
        trial.name,
        labels,
        *(" / ".join(f"{scores[system][level].f:5.1f}" for system in SYSTEMS) for level in LEVELS),
    ]


def _say(text: str) -> None:
    click.echo("\n".join(click.wrap_text(line, 100) for line in text.split("\n")).encode())
