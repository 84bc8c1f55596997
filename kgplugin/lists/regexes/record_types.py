"""What a wrapper has learned, as one regex for each type of record, tightened to what it found in a text.

A type is a kind of record with its sequence of paths and cue words. A field becomes a named group of the characters,
word lengths and word counts that were seen. A delimiter is its text, with the variants that were seen. A long one is
a remark, and becomes a stretch of so many characters that ends in its last words.

Each regex is then run on the whole text and on each record. Where it gives what the reader did not, it is tightened
further, by what must not follow it or end it, or else to the very values. The records that it fails on get another.
Whatever can match in more than one way is in an atomic group, so no failure goes back into an earlier field.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from kgplugin.lists.regexes.tightening import classes_of, either, is_remark, record_pattern
from kgplugin.records import Record, Span

RARE = 4
"""A cue is a misreading of another if it is one letter away, and so many times rarer."""
ROUNDS = 4
FEW_EXCEPTIONS = 2
ODD = 0.05
"""A record is odd if a smaller share of its type has one of its delimiters, or one of its sorts of character."""

_WORD = re.compile(r"[^\W\d_]+")
_SPACE = re.compile(r"\s+")
_NEXT_WORD = re.compile(r"\s+(\S+)")
_LINE_START, _LINE_END = regex.compile(r"(?<!\S *)"), regex.compile(r"(?! *\S)")


@dataclass(frozen=True)
class RecordRegex:
    kind: str
    pattern: str
    """For the `regex` package, with no flag."""
    groups: dict[str, str]
    """The label path of each named group, in order."""
    records: tuple[Span, ...]
    """Those that it was made from, and gives the reader's fields for."""


class _Cut(NamedTuple):
    """A record as its printed values, and the delimiters before, between and after them."""

    span: Span
    kind: str
    paths: tuple[str, ...]
    spans: tuple[Span, ...]
    values: tuple[str, ...]
    delimiters: tuple[str, ...]
    edges: tuple[str, str]
    """Patterns for what it starts after and ends before: a line's end, or in a paragraph a word's."""


def regexes_of(text: str, records: Iterable[Record]) -> list[RecordRegex]:
    """The commonest first. With `finditer` on the text or `fullmatch` on a record, none gives any other fields."""
    cuts = [_cut(text, record) for record in records]
    checker = _Checker(text, cuts)
    made = [made for members in _types(cuts) for made in _covering(members, checker)]
    return sorted(made, key=lambda made: (-len(made.records), made.records[0]))


def group_names(paths: Iterable[str]) -> dict[str, str]:
    """`Marriage[2].Spouse.Name` is `Marriage_2_Spouse_Name`. A name that comes again ends in `__2`, then `__3`."""
    names, seen = {}, Counter[str]()
    for path in paths:
        name = "".join(char if f"_{char}".isidentifier() else "_" for char in path.replace("]", ""))
        name = name if name.isidentifier() else f"_{name}"
        seen[name] += 1
        names[name if seen[name] == 1 else f"{name}__{seen[name]}"] = path
    return names


def _cut(text: str, record: Record) -> _Cut:
    fields = sorted((field for field in record.fields if not field.inferred), key=lambda field: field.start)
    spans = tuple((field.start, field.end) for field in fields)
    bounds = [record.start, *(bound for span in spans for bound in span), record.end]
    parts = tuple(text[start:end] for start, end in pairwise(bounds))
    opening = _LINE_START.pattern if _LINE_START.match(text, record.start) else r"(?<!\w)"
    closing = _LINE_END.pattern if _LINE_END.match(text, record.end) else r"(?!\w)"
    paths = tuple(field.path for field in fields)
    return _Cut(record[:2], record.kind, paths, spans, parts[1::2], parts[::2], (opening, closing))


def _types(cuts: Sequence[_Cut]) -> Iterable[list[_Cut]]:
    cues = [[*zip((*cut.paths, ""), map(_cue, cut.delimiters), strict=True)] for cut in cuts]
    counts, meant = Counter(cue for record_cues in cues for cue in record_cues), {}
    usual = defaultdict[str, list[str]](list)
    for (path, cue), count in counts.most_common():
        commoner = (other for other in usual[path] if counts[path, other] >= RARE * count)
        near = (other for other in commoner if Levenshtein.distance(other, cue) < 2)
        meant[path, cue] = next(near, cue) if cue else cue
        usual[path] += [cue] * (meant[path, cue] == cue != "" and count >= RARE)
    types = defaultdict(list)
    for cut, record_cues in zip(cuts, cues, strict=True):
        if cut.paths and all(value.strip() for value in cut.values):
            types[cut.kind, cut.paths, cut.edges, *map(meant.get, record_cues)].append(cut)
    return types.values()


