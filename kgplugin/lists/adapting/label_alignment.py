"""Recognise a user's labels as ones that a bundled reader knows, whatever they are called.

The bundled reader reads the examples. Where it finds `Birth.Date` on the words that the user calls `Geburt.Tag`,
the two are taken for one. If the user's paths have the same structure as its own, the steps are matched too, and then
compose: after `Geburt.Ort` and `Tod.Tag`, `Death.Place` is known to be `Tod.Ort`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kgplugin.lists.adapting.passages import MARGIN, Passage
from kgplugin.lists.bundled.bundle import Bundle
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.labels.inline import FURNITURE_KIND
from kgplugin.lists.model.tags import ANY_RECORD, BREAK, CONSTRAINT, FIRST_KIND, FURNITURE, INSIDE
from kgplugin.lists.nesting.beam_search import decode_nested
from kgplugin.records import unindexed

SAME_LEAF = 0.15
"""The evidence for a path that the bundled reader did not give, but is of the type that it gave."""
SAME_STEP = 0.3
"""The evidence in each step that is already matched."""
LEAST_EVIDENCE = 0.04
OTHER_PATH = 0.5
"""The credit in the fit for a value that was found under another path than its match. With no match it has none."""
WHOLE = 4
"""A field of a whole record is typical, so it is worth this many answers as evidence."""
ANSWER = 0.02
"""How much a field of an answer counts towards the fit. It was asked about because it is hard."""


@dataclass
class Alignment:
    names: dict[str, str] = field(default_factory=dict)
    """The bundled name for each of the user's kinds and paths that has one."""
    steps: dict[str, str] = field(default_factory=dict)
    """The user's name for each bundled step, if paths have the same structure."""
    leaves: dict[str, str] = field(default_factory=dict)
    """The bundled leaf that was found on each of the user's paths."""
    declined: Counter[str] = field(default_factory=Counter)
    """How often the user left a value of each bundled path unlabelled."""
    fit: float = 0
    """How much of the examples the bundled reader finds by itself: an F1 over fields."""

    @property
    def user_names(self) -> dict[str, str]:
        return {bundled: name for name, bundled in self.names.items()}

    def composed(self, path: str) -> str | None:
        steps = [self.steps.get(step, "") for step in path.split(".")]
        return ".".join(steps) if all(steps) else None

    def agreement(self, user_path: str, bundled: str) -> float | None:
        """The evidence in the steps of two paths, or None if they cannot be one."""
        if user_path.count(".") != bundled.count("."):
            return None
        pairs = list(zip(user_path.split("."), bundled.split("."), strict=True))
        for ours, theirs in pairs:
            if self.steps.get(theirs, ours) != ours or (ours in self.steps.values()) != (theirs in self.steps):
                return None
        return SAME_STEP * sum(theirs in self.steps for _, theirs in pairs) / len(pairs)


Votes = dict[str, dict[str, float]]
"""For each of the user's names, the evidence for each bundled one."""


def _line_start(words: Array, first: int) -> int:
    """The few words that a user leaves out at the start of a record's line are no values either."""
    return next((at for at in range(first, max(0, first - MARGIN - 1), -1) if words[at]["breaks"]), first)


