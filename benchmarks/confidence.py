"""How often the bundled family reader is right, by the confidence that it gives.

    python benchmarks/confidence.py ../shared/corpus/families

A field is right if a label has its path and touches the same words. Inferred fields have no labels, and are left out.
"""

import json
import re
import sys
from itertools import pairwise
from pathlib import Path

from kgplugin import ListReader, Record
from kgplugin.documents import read_text
from kgplugin.records import unindexed

BANDS = (0, 0.5, 0.7, 0.85, 0.95, 1.001)


def judged(labels: Path) -> list[tuple[float, bool]]:
    text = read_text(labels.with_suffix(".txt"))
    word_at = {at: word.start() for word in re.finditer(r"\w+", text) for at in range(*word.span())}

    def key(field):
        return unindexed(field.path), frozenset(map(word_at.get, range(field.start, field.end))) - {None}

    right = {
        key(field) for line in read_text(labels).splitlines() for field in Record.from_dict(json.loads(line)).fields
    }
    records = ListReader.bundled("family").read(text).records
    return [
        (field.confidence, key(field) in right) for record in records for field in record.fields if not field.inferred
    ]


if __name__ == "__main__":
    fields = [field for labels in sorted(Path(sys.argv[1]).glob("*.jsonl")) for field in judged(labels)]
    print("confidence   fields   mean   right")
    for low, high in pairwise(BANDS):
        band = [field for field in fields if low <= field[0] < high]
        given, right = (sum(column) / len(band) for column in zip(*band, strict=True))
        print(f"{low:.2f}-{min(high, 1):.2f}  {len(band):8}  {given:5.2f}   {right:5.2f}")