def _cue(delimiter: str) -> str:
    return "(remark)" if is_remark(delimiter) else " ".join(_WORD.findall(delimiter)).casefold()


def _covering(members: list[_Cut], checker: "_Checker") -> Iterator[RecordRegex]:
    """One regex if that needs hardly an exception. Otherwise the odd records, which widen it, get their own."""
    pending = [members]
    while pending:
        members = pending.pop()
        made = _tightened(members, checker, FEW_EXCEPTIONS)
        if not made and all(parts := _usual_and_odd(members)):
            pending += parts
        elif made := made or _tightened(members, checker, len(members)) or _tightened(members, checker, None):
            yield made
            covered = set(made.records)
            pending += filter(None, [[cut for cut in members if cut.span not in covered]])
        elif len(members) > 1:
            pending += members[: len(members) // 2], members[len(members) // 2 :]


def _usual_and_odd(members: list[_Cut]) -> tuple[list[_Cut], list[_Cut]]:
    traits = [
        {*enumerate(map(_SPACE.sub, repeat(" "), cut.delimiters))}
        | {(~at, char_class) for at, value in enumerate(cut.values) for char_class in classes_of(value[1:])}
        for cut in members
    ]
    counts = Counter(trait for record_traits in traits for trait in record_traits)
    parts: tuple[list[_Cut], list[_Cut]] = [], []
    for cut, record_traits in zip(members, traits, strict=True):
        parts[min(counts[trait] for trait in record_traits) < ODD * len(members)].append(cut)
    return parts


def _tightened(members: list[_Cut], checker: "_Checker", most_exceptions: int | None) -> RecordRegex | None:
    """With no limit on the exceptions, it matches only the very values."""
    text, first, groups = checker.text, members[0], group_names(members[0].paths)
    values = [*zip(*(cut.values for cut in members), strict=True)]
    delimiters = [*zip(*(cut.delimiters for cut in members), strict=True)]
    body = first.edges[0] + record_pattern([*groups], values, delimiters, first.edges[1], most_exceptions is None)
    following, texts = {_next_word(text, cut.span[1]) for cut in members}, [text[slice(*cut.span)] for cut in members]
    not_before, not_ending = set[str](), set[str]()
    for _ in range(ROUNDS):
        pattern = body + rf"(?!\s+{either(not_before)}(?!\S))" * bool(not_before)
        pattern += f"(?<!{either(not_ending)})" * bool(not_ending)
        right, wrong = checker.run(regex.compile(pattern, cache_pattern=False), first)
        if not wrong:
            covered = tuple(cut.span for cut in members if cut.span in right)
            return RecordRegex(first.kind, pattern, groups, covered) if covered else None
        for matched, after in wrong:
            if after and after not in following:
                not_before.add(after)
            else:
                not_ending.add(_distinct_ending(matched, texts))
            if most_exceptions is not None and len(not_before) + len(not_ending) > most_exceptions:
                return None
    return None


def _next_word(text: str, at: int) -> str:
    return made[1] if (made := _NEXT_WORD.match(text, at)) else ""


def _distinct_ending(matched: str, others: Sequence[str]) -> str:
    """The fewest last words that end none of the others, or else all."""
    endings = (matched[word.start() :] for word in reversed([*re.finditer(r"\S+", matched)]))
    return next((ending for ending in endings if not any(other.endswith(ending) for other in others)), matched)


class _Checker:
    """Runs a regex as a user would, beside what the reader found."""

    def __init__(self, text: str, cuts: Sequence[_Cut]) -> None:
        self.text, self._cuts = text, {cut.span: cut for cut in cuts}
        self._texts = [(text[slice(*cut.span)], cut) for cut in cuts]

    def run(self, compiled: "regex.Pattern[str]", like: _Cut) -> tuple[set[Span], list[tuple[str, str]]]:
        """The records that it gives rightly both ways, and each other match with the word that follows it."""
        kind, paths = like.kind, like.paths
        made, whole, wrong = set(), set(), []
        for match in compiled.finditer(self.text):
            cut = self._cuts.get(match.span())
            if cut and (cut.kind, cut.paths, cut.spans) == (kind, paths, match.regs[1:]):
                made.add(cut.span)
            else:
                wrong.append((match[0], _next_word(self.text, match.end())))
        for record_text, cut in self._texts:
            if alone := compiled.fullmatch(record_text):
                spans = tuple((start + cut.span[0], end + cut.span[0]) for start, end in alone.regs[1:])
                if (cut.kind, cut.paths, cut.spans) == (kind, paths, spans):
                    whole.add(cut.span)
                else:
                    wrong.append((record_text, ""))
        return made & whole, wrong
