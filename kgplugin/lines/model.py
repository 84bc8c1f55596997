"""The default classifier's model: two CRFs, one after the other.

1. The first finds the running heads, by what they said in the labelled issues and by their even repetition in
   this one. They and the blank lines are set aside, so that a page break hides no line from its neighbour.
2. The second classifies what is left. A further line of a block can follow only that block's lines.
3. The issue's own habits then correct that first reading, and the second CRF decodes again. Lines that are alike
   vote on each other's class, so a heading that recurs is settled by the places where it is plain. And if most
   publications close with one formula, such as a rule or a stamp, one is unlikely to close without it. If they
   are numbered, none is likely to open between two that follow each other.

States are the classes by their place in CLASSES. The second CRF has those before `blank`.
"""

from typing import Any, NamedTuple

import numpy as np

from kgplugin.lines.classes import CLASSES
from kgplugin.lines.crf import UNKNOWN, Crf, Scores, add_votes, constrain
from kgplugin.lines.features import furniture_features, set_phrases, similarity_groups, text_features
from kgplugin.lines.formulas import going_on, opening
from kgplugin.lines.templates import Columns
from kgplugin.lines.tokens import Column

STATES = {name: state for state, name in enumerate(CLASSES)}
FIRST, BODY, NIL, BLANK = STATES["iprocess"], STATES["process"], STATES["nil"], STATES["blank"]

AGREEMENT, ROUNDS = 5.0, 3
"""The most score that a line gains for the class of the lines like it; half as much for the commonest class."""
UNVOTED = 0.3
"""The say of the first reading in a confidence. What overturns a sure first reading is too doubtful to assert."""
SET_PHRASE = 4.0
"""The score against its being a running head."""
FORMULA = 4.0
"""The weight of a closing formula or a numbering against the CRF."""


class Model(NamedTuple):
    furniture: Crf
    text: Crf
    trust: list[float]
    """For each of the `similarity_groups`, how far its lines can be trusted to share a class, from 0 to 1."""
    closing: float
    """How far a closing formula can be trusted, from 0 to 1."""

    def decode(self, columns: Columns, known: Column) -> tuple[Column, Scores, Scores]:
        """Each line's state, its probability, and that of its not going on with a publication."""
        scores = self.furniture.scores(furniture_features(columns))
        scores[:, 1] -= SET_PHRASE * set_phrases(columns)
        running, marginals = self.furniture.decode(constrain(scores, np.where(known == UNKNOWN, UNKNOWN, known == NIL)))
        states, confidence = np.full(len(known), NIL), marginals[:, 1].copy()
        kept = np.flatnonzero(running == 0)
        scores = self.text.scores(text_features(columns, kept))
        states[kept], sure, goes_on = self._decode_with_votes(constrain(scores, known[kept]), columns, kept)
        # A first line may follow a running head, and not a heading.
        sure[1:] *= 1 - confidence[kept[:-1]] * (states[kept[1:]] == FIRST)
        confidence[kept] = (1 - confidence[kept]) * sure + confidence[kept] * (states[kept] == NIL)
        apart = confidence.copy()
        apart[kept] = 1 - goes_on
        return states, confidence, apart

    def _decode_with_votes(self, scores: Scores, columns: Columns, kept: Column) -> tuple[Column, Scores, Scores]:
        """Decode again with the votes of similar lines and the closing formula: the states, and their confidence."""
        states, first = self.text.decode(scores)
        openings, serials = columns["two"][kept], columns["serial"][kept]
        groupings = similarity_groups(columns, kept)
        marginals, pull = first, np.where(np.arange(BLANK) == BODY, AGREEMENT / 2, AGREEMENT)
        for _ in range(ROUNDS):
            voted = scores.copy()
            voted[:, BODY] += self.closing * FORMULA * going_on(states == BODY, openings)
            voted[:, FIRST] += FORMULA * opening(states == FIRST, openings, serials)
            for groups, trust in zip(groupings, self.trust, strict=True):
                add_votes(voted, marginals, groups, trust * pull)
            states, marginals = self.text.decode(voted)
        marginals = UNVOTED * first + (1 - UNVOTED) * marginals
        return states, marginals[np.arange(len(states)), states], marginals[:, BODY]

    def to_dict(self) -> dict[str, Any]:
        return {
            "furniture": self.furniture.to_dict(),
            "text": self.text.to_dict(),
            "trust": self.trust,
            "closing": self.closing,
        }

    @classmethod
    def from_dict(cls, row: dict[str, Any]) -> "Model":
        same, opening, after, printed = map(float, [*row["trust"], 0, 0][:4])  # format 3 has the first two
        furniture, text = Crf.from_dict(row["furniture"], 2), Crf.from_dict(row["text"], BLANK)
        return cls(furniture, text, [same, opening, after, printed], float(row["closing"]))