class _Evidence:
    """What a bundled reader finds on the words that the user labelled."""

    def __init__(self, bundle: Bundle, alignment: Alignment) -> None:
        self.bundle, self.alignment, self.under = bundle, alignment, bundle.conventions.under(bundle.inventory.kinds)
        self.paths: Votes = defaultdict(lambda: dict.fromkeys(bundle.inventory.index, 0.0))
        self.kinds: Votes = defaultdict(lambda: defaultdict(float))
        self.seen, self.unlabelled = Counter[str](), 0
        self.matches: list[tuple[str, str, float, float]] = []
        """Each field's path, the path found on it, their overlap, and how much the field counts."""

    def add(self, passage: Passage) -> None:
        constraints, inventory = np.zeros(len(passage.words), CONSTRAINT), self.bundle.inventory
        starts, under = constraints["start"], passage.index.under
        for record in passage.whole:
            first, end = under(record.start, record.end)
            starts[first:end], starts[first], starts[end] = INSIDE, ANY_RECORD, starts[end] or BREAK
        predictions, _ = decode_nested(self.bundle.wrapper, passage.words, constraints, self.under)
        firsts, opened = np.flatnonzero(predictions["size"]), np.flatnonzero(predictions["start"] > FURNITURE)
        values = dict(zip(firsts.tolist(), predictions[["size", "label", "rival", "p"]][firsts].tolist(), strict=True))
        covering = {at + step: at for at, row in values.items() for step in range(row[0])}
        answered, whole, used = set[int](), set[int](), set[int]()
        for records, within in passage.examples:
            answered.update(range(*under(*within)) if within else ())
            for record in (record for record in records if record.kind != FURNITURE_KIND):
                first, end = under(record.start, record.end)
                low = first if within else _line_start(passage.words, first)
                (answered if within else whole).update(range(low, end))
                move, votes = predictions["start"][opened[opened <= first][-1:]].sum(), self.kinds[record.kind]
                if move >= FIRST_KIND:
                    votes[inventory.kinds[move - FIRST_KIND]] += 1 if within else WHOLE**3
                for value in (value for value in record.fields if not value.inferred):
                    words = range(*under(value.start, value.end))
                    shares = Counter(covering[word] for word in words if word in covering)
                    at, shared = shares.most_common(1)[0] if shares else (0, 0)
                    size, label, rival, p = values.get(at, (0, 0, 0, 0))
                    used.add(at)
                    overlap = shared / max(1, len(words) + size - shared)
                    self._vote(unindexed(value.path), overlap, label, rival, p, bool(within))
        left = [row[1] for at, row in values.items() if (at in answered or at in whole) and at not in used]
        self.alignment.declined.update(inventory.labels[label].path for label in left)
        self.unlabelled += len(whole.intersection(values) - used)

    def _vote(self, path: str, overlap: float, label: int, rival: int, p: float, is_answer: bool) -> None:
        labels, votes, weight = self.bundle.inventory.labels, self.paths[path], 1 if is_answer else WHOLE
        self.seen[path] += weight
        self.matches.append((path, labels[label].path, overlap, ANSWER if is_answer else 1))
        for other in labels:
            votes[other.path] += overlap * weight * SAME_LEAF * (other.leaf == labels[label].leaf)
        votes[labels[label].path] += overlap * weight * (1 + p) / 2
        votes[labels[rival].path] += overlap * weight * (1 - p) / 2
        if overlap > 0.7:
            self.alignment.leaves[path] = labels[label].leaf


def _pair_off(votes: Votes, alignment: Alignment, by_steps: bool) -> None:
    """Match the surest pair first, since its steps help with the others."""
    while scored := [
        (weight + extra, name, bundled)
        for name in votes.keys() - alignment.names.keys()
        for bundled, weight in votes[name].items()
        if bundled not in alignment.names.values()
        if (extra := alignment.agreement(name, bundled) if by_steps else 0.0) is not None
        if weight >= LEAST_EVIDENCE or extra == SAME_STEP
    ]:
        _, name, bundled = max(scored)
        alignment.names[name] = bundled
        alignment.steps |= dict(zip(bundled.split("."), name.split("."), strict=True)) if by_steps else {}


def _same_structure(paths: Votes) -> bool:
    """Whether the user's paths have as many steps as their best matches: most of the nested ones, or all if none is."""
    nested = any("." in name for name in paths)
    best = {name: max(votes, key=votes.__getitem__) for name, votes in paths.items()}
    judged = [name for name in paths if paths[name][best[name]] > SAME_LEAF and ("." in name or not nested)]
    alike = [name.count(".") == best[name].count(".") for name in judged]
    return 2 * sum(alike) >= len(alike) if nested else all(alike)


def align(bundle: Bundle, passages: Sequence[Passage]) -> Alignment:
    evidence = _Evidence(bundle, alignment := Alignment())
    for passage in passages:
        evidence.add(passage)
    paths, known = evidence.paths, (*bundle.inventory.index, *bundle.inventory.kinds)
    for name, votes in paths.items():
        paths[name] = {path: weight / (evidence.seen[name] + 1) for path, weight in votes.items()}
    names = alignment.names = {name: name for name in (*paths, *evidence.kinds) if name in known}
    by_steps = _same_structure(paths)
    alignment.steps = {step: step for name in names if by_steps and name in paths for step in name.split(".")}
    _pair_off(evidence.kinds, alignment, by_steps=False)
    _pair_off(paths, alignment, by_steps)
    right = sum(
        weight * overlap * (1 if names[name] == path else OTHER_PATH)
        for name, path, overlap, weight in evidence.matches
        if name in names
    )
    alignment.fit = right / (sum(weight for *_, weight in evidence.matches) + evidence.unlabelled / 2 or 1)
    return alignment
