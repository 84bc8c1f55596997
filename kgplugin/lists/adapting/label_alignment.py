"""Recognise a user's labels as ones that a bundled reader knows, whatever they are called.

The bundled reader reads the examples. Where it finds `Birth.Date` on the words that the user calls `Geburt.Tag`,
the two are taken for one. If the user's paths have the same build as its own, the steps are matched too, and then
compose: after `Geburt.Ort` and `Tod.Tag`, `Death.Place` is known to be `Tod.Ort`.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kgplugin.lists.adapting.passages import Passage
from kgplugin.lists.arrays import Array
from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.labels.inline import FURNITURE_KIND
from kgplugin.lists.model.tags import ANY_RECORD, BREAK, CONSTRAINT, FIRST_KIND, FURNITURE, INSIDE
from kgplugin.lists.nesting.beam_search import decode_nested
from kgplugin.lists.variants.operators import MARGIN
from kgplugin.records import unindexed

SAME_LEAF = 0.15
"""The evidence for a path that the bundled reader did not give, but is of the type that it gave."""
SAME_STEP = 0.3
"""The evidence in each step that is already matched."""
LEAST_EVIDENCE = 0.04
STRANGE_PATH = 0.75
"""What is left of the fit for each path with no match, if the labels are not built like the bundled ones."""
WHOLE = 4
"""A field of a whole record is typical, so it is worth this many answers as evidence."""
ANSWER = 0.02
"""How much a field of an answer counts towards the fit. It was asked about because it is hard."""


@dataclass
class Alignment:
    names: dict[str, str] = dataclasses.field(default_factory=dict)
    """The bundled name for each of the user's kinds and paths that has one."""
    steps: dict[str, str] = dataclasses.field(default_factory=dict)
    """The user's name for each bundled step, if paths have the same build."""
    leaves: dict[str, str] = dataclasses.field(default_factory=dict)
    """The bundled leaf that was found on each of the user's paths."""
    declined: Counter[str] = dataclasses.field(default_factory=Counter)
    """How often the user left a value of each bundled path unlabelled."""
    fit: float = 0
    """How much of the examples the bundled reader finds by itself: an F1 over fields."""

    def composed(self, path: str) -> str | None:
        steps = [self.steps.get(step, "") for step in path.split(".")]
        return ".".join(steps) if all(steps) else None

    def agreement(self, user_path: str, bundled: str) -> float | None:
        """The evidence in the steps of two paths, or None if they cannot be one."""
        if user_path.count(".") != bundled.count("."):
            return None
        pairs = list(zip(user_path.split("."), bundled.split("."), strict=True))
        if any(
            self.steps.get(theirs, ours) != ours or (ours in self.steps.values()) != (theirs in self.steps)
            for ours, theirs in pairs
        ):
            return None
        return SAME_STEP * sum(theirs in self.steps for _, theirs in pairs) / len(pairs)


Evidence = dict[str, Counter[str]]
Match = tuple[str, str, float, float]
"""A field's path, the path found on it, their overlap, and how much the field counts."""


def _line_start(words: Array, first: int) -> int:
    """The few words that a user leaves out at the start of a record's line are no values either."""
    return next((at for at in range(first, max(0, first - MARGIN - 1), -1) if words[at]["breaks"]), first)


