"""From the tags of words to records: the characters of each value, and no more values than the shape allows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kgplugin.documents import clean
from kgplugin.lists.any_list.labels import FIELD, PROSE, Lesson
from kgplugin.lists.any_list.self_training import Problem, Tags
from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.records.path_indexes import numbered
from kgplugin.records import Field, Record, Span

CAUTION = 2
"""A value's confidence is its probability to this power, since self-training makes the chain too sure."""
UNSETTLED = 0.5
"""The most confidence in a value that has to be asked about, however sure its tags are."""
LONGEST_ABBREVIATION = 5

_OTHER_CELL = re.compile(r"\s\S.*\n|\n\s*\S+\s")
_PAIRS = ("(", ")"), ("[", "]"), ("«", "»"), ("“", "”")


@dataclass
class Entry:
    """A record or a heading as it is printed, with the words of each field."""

    record: Record
    first: int
    last: int
    words: list[Span]
    """The first and last of each."""
    printed: tuple[Field, ...] = ()
    """The fields as a user would label them: a ditto mark is a value, and nothing is spelled out."""

    def meant(self, printed: Field) -> Field:
        """What a printed field comes to."""
        return next((field for field in self.record.fields if field.path == printed.path), printed)


class ValueSpans:
    """Gives a value the signs at its edges: those that its examples have, and the brackets that it needs."""

    def __init__(self, problem: Problem, texts: Sequence[str], lessons: Sequence[Sequence[Lesson]]) -> None:
        self.text, self.words = texts[-1], problem.features.words[problem.features.bounds[-2] :]
        self.starts, self.ends = self.words["start"].tolist(), self.words["end"].tolist()
        self.dotted = (self.words["dotted"] * (self.words["sequence"] == 0)).tolist()
        self.wrapped = problem.features.wrapped[-len(self.words) :].tolist()
        self.before: dict[int, set[str]] = defaultdict(set)
        self.after: dict[int, set[str]] = defaultdict(set)
        for text, of_text in zip(texts, lessons, strict=True):
            for record in (record for records, _ in of_text for record in records):
                for value in record.fields:
                    label, printed = problem.labels.of_field(record.kind, value.path), text[value.start : value.end]
                    self.before[label].update(re.findall(r"^[^\w\s(\[«“]+(?=\s?\w)", printed))
                    self.after[label].update(re.findall(r"(?<=\w)[^\w\s)\]»”]+$", printed))

    def span(self, label: int, first: int, last: int) -> Span:
        text, start, end = self.text, self.starts[first], self.ends[last]
        is_short = end - self.starts[last] <= LONGEST_ABBREVIATION and text[end - 1].isalpha()
        after = (signs for signs in self.after[label] if text.startswith(signs, end) and (signs != "." or is_short))
        start -= max((len(signs) for signs in self.before[label] if text.endswith(signs, 0, start)), default=0)
        end += max((self.dotted[last], *map(len, after)))
        for opens, closes in _PAIRS if first < last else ():
            unclosed = text.count(opens, start, end) - text.count(closes, start, end)
            if unclosed > 0 and (found := re.match(rf"[.'’?! ]{{0,3}}{re.escape(closes)}", text[end : end + 4])):
                end += found.end()
            elif unclosed < 0 and (found := re.search(rf"{re.escape(opens)} ?$", text[max(0, start - 2) : start])):
                start -= len(found[0])
        return start, end

    def pieces(self, first: int, last: int) -> list[Span]:
        """The first and last word of each. A wrapped cell is in pieces where other cells stand between its lines."""
        cuts = [first]
        for at in range(first + 1, last + 1) if self.wrapped[last] else ():
            cuts += [at] if _OTHER_CELL.search(self.text, self.ends[at - 1], self.starts[at]) else []
        return [*zip(cuts, [*(cut - 1 for cut in cuts[1:]), last], strict=True)]

    def value(self, path: str, label: int, pieces: Sequence[Span], confidence: float) -> Field:
        """A value in pieces, such as a wrapped cell, cites the first and spells out the whole."""
        spans = [self.span(label, *piece) for piece in pieces]
        lines = [self.text[start : end + self.text.startswith(",", end)] for start, end in spans]
        whole = clean("\n".join(lines)).removesuffix(",") if len(spans) > 1 else None
        return Field(path, *spans[0], confidence, value=whole)

    def extent(self, first: int, last: int) -> Span:
        """A record has the signs that cling to it, but not one that parts it from the next."""
        words = self.words[first : last + 1]
        start, final = self.starts[first], words[words["end"].argmax()]
        limit = self.ends[first - 1] + self.words["tail"][first - 1] if first else 0
        while start > limit and not self.text[start - 1].isspace():
            start -= 1
        end = int(final["end"])
        return start, end + len(self.text[end : end + final["tail"]].rstrip(";,([«“"))


