"""Invented issues, printed as PDFs and read back as any PDF is, with the class of every line."""

import random
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kgplugin.documents import Document, open_document
from kgplugin.documents.typography import line_boxes
from kgplugin.lines.classes import split_lines
from kgplugin.training.journals.grammar import Copy, Layout, copy_of
from kgplugin.training.journals.printing import WIDTH, PrintedLine, Printer

EXCERPTS = 0.4
"""The share of issues whose first page is left out, so that they open amid a publication."""


class PrintedIssue(NamedTuple):
    pdf: bytes
    document: Document
    labels: list[str]

    @property
    def lines(self) -> list[str]:
        return split_lines(self.document.text)

    def bare(self) -> tuple[list[str], list[str]]:
        """Its lines and labels as the plainest extraction gives them: with no indents, empty lines or form feeds."""
        rows = [(" ".join(line.split()), label) for line, label in zip(self.lines, self.labels, strict=True)]
        return [line for line, _ in rows if line], [label for line, label in rows if line]


def invented_issue(
    layout: Layout, seed: int, whole: bool = True, length: int = 1, prose: Sequence[str] = ()
) -> PrintedIssue:
    rng = random.Random(f"{layout} {seed}")
    while not (issue := printed(copy_of(layout, rng, length, prose), rng, whole)):
        pass
    return issue


def printed(copy: Copy, rng: random.Random, whole: bool) -> PrintedIssue | None:
    """In a random design. None if its lines are read out of order or across columns, and have no right labels."""
    printer = Printer(copy, rng)
    pdf = printer.pdf()
    first = int(not whole and printer.lines[-1].page > 1 and rng.random() < EXCERPTS)
    with TemporaryDirectory() as folder:
        Path(folder, "issue.pdf").write_bytes(pdf)
        document = open_document(Path(folder, "issue.pdf"), pages=f"{first + 1}-")
    labels = _labels(document, [line for line in printer.lines if line.page >= first])
    return PrintedIssue(pdf, document, labels) if labels else None


def _labels(document: Document, printed: list[PrintedLine]) -> list[str] | None:
    labels, due = ["nil" if line.strip() else "blank" for line in split_lines(document.text)], 0
    for number, index, *box in line_boxes(document)[:, :6].tolist():
        page = document.pages[index]
        assert page.size
        left, top, right, bottom = (length * WIDTH / page.size[0] for length in box)
        for place, line in enumerate(printed[max(0, due - 1) : due + 1], max(0, due - 1)):
            on_it = (top + bottom) / 2 < line.baseline < bottom and line.left - 5 < left < right < line.right + 15
            if on_it and line.page == page.number - 1:
                if place < due:
                    return None
                labels[number], due = line.label, due + 1
                break
    return labels if due == len(printed) else None
