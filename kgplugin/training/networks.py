"""How the context network is trained, in three stages.

A base learns from invented pages alone, so every fold can share it. Teachers are copies of it that go on to the real
labelled pages. The student, which ships, learns from both kinds and from what the teachers make of unlabelled text.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch

from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.network_inputs import keys_of
from kgplugin.training.lstm import Lstm, Schedule, Source, train
from kgplugin.training.targets import Tagged, tags_of
from kgplugin.training.word_vectors import word_vectors

BASE = Schedule(steps=9000, rate=6e-3, embedding_rate=0.05, dropout=0.05, hidden_words=0.15)
TEACHER = Schedule(steps=800, rate=3e-3, embedding_rate=0.03, dropout=0.2, hidden_words=0.2)
STUDENT = Schedule(steps=2000, rate=4e-3, embedding_rate=0.04, dropout=0.15, hidden_words=0.25)
BASE_MIX, TEACHER_MIX, STUDENT_MIX = (14, 2), (6, 2, 4), (6, 2, 3, 5)
"""The windows of a batch that come from drawn books, written pages, real labelled pages and unlabelled text."""
TEACHERS = 2
LEAST_STEPS = 60
SHARPNESS = 1.5
"""The teachers' mean log probabilities are multiplied by this."""
LEAST_DRAWN, LEAST_WRITTEN, LEAST_REAL = 60, 20, 4
"""How often a feature must come, to get an embedding."""

Stream = tuple[Array, Array, Array] | None
"""The keys and the targets of some pages, end to end, and where each page starts."""


def _joined(keys: Sequence[Array], targets: Array) -> Stream:
    return np.concatenate(keys), targets, np.cumsum([0, *map(len, keys[:-1])])


def stream_of(pages: Sequence[Tagged]) -> Stream:
    keys, tags = [keys_of(words) for words, _ in pages], [tags_of(constraints) for _, constraints in pages]
    return _joined(keys, np.concatenate(tags)) if pages else None


def _train(
    model: Lstm, streams: Sequence[Stream], mix: Sequence[int], schedule: Schedule, title: str, seed: int = 0
) -> None:
    sources = [Source(*stream, windows) for stream, windows in zip(streams, mix, strict=True) if stream]
    train(model, sources, schedule, title, seed)


def _shortened(schedule: Schedule, effort: float) -> Schedule:
    return schedule._replace(steps=max(LEAST_STEPS, round(schedule.steps * effort)))


class BaseNetwork(NamedTuple):
    model: Lstm
    drawn: Stream
    written: Stream
    effort: float

    @classmethod
    def trained(
        cls, heads: Sequence[int], books: Sequence[Tagged], pages: Sequence[Tagged], pretrained: str, effort: float
    ) -> "BaseNetwork":
        drawn, written = stream_of(books), stream_of(pages)
        torch.set_num_threads(1)  # more gain little on so small a model, and cannot be forked
        torch.manual_seed(0)
        model = Lstm(heads, *(word_vectors(pretrained) if pretrained else (np.zeros(0, int), np.zeros((0, 1), "f"))))
        for stream, least in (drawn, LEAST_DRAWN), (written, LEAST_WRITTEN):
            if stream:
                model.admit(stream[0], least)
        _train(model, (drawn, written), BASE_MIX, _shortened(BASE, effort), "base network")
        return cls(model, drawn, written, effort)

    def taught(self, pages: Sequence[Tagged], unlabelled: Sequence[Array]) -> Lstm:
        """A network that has also learned from real pages. The unlabelled ones are tables of words."""
        keys, start = [keys_of(words) for words in unlabelled], deepcopy(self.model)
        labelled = stream_of(pages)
        streams = self.drawn, self.written, labelled
        if labelled:
            start.admit(labelled[0], LEAST_WRITTEN)
        if keys:
            start.admit(np.concatenate(keys), LEAST_REAL)
        teachers = [deepcopy(start) for _ in range(TEACHERS if keys and labelled else 1)]
        for seed, teacher in enumerate(teachers if labelled else ()):
            _train(teacher, streams, TEACHER_MIX, _shortened(TEACHER, self.effort), "teacher", seed)
        if not keys:
            return teachers[0]
        mean = torch.stack([teacher.predicted(keys) for teacher in teachers]).mean(0)
        guessed = _joined(keys, start.normalised(SHARPNESS * mean).exp().half().numpy())
        _train(start, (*streams, guessed), STUDENT_MIX, _shortened(STUDENT, self.effort), "student")
        return start
