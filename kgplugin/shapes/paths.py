"""The label paths of a shape: list them, find their blanks, resolve loose ones, and check a record against them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from kgplugin.errors import InputError
from kgplugin.records import Record, unindexed
from kgplugin.shapes.form import Blank

MOST_STEPS = 8
"""How far `paths` and `resolve` follow a form into itself."""
MOST_PATHS = 2000
DEEPEST = 100
"""Steps in a label path."""


@lru_cache(maxsize=4096)
def steps_of(path: str) -> tuple[tuple[str, int], ...]:
    """`Marriage[2].Date` as `(("Marriage", 2), ("Date", 1))`."""
    found = (re.fullmatch(r"(.*)\[(\d{1,6})\]", step) for step in path.split("."))
    return tuple(
        (indexed[1], int(indexed[2])) if indexed else (step, 1)
        for indexed, step in zip(found, path.split("."), strict=True)
    )


def step_name(name: str) -> str:
    """A name as one step of a path, in which full stops and square brackets have a meaning: "No." is `No`."""
    return " ".join(re.sub(r"[.\[\]]", " ", name).split())


def folded(name: str) -> str:
    """A name without what people vary: letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name).casefold()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LabelPaths:
    name: str
    kinds: dict[str, Blank]
    """For each kind of record, a blank that holds its form."""
    declared: bool = True
    """Whether the SHACL names its kinds. If not, and it has one root, a record of any kind has that form."""
    _paths: dict[str, tuple[str, ...]] = field(default_factory=dict)
    _lacking: dict[tuple[str, ...], set[str]] = field(default_factory=dict)

    def root(self, kind: str) -> Blank | None:
        if kind in self.kinds:
            return self.kinds[kind]
        if len(self.kinds) == 1 and not self.declared:
            return next(iter(self.kinds.values()))
        return next((root for name, root in self.kinds.items() if folded(name) == folded(kind)), None)

    def blank(self, kind: str, path: str) -> Blank | None:
        """The blank at the end of a label path, which may have indexes."""
        found = self.root(kind)
        for name, _ in steps_of(path) if path else ():
            found = found and found.blanks.get(name)
        return found

    def paths(self, kind: str) -> tuple[str, ...]:
        """The paths that take a value, in the form's order, with no step taken twice (no `Parent.Parent`)."""
        if kind not in self._paths:
            root = self.root(kind)
            found: tuple[str, ...] = ()
            for depth in range(1, MOST_STEPS + 1) if root else ():
                assert root
                deeper = tuple(_walk(root, depth, ()))
                if found and len(deeper) > MOST_PATHS:
                    break
                found = deeper
            self._paths[kind] = found
        return self._paths[kind]

    def resolve(self, kind: str, path: str) -> str:
        """The whole path for one that leaves steps out (`Spouse.Name`) or is spelt loosely (`birth date`)."""
        if self.root(kind) is None:
            raise InputError(self._no_kind(kind))
        if (blank := self.blank(kind, path)) and not blank.form:
            return path
        steps = [(folded(name), index) for name, index in steps_of(path)]
        fits: dict[tuple[int, int], list[str]] = {}
        for whole in self.paths(kind):
            if fitted := self._fitted(kind, whole, steps):
                fits.setdefault((whole.count("."), folded(whole) != folded(unindexed(path))), []).append(fitted)
        if not fits:
            raise InputError(f"shape {self.name} has no blank {path} in {kind}: {self._offer(kind, path)}")
        best = fits[min(fits)]
        if len(best) > 1:
            raise InputError(f"{path} is ambiguous in {kind}: write one of {', '.join(best)}")
        return best[0]

    def _fitted(self, kind: str, whole: str, steps: list[tuple[str, int]]) -> str | None:
        """The whole path with the given indexes, if the steps are some of its own, in order and with its last."""
        names, left = whole.split("."), [*steps]
        out: list[str] = []
        while names:
            name, index = names.pop(), 1
            if left and left[-1][0].endswith(folded(name)):
                given, index = left.pop()
                left += [(rest, 1)] if (rest := given.removesuffix(folded(name))) else []
            elif not out:
                return None
            out.append(f"{name}[{index}]" if index > 1 else name)
        return None if left else ".".join(reversed(out))

    def check(self, record: Record) -> list[str]:
        """Why a labelled record does not fit the form. It may be part of a record, so no blank is required."""
        if self.root(record.kind) is None:
            return [self._no_kind(record.kind)]
        faults = []
        for path, count in Counter(given.path for given in record.fields).items():
            if fault := self.fault(record.kind, path):
                faults.append(fault)
            elif count > 1 and (blank := self.blank(record.kind, path)) and not (blank.repeats or blank.joined):
                faults.append(f"{path} is given {count} times, and takes one value")
        return faults

    def pruned(self, record: Record) -> Record | None:
        """A record less the fields that have no blank. None if that leaves it none."""
        key = record.kind, *(given.path for given in record.fields)
        if key not in self._lacking:
            self._lacking[key] = {path for path in key[1:] if not self.blank(record.kind, path)}
        if not (lacking := self._lacking[key]):
            return record
        fields = tuple(given for given in record.fields if given.path not in lacking)
        return record._replace(fields=fields) if fields else None

    def fault(self, kind: str, path: str) -> str | None:
        """Why a path cannot take a value, if it cannot."""
        blank = self.root(kind)
        if blank is None:
            return self._no_kind(kind)
        if path.count(".") >= DEEPEST:
            return f"{path[:60]}… has more steps than the limit of {DEEPEST}"
        for name, index in steps_of(path):
            if name not in blank.blanks:
                return f"shape {self.name} has no blank {path} in {kind}: {self._offer(kind, path)}"
            blank = blank.blanks[name]
            if index < 1 or (blank.most is not None and index > blank.most and not blank.joined):
                return f"{path} does not fit: {name} counts from 1" + f" to at most {blank.most}" * (index > 0)
        return f"{path} takes no value itself: {self._offer(kind, path)}" if blank.form else None

    def _no_kind(self, kind: str) -> str:
        return f"shape {self.name} has no record kind {kind}: it has {', '.join(self.kinds) or 'none yet'}"

    def _offer(self, kind: str, path: str) -> str:
        names = unindexed(path).split(".")
        while not ((holder := self.blank(kind, ".".join(names))) and holder.blanks) and names:
            names.pop()
        offered = [".".join([*names, name]) for name in (holder.blanks if holder else ())]
        return f"it has {', '.join(offered) or 'none yet'}"


def _walk(blank: Blank, depth: int, taken: tuple[Blank, ...]) -> Iterator[str]:
    for name, inner in blank.blanks.items():
        if inner.form is None:
            yield name
        elif depth > 1 and all((step.name, step.property) != (name, inner.property) for step in taken):
            yield from (f"{name}.{rest}" for rest in _walk(inner, depth - 1, (*taken, inner)))