def _gather(
    bundle: Bundle, passage: Passage, paths: Evidence, kinds: Evidence, seen: Counter[str], alignment: Alignment
) -> tuple[list[Match], int]:
    """Add what one lesson shows. Give a match for each field, and the number of other values found."""
    labels = bundle.inventory.labels
    constraints = np.zeros(len(passage.words), CONSTRAINT)
    starts = constraints["start"]
    for record in passage.whole:
        first, end = passage.index.under(record.start, record.end)
        starts[first:end], starts[first], starts[end] = INSIDE, ANY_RECORD, starts[end] or BREAK
    predictions, _ = decode_nested(
        bundle.wrapper, passage.words, constraints, bundle.conventions.under(bundle.inventory.kinds)
    )
    firsts = np.flatnonzero(predictions["size"])
    found = dict(zip(firsts.tolist(), predictions[["size", "label", "rival", "p"]][firsts].tolist(), strict=True))
    covering = {at + step: at for at, row in found.items() for step in range(row[0])}
    opened = np.flatnonzero(predictions["start"] > FURNITURE)
    matches, labelled, whole, used = [], set[int](), set[int](), set[int]()
    for records, within in passage.examples:
        labelled.update(range(*passage.index.under(*within)) if within else ())
        for record in (record for record in records if record.kind != FURNITURE_KIND):
            first, end = passage.index.under(record.start, record.end)
            (labelled if within else whole).update(range(first if within else _line_start(passage.words, first), end))
            move = predictions["start"][opened[opened <= first][-1:]].sum()
            kinds[record.kind].update(
                [bundle.inventory.kinds[move - FIRST_KIND]] * (1 if within else WHOLE**3) if move >= FIRST_KIND else []
            )
            for field in (field for field in record.fields if not field.inferred):
                path, words = unindexed(field.path), range(*passage.index.under(field.start, field.end))
                at, shared = next(
                    iter(Counter(covering[word] for word in words if word in covering).most_common(1)), (0, 0)
                )
                size, label, rival, p = found.get(at, (0, 0, 0, 0))
                overlap = shared / max(1, len(words) + size - shared)
                used.add(at)
                seen[path] += (weight := 1 if within else WHOLE)
                matches.append((path, labels[label].path, overlap, ANSWER if within else 1))
                overlap *= weight
                paths[path].update(
                    {other.path: overlap * SAME_LEAF for other in labels if other.leaf == labels[label].leaf}
                )
                paths[path][labels[label].path] += overlap * (1 + p) / 2
                paths[path][labels[rival].path] += overlap * (1 - p) / 2
                alignment.leaves |= {path: labels[label].leaf} if overlap > 0.7 * weight else {}
    others = [labels[row[1]].path for at, row in found.items() if (at in labelled or at in whole) and at not in used]
    alignment.declined.update(others)
    return matches, len(whole.intersection(found) - used)


def _pair_off(evidence: Evidence, alignment: Alignment, by_steps: bool) -> None:
    """Match the surest pair first, since its steps help with the others."""
    left = {user_path: dict(counts) for user_path, counts in evidence.items() if user_path not in alignment.names}
    while left:
        taken = set(alignment.names.values())
        scored = [
            (weight + extra, user_path, bundled)
            for user_path, counts in left.items()
            for bundled, weight in counts.items()
            if bundled not in taken
            and (extra := alignment.agreement(user_path, bundled) if by_steps else 0.0) is not None
            if weight >= LEAST_EVIDENCE or extra == SAME_STEP
        ]
        if not scored:
            return
        _, user_path, bundled = max(scored)
        alignment.names[user_path] = bundled
        alignment.steps |= dict(zip(bundled.split("."), user_path.split("."), strict=True)) if by_steps else {}
        del left[user_path]


def align(bundle: Bundle, passages: Sequence[Passage]) -> Alignment:
    alignment, others = Alignment(), 0
    matches: list[Match] = []
    paths: Evidence = defaultdict(lambda: Counter(dict.fromkeys(bundle.inventory.index, 0)))
    kinds: Evidence = defaultdict(Counter)
    seen = Counter[str]()
    for passage in passages:
        new_matches, more = _gather(bundle, passage, paths, kinds, seen, alignment)
        matches, others = matches + new_matches, others + more
    alignment.names = {
        name: name for name in (*paths, *kinds) if name in (*bundle.inventory.index, *bundle.inventory.kinds)
    }
    paths = {
        user_path: Counter({path: weight / (seen[user_path] + 1) for path, weight in counts.items()})
        for user_path, counts in paths.items()
    }
    best = [(user_path.count("."), *counts.most_common(1)[0]) for user_path, counts in paths.items()]
    alike = [
        (depth == path.count(".")) - 0.5
        for depth, path, weight in best
        if weight > SAME_LEAF and (depth or not any("." in user_path for user_path in paths))
    ]
    by_steps = sum(alike) >= 0 if any("." in user_path for user_path in paths) else min(alike, default=0) >= 0
    alignment.steps = {step: step for name in alignment.names if by_steps and name in paths for step in name.split(".")}
    _pair_off(kinds, alignment, by_steps=False)
    _pair_off(paths, alignment, by_steps)
    right = sum(
        weight * overlap * (1 if alignment.names.get(user_path) == found else 0.5)
        for user_path, found, overlap, weight in matches
    )
    alignment.fit = right / (sum(weight for *_, weight in matches) + others / 2 or 1)
    strange = {
        unindexed(field.path)
        for passage in passages
        for record in passage.whole
        for field in record.fields
        if not field.inferred
    } - alignment.names.keys()
    alignment.fit *= STRANGE_PATH ** min(2, len(strange)) if not by_steps or len(paths) < 3 * len(strange) else 1
    return alignment
