"""Real labelled issues as training data: their text, their PDF if there is one, and their words printed anew."""

import random
import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

import numpy as np

from kgplugin.documents import Document, open_document
from kgplugin.documents.typography import typography_of
from kgplugin.lines.classes import OPENED_BY, read_labelled, split_lines
from kgplugin.lines.classifier import Labelled
from kgplugin.training.journals.grammar import Copy, copy_of, layouts

EXCERPT = 400
"""Lines, about."""
FULL = 0.85
"""A line that fills less of the usual width ends its paragraph."""
RUNS, SHORTEST, LONGEST = 12, 90, 700
"""The most runs of prose from one publication; the fewest characters of a first paragraph, and the most of any."""


def labelled_views(path: Path) -> Iterator[Labelled]:
    """The text of `X.labels` as it is, whole and in excerpts, and `X.pdf`."""
    text, labels = read_labelled(path)
    lines = split_lines(text)
    for start, size in [(0, len(lines)), *((start, EXCERPT) for start in range(0, len(lines) - EXCERPT // 2, EXCERPT))]:
        yield Labelled(lines[start : start + size], dict(enumerate(labels[start : start + size])))
    if path.with_suffix(".pdf").exists():
        yield _aligned(open_document(path.with_suffix(".pdf")), lines, labels)


def _aligned(document: Document, lines: Sequence[str], labels: Sequence[str]) -> Labelled:
    """The labels of those lines that the two texts share. Where they differ amid one class, that class holds."""
    read = split_lines(document.text)
    ours, theirs = (
        [(n, "".join(line.split())) for n, line in enumerate(side) if line.strip()] for side in (read, lines)
    )
    heads = {key for number, key in theirs if labels[number] == "nil"}
    known = {number: "nil" for number, key in ours if key in heads}
    matcher = SequenceMatcher(None, [key for _, key in ours], [key for _, key in theirs], autojunk=False)
    for change, first, last, start, end in matcher.get_opcodes():
        given = [labels[number] for number, _ in theirs[start:end]]
        if change == "replace" and set(given) == {"process"}:
            known = {number: "process" for number, _ in ours[first:last]} | known
        elif change == "equal":
            known |= dict(zip((number for number, _ in ours[first:last]), given, strict=True))
    return Labelled(read, known, typography_of(document))


def copies_of(path: Path, rng: random.Random) -> Iterator[Copy]:
    """Excerpts of an issue as paragraphs, each under an invented running head."""
    text, labels = read_labelled(path)
    rows = [
        (line, label) for line, label in zip(split_lines(text), labels, strict=True) if label not in ("nil", "blank")
    ]
    full = FULL * np.percentile([_width(line) for line, _ in rows], 80)
    blocks: list[tuple[str, list[str]]] = []
    starts, before = [], ""
    for number, (line, label) in enumerate(rows):
        words = " ".join(re.sub("[|!>]", " ", line).split()) or "-"
        if label not in OPENED_BY:
            blocks.append((label, [words]))
            starts.append(number)
        elif blocks and label == "process" and (_width(before) < full or (before.isupper() and words.istitle())):
            blocks[-1][1].append(words)
        elif blocks:
            blocks[-1][1][-1] += " " + words
        before = line
    shift = rng.randrange(EXCERPT) * (len(rows) > 2 * EXCERPT)
    for _, excerpt in groupby(zip(starts, blocks, strict=True), lambda pair: (pair[0] + shift) // EXCERPT):
        yield copy_of(layouts()[0], rng)._replace(blocks=[block for _, block in excerpt], traits={})


def prose_of(path: Path, rng: random.Random) -> list[str]:
    """Runs of paragraphs from inside an issue's publications, in the notation of a grammar."""
    bodies = [texts[1:] for copy in copies_of(path, rng) for label, texts in copy.blocks if label == "iprocess"]
    runs = (
        [re.sub("[<>{}]| / ", " ", text[:LONGEST]) for text in texts[start : start + rng.choice([1, 1, 2, 3, 6])]]
        for texts in bodies
        for start in rng.sample(range(len(texts)), min(len(texts), RUNS))
        if len(texts[start]) > SHORTEST
    )
    return [" / ".join(run) for run in runs]


def _width(line: str) -> float:
    return len(line.strip()) + 0.4 * sum(map(str.isupper, line))
