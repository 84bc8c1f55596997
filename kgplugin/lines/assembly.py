"""Classified lines become publications, and a labelled publication becomes classified lines again.

Adjacent lines of a class make a block, in one piece for each stretch between running heads. A publication is a
block of `process` lines, with the headings in force above it. A heading ends those of its own and of lower rank,
unless no publication stands between them. A city ranks above a title, or below where the journal prints it below.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat

import numpy as np

from kgplugin.lines.classes import FURTHER, OPENED_BY
from kgplugin.lines.values import find_values, numbered_path
from kgplugin.records import Field, Record, Span, unindexed

BLANKS = {"notebook": "Notebook", "city": "City", "ititle": "Title", "isubtitle": "Subtitle", "iprocess": "Body"}
"""For the class that opens a block, its blank in the shape, from the highest rank down."""
STACKED, MOST_STACKED = "Heading", 5
FAMILIAR, STRANGE, MOST_CAUTION = 0.99, 0.8, 5
"""On an unfamiliar issue even the model's high confidences are too high. As the mean confidence in publications
falls from the first number to the second, every confidence is raised to a power that grows from 1 to the third."""
STUB, LONGEST_STUB, STUB_CONFIDENCE = 0.15, 120, 0.5
"""Under this share of the usual length and this many characters, with no full stop, a text may be a mere caption."""


@dataclass
class Block:
    name: str
    confidence: float
    pieces: list[Span] = field(default_factory=list)
    whole: float = 1.0
    """The least confidence in any line from its first to its last, and that the next is no part of it."""


def assemble(
    text: str, lines: Iterable[Record], kind: str, blanks: Container[str], apart: Mapping[int, float]
) -> Iterator[Record]:
    """The publications of a text, with those of their fields that are among `blanks`.

    `apart` has, by the start of a line, the probability that it is no part of the publication above it.
    """
    in_force: dict[str, list[Block]] = {}
    fresh: dict[str, list[Block]] = {}
    ranks = list(BLANKS.values())
    blocks = _blocks(lines, apart)
    mean = np.mean([block.whole for block in blocks if block.name == "Body"] or [1])
    caution = float(np.interp(mean, [STRANGE, FAMILIAR], [MOST_CAUTION, 1]))
    _doubt_stubs(text, blocks)
    for block in blocks:
        if block.name != "Body":
            fresh.setdefault(block.name, []).append(block)
            continue
        if fresh:
            if "City" in fresh and "Title" in fresh:
                ranks[1:3] = [name for name in fresh if name in ("City", "Title")]
            higher = ranks[: min(map(ranks.index, fresh))]
            in_force = {name: in_force[name] for name in higher if name in in_force} | fresh
            fresh = {}
        fields = [*_headings(in_force), *_numbered("Body", block.pieces, 1.0)]
        fields += find_values(text, block.pieces)
        sure = round(block.whole**caution, 3)
        kept = tuple(
            field._replace(confidence=min(round(field.confidence**caution, 3), sure))
            for field in fields
            if field.path.partition("[")[0] in blanks
        )
        yield Record(block.pieces[0][0], block.pieces[-1][1], kind, kept, confidence=sure)


def _blocks(lines: Iterable[Record], apart: Mapping[int, float]) -> list[Block]:
    blocks: list[Block] = []
    broken = False
    for line in lines:
        if blocks:
            sure = line.confidence if line.kind == "process" else apart.get(line.start, line.confidence)
            blocks[-1].whole = min(blocks[-1].whole, sure)
        if line.kind == "nil":
            broken = True
            continue
        name = BLANKS[OPENED_BY.get(line.kind, line.kind)]
        if line.kind in OPENED_BY.values() or not blocks or blocks[-1].name != name:
            # Text with no first line is the end of a publication that began on a page that is not here.
            blocks.append(Block(name, line.confidence, whole=line.confidence * (line.kind != "process")))
        pieces = blocks[-1].pieces
        start = pieces.pop()[0] if pieces and not broken else line.start
        pieces.append((start, line.end))
        broken = False
    return blocks


def _doubt_stubs(text: str, blocks: list[Block]) -> None:
    """Unless it was labelled, a stub is doubted. So is a publication just after it, whose start it may be."""
    lengths = [sum(end - start for start, end in block.pieces) * (block.name == "Body") for block in blocks]
    usual = np.median([length for length in lengths if length] or [0])
    for index, (block, length) in enumerate(zip(blocks, lengths, strict=True)):
        if 0 < length < min(STUB * usual, LONGEST_STUB) and block.whole < 1 and text[block.pieces[-1][1] - 1] != ".":
            for doubted in blocks[index : index + 2]:
                doubted.whole = min(doubted.whole, STUB_CONFIDENCE)


def _headings(in_force: dict[str, list[Block]]) -> Iterator[Field]:
    """Of headings of one rank that are stacked, the nearest to the publication is its title or subtitle."""
    stacked = 0
    for name, blocks in in_force.items():
        *above, nearest = blocks[-1 - MOST_STACKED :]
        yield from _numbered(name, nearest.pieces, nearest.confidence, inferred=True)
        for block in above:
            stacked += 1
            yield Field(numbered_path(STACKED, stacked), *block.pieces[0], block.confidence, inferred=True)


def _numbered(name: str, spans: Iterable[Span], confidence: float, inferred: bool = False) -> list[Field]:
    return [Field(numbered_path(name, number), *span, confidence, inferred) for number, span in enumerate(spans, 1)]


def blocks_of(publication: Record) -> Iterator[Record]:
    """The stretches of a labelled publication, each with the class of its first line, for a reader to learn from."""
    openers = {name: label for label, name in BLANKS.items()}
    if not any(unindexed(field.path) == "Body" for field in publication.fields):
        yield Record(publication.start, publication.end, "iprocess")
    seen = set()
    for piece in sorted(publication.fields, key=lambda field: field.start):
        if label := openers.get(unindexed(piece.path)):
            yield Record(piece.start, piece.end, FURTHER.get(label, label) if label in seen else label)
            seen.add(label)


def bodies(labels: Iterable[str], confidence: Iterable[float] | None = None) -> dict[Span, float]:
    """The confidence in each publication, by the index of its first line and of the line after its last."""
    lines = (
        Record(index, index + 1, label, confidence=sure)
        for index, (label, sure) in enumerate(
            zip(labels, repeat(1.0) if confidence is None else confidence, strict=False)
        )
        if label != "blank"
    )
    return {
        (block.pieces[0][0], block.pieces[-1][1]): block.whole for block in _blocks(lines, {}) if block.name == "Body"
    }