def _runs(opens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    firsts = np.flatnonzero(opens)
    return firsts, np.append(firsts[1:], len(opens)) - 1


def entries(problem: Problem, tags: Tags, value_spans: ValueSpans) -> Iterator[Entry]:
    """The records that have a named value, with paths that have no index yet."""
    labels = problem.labels
    opens_record = tags.opens_record | (np.diff(tags.record, prepend=-1) != 0)
    firsts, lasts = _runs(tags.opens | opens_record | (np.diff(tags.label, prepend=-1) != 0))
    inner = np.minimum.reduceat(np.minimum(tags.p_edge, tags.p_record), firsts)
    confidences = ((inner * np.minimum(1, tags.p_last[lasts] / tags.p_label[lasts].clip(1e-6))) ** CAUTION).clip(0, 1)
    columns = firsts, lasts, tags.label[firsts], confidences.astype(float).round(3)
    named = labels.roles[tags.label[firsts]] == FIELD
    values, record_firsts = [*zip(*(column[named].tolist() for column in columns), strict=True)], firsts[named]
    for first, last in zip(*(column.tolist() for column in _runs(opens_record)), strict=True):
        low, high = record_firsts.searchsorted((first, last + 1))
        if low == high or tags.record[first] == PROSE:
            continue
        found: list[tuple[int, list[Span], float]] = []
        for start, end, label, confidence in values[low:high]:
            pieces = value_spans.pieces(start, end)
            if found and found[-1][0] == label and _interrupted(value_spans, found[-1][1][-1][1], start):
                _, earlier, sure = found.pop()
                pieces, confidence = earlier + pieces, min(sure, confidence)
            found.append((label, pieces, confidence))
        fields = tuple(value_spans.value(labels.all[label].path, label, pieces, sure) for label, pieces, sure in found)
        kind, confidence = labels.all[tags.record[first]].kind, round(min(1.0, float(tags.p_record[first])), 3)
        record = Record(*value_spans.extent(first, last), kind, fields, confidence=confidence)
        yield Entry(record, first, last, [(pieces[0][0], pieces[-1][1]) for _, pieces, _ in found])


def _interrupted(value_spans: ValueSpans, last: int, first: int) -> bool:
    """Whether only the head of a new page stands between two words, and no mark that would part two values."""
    between = value_spans.text[value_spans.ends[last] : value_spans.starts[first]]
    return "\f" in between and between.lstrip(" ")[0] in "\n\f"


def with_indexes(entry: Entry, conventions: Conventions) -> list[int]:
    """Number the repeated paths of an entry, and drop the least sure of any too many. Give the first words of those."""
    fields = entry.record.fields
    if len({value.path for value in fields}) == len(fields):
        return []
    paths = numbered([value.path for value in fields], [0] * len(fields), conventions)
    for at in (at for at, path in enumerate(paths) if not path):
        kept = max((other for other in range(at) if fields[other].path == fields[at].path and paths[other]), default=at)
        if fields[at].confidence > fields[kept].confidence:
            paths[at], paths[kept] = paths[kept], ""
    dropped = [first for (first, _), path in zip(entry.words, paths, strict=True) if not path]
    entry.words = [words for words, path in zip(entry.words, paths, strict=True) if path]
    indexed = (value._replace(path=path) for value, path in zip(fields, paths, strict=True) if path)
    entry.record = entry.record._replace(fields=tuple(indexed))
    return dropped
