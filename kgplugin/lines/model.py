"""The default classifier's model: two CRFs, one after the other.

1. The first finds the running heads, by what they said in the labelled issues and by their even repetition in
   this one. They and the blank lines are set aside, so that a page break hides no line from its neighbour.
2. The second classifies what is left. A further line of a block can follow only that block's lines.
3. The issue's own habits then correct that first reading, and the second CRF decodes again. Lines that are alike
   vote on each other's class, so a heading that recurs is settled by the places where it is plain. And if most
   publications close with one formula, such as a rule or a stamp, one is unlikely to close without it.

States are the classes by their place in CLASSES. The second CRF has those before `blank`.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgplugin.lines.classes import CLASSES
from kgplugin.lines.crf import UNKNOWN, Crf, Scores, add_votes, constrain
from kgplugin.lines.features import Columns, furniture_features, similarity_groups, text_features
from kgplugin.lines.tokens import Column

Mask = NDArray[np.bool_]

STATES = {name: state for state, name in enumerate(CLASSES)}
FIRST, BODY, NIL, BLANK = STATES["iprocess"], STATES["process"], STATES["nil"], STATES["blank"]

AGREEMENT, ROUNDS = 3.0, 2
"""The most score that a line gains for the class of the lines like it; half as much for the commonest class."""
CLOSING, FEWEST_CLOSINGS = 3.0, 10
"""The weight of a closing formula against the CRF, and how many publications it takes to show one."""


class Model(NamedTuple):
    furniture: Crf
    text: Crf
    trust: list[float]
    """For each of the `similarity_groups`, how far its lines can be trusted to share a class, from 0 to 1."""
    closing: float
    """How far a closing formula can be trusted, from 0 to 1."""
    boundary_doubt: float
    """The share of confidence that an unusual boundary loses. It is 0 once the journal has many labels."""

    def decode(self, columns: Columns, known: Column) -> tuple[Column, Scores]:
        """The state of each line and its probability. `known` has the labelled states."""
        scores = self.furniture.scores(furniture_features(columns), len(known))
        running, marginals = self.furniture.decode(constrain(scores, np.where(known == UNKNOWN, UNKNOWN, known == NIL)))
        states, confidence = np.full(len(known), NIL), marginals[:, 1].copy()
        kept = np.flatnonzero(running == 0)
        scores = self.text.scores(text_features(columns, kept), len(kept))
        states[kept], sure = self._decode_with_votes(
            constrain(scores, known[kept]), columns, kept, known[kept] != UNKNOWN
        )
        confidence[kept] = (1 - confidence[kept]) * sure + confidence[kept] * (states[kept] == NIL)
        return states, confidence

    def _decode_with_votes(self, scores: Scores, columns: Columns, kept: Column, known: Mask) -> tuple[Column, Scores]:
        """Decode again with the votes of similar lines and the closing formula: the states, and their confidence."""
        states, first = self.text.decode(scores)
        closes, share, precision = closing_formula(states, columns["two"][kept])
        goes_on = np.where(closes, np.log1p(-precision), -np.log1p(-share)) * (states == BODY)
        scores[1:, BODY] += self.closing * CLOSING * goes_on[:-1]
        groupings = similarity_groups(columns, kept)
        marginals, pull = first, np.where(np.arange(BLANK) == BODY, AGREEMENT / 2, AGREEMENT)
        for _ in range(ROUNDS):
            voted = scores.copy()
            for groups, trust in zip(groupings, self.trust, strict=True):
                add_votes(voted, marginals, groups, trust * pull)
            states, marginals = self.text.decode(voted)
        marginals = (first + marginals) / 2  # a vote is weak evidence, so a line that needed it stays in some doubt
        sure = marginals[np.arange(len(states)), states]
        # Until a line like it is answered, a cut is in doubt as far as those lines are read as no cut, and wholly if
        # it leaves a publication of one line.
        alike = groupings[1]
        cuts = 1 - np.bincount(alike, marginals[:, BODY])[alike] / np.bincount(alike)[alike]
        cuts[1:][(states[1:] == FIRST) & (states[:-1] == FIRST)] = 0
        unsettled = ~np.isin(states, [BODY, NIL]) & ~np.isin(alike, alike[known])
        return states, sure - self.boundary_doubt * np.maximum(sure - cuts, 0) * unsettled

    def to_dict(self) -> dict[str, Any]:
        return {
            "furniture": self.furniture.to_dict(),
            "text": self.text.to_dict(),
            "trust": self.trust,
            "closing": self.closing,
            "wariness": self.boundary_doubt,
        }

    @classmethod
    def from_dict(cls, row: dict[str, Any]) -> "Model":
        same, opening = map(float, row["trust"])
        furniture, text = Crf.from_dict(row["furniture"], 2), Crf.from_dict(row["text"], BLANK)
        return cls(furniture, text, [same, opening], float(row["closing"]), float(row["wariness"]))


def closing_formula(states: Column, openings: Column) -> tuple[Mask, float, float]:
    """The lines that open as most publications' last lines do, with their recall and precision as last lines.

    Both are 0 if the issue has no such formula.
    """
    body = states == BODY
    last = openings[:-1][body[:-1] & ~body[1:]]
    if len(last) >= FEWEST_CLOSINGS:
        values, counts = np.unique(last, return_counts=True)
        closes = openings == values[counts.argmax()]
        share, precision = counts.max() / (len(last) + 1), counts.max() / ((closes & body).sum() + 1)
        if share > 0.5 and precision > 0.7:
            return closes, share, precision
    return np.zeros_like(body), 0, 0
