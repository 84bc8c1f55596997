"""Copies of labelled pages with other values, another layout and OCR damage, so that a few pages go further."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random

from kgplugin.records import Field, unindexed
from kgplugin.training.corpus import Page
from kgplugin.training.drawing.typesetting import damaged

DAMAGE = (0, 0, 0, 0.003, 0.01, 0.03)
SWAPPED = (0, 0, 0.2, 0.5)
"""The shares of a copy's characters that are misread, and of its values that are taken from other pages."""
FLAT, CLOSE_SET = 0.3, 0.2
"""The shares of copies that lose their indentation, and their empty lines."""


def _sort_of(field: Field) -> str:
    """Values of one sort can stand for each other. Numbers count, and a record's own name sets its style."""
    *steps, leaf = unindexed(field.path).split(".")
    return "" if leaf.endswith("Number") or (leaf == "Name" and not steps) else leaf


def _varied(page: Page, values: Mapping[str, Sequence[str]], random: Random) -> Page:
    edges = sorted({0, len(page.text), *(edge for record in page.records for span in record.spans() for edge in span)})
    sorts = {(field.start, field.end): _sort_of(field) for record in page.records for field in record.fields}
    damage, swapped = random.choice(DAMAGE), random.choice(SWAPPED)
    flat, close_set = random.random() < FLAT, random.random() < CLOSE_SET
    pieces = []
    for start, end in pairwise(edges):
        piece = page.text[start:end]
        if (sort := sorts.get((start, end))) and "\n" not in piece and random.random() < swapped:
            piece = random.choice(values[sort])
        piece = re.sub(r"\n[ \t]+", "\n", piece) if flat else piece
        piece = re.sub(r"\n(?:[ \t]*\n)+", "\n", piece) if close_set else piece
        pieces.append(damaged(piece, damage, random) if damage else piece)
    moved = dict(zip(edges, accumulate(map(len, pieces), initial=0), strict=True))
    records = [
        record._replace(
            start=moved[record.start],
            end=moved[record.end],
            parent=None if record.parent is None else moved.get(record.parent),
            fields=tuple(field._replace(start=moved[field.start], end=moved[field.end]) for field in record.fields),
        )
        for record in page.records
    ]
    return page._replace(text="".join(pieces), records=records)


def with_copies(pages: Sequence[Page], copies: int) -> Iterator[Page]:
    """Each page as it is, and so many times varied."""
    random, values = Random(0), defaultdict(list)
    for page in pages:
        for field in (field for record in page.records for field in record.fields):
            values[_sort_of(field)].append(" ".join(page.text[field.start : field.end].split()))
    yield from pages
    yield from (_varied(page, values, random) for page in pages for _ in range(copies))
