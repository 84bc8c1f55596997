"""The yardstick: a linear-chain CRF that tags the words and marks of records whose boundaries it is given."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from kgplugin.records import Field, Record, Span, unindexed

OUTSIDE = "O"
REACH = (-3, -2, -1, 1, 2)
"""The neighbours that describe a token."""
SETTINGS = {"c1": 0.0, "c2": 0.01, "max_iterations": 80, "all_possible_transitions": True}

_TOKEN = re.compile(r"\w+|\S")


class Chain(NamedTuple):
    """The tokens of one record."""

    span: Span
    tokens: list[Span]
    features: list[list[str]]


def _form(token: str) -> str:
    """`Xx` for Ann, `d4` for 1772."""
    if token.isdecimal():
        return f"d{len(token)}"
    sorts = ("X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdecimal() else char for char in token)
    return "".join(sort for sort, _ in groupby(sorts)) + "1" * (len(token) == 1)


def chain_of(text: str, span: Span) -> Chain:
    matches = [*_TOKEN.finditer(text, *span)]
    words, forms = [match[0].casefold() for match in matches], [_form(match[0]) for match in matches]
    features, cue, earlier_cue, pauses = [], "", "", 0
    for at, (word, form) in enumerate(zip(words, forms, strict=True)):
        described = ["bias", f"word {word}", f"form {form}", f"ending {word[-3:]}", f"pauses {min(pauses, 4)}"]
        described += f"cue {cue}", f"cue and form {cue} {form}", f"cues {earlier_cue} {cue}"
        for by in REACH:
            inside = 0 <= at + by < len(words)
            described += (f"word{by} {words[at + by]}", f"form{by} {forms[at + by]}") if inside else (f"edge{by}",)
        features.append(described)
        pauses += word in ",;:"
        if form.startswith("x"):
            earlier_cue, cue = cue, word
    return Chain(span, [match.span() for match in matches], features)


class Crf:
    def __init__(self, text: str, boundaries: Iterable[Span]) -> None:
        self._chains = [chain_of(text, span) for span in boundaries]
        self._features: list[list[list[str]]] = []
        self._tags: list[list[str]] = []

    def teach(self, record: Record) -> None:
        chain = next(chain for chain in self._chains if chain.span == record[:2])
        self._features.append(chain.features)
        self._tags.append(_tags(chain.tokens, record.fields))

    def read(self) -> list[Record]:
        """Every record. Its confidence is the mean probability of its tags."""
        from sklearn_crfsuite import CRF

        if not self._tags:
            return [Record(*chain.span, "", confidence=0.0) for chain in self._chains]
        model = CRF(**SETTINGS).fit(self._features, self._tags)
        tagger, records = model.tagger_, []
        for chain in self._chains:
            tags = tagger.tag(chain.features)
            confidence = sum(tagger.marginal(tag, at) for at, tag in enumerate(tags)) / len(tags)
            records.append(Record(*chain.span, "", _fields(chain.tokens, tags), confidence=confidence))
        return records


def _tags(tokens: Sequence[Span], fields: Sequence[Field]) -> list[str]:
    """The first token of a field is `B` and its path, and the others `I`."""
    tags, before = [], None
    for start, end in tokens:
        field = next((field for field in fields if field.start < end and start < field.end), None)
        tags.append(f"{'I' if field is before else 'B'} {unindexed(field.path)}" if field else OUTSIDE)
        before = field
    return tags


def _fields(tokens: Sequence[Span], tags: Sequence[str]) -> tuple[Field, ...]:
    fields: list[Field] = []
    for (start, end), before, tag in zip(tokens, [OUTSIDE, *tags], tags, strict=False):
        if tag != OUTSIDE:
            goes_on = tag[0] == "I" and tag[2:] == before[2:]
            fields.append(Field(tag[2:], fields.pop().start if goes_on else start, end))
    return tuple(fields)
