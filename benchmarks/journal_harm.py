"""How often a right answer about one line leaves more lines of its issue wrong than before.

Usage: journal_harm.py FOLDER..., as for `kgplugin evaluate`. Each answer is the only one given. The lines are drawn at
random, with a fixed seed, from those that are read wrongly, those that `teach` asks about, and all.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kgplugin import load_shape
from kgplugin.lines import JournalReader
from kgplugin.lines.evaluation import Issue, read_journals

DRAWS = 10
"""Of each kind, from each issue."""


def trials(issue: Issue) -> Iterator[tuple[str, int]]:
    """The kind of each line answered, and how many more lines are then wrong."""
    text, shape, rng = "\n".join(issue.lines) + "\n", load_shape("journal"), random.Random(0)
    right = [label for line, label in zip(issue.lines, issue.labels, strict=True) if line.strip()]

    def wrong(reader: JournalReader) -> list[int]:
        return [number for number, line in enumerate(reader.lines(text)) if line.kind != right[number]]

    untaught = JournalReader(shape)
    lines, before = untaught.lines(text), wrong(untaught)
    numbers = {line.start: number for number, line in enumerate(lines)}
    asked = [numbers[question.start] for question in untaught.read(text).questions]
    for kind, among in {"wrong": before, "asked": asked, "any": list(range(len(lines)))}.items():
        for number in rng.sample(among, min(DRAWS, len(among))):
            reader, line = JournalReader(shape), lines[number]
            reader.teach(text, [line._replace(kind=right[number])], within=(line.start, line.end))
            yield kind, len(wrong(reader)) - len(before)


def main() -> None:
    totals: dict[str, Counter[str]] = {}
    for name, issues in read_journals(list(map(Path, sys.argv[1:]))).items():
        for kind, change in (trial for issue in issues for trial in trials(issue)):
            for row in (name, f"all: {kind}"):
                totals.setdefault(row, Counter()).update(answers=1, worse=int(change > 0), mended=-change)
    print(f"{'':16}{'answers':>8}{'worse':>8}{'lines mended by each':>22}")
    for row, counts in sorted(totals.items(), key=lambda item: item[0].startswith("all: ")):
        print(f"{row:16}{counts['answers']:8}{counts['worse']:8}{counts['mended'] / counts['answers']:22.1f}")


if __name__ == "__main__":
    main()
