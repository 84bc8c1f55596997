"""Pages on which the start classifier's opinions are written out, so that nesting is tested apart from any weights.

`<H>` and `<C>` mark a head and a child, `<L>` a lead-in and `<P>` prose. `<C 0.4>` is a record with that probability,
and `<C 0.9 0.6>` is also of that kind only 6 times in 10.
"""

import re

import numpy as np

from kgplugin.lists.bundled.conventions import Conventions
from kgplugin.lists.model.tags import FIRST_KIND, LEAD_IN, PREDICTION, PROSE
from kgplugin.lists.nesting.beam_search import nest
from kgplugin.lists.tokens.word_table import words_of

HEAD, CHILD = FIRST_KIND, FIRST_KIND + 1
MOVES = {"H": HEAD, "C": CHILD, "L": LEAD_IN, "P": PROSE}
UNDER = Conventions(parents={"Child": ["Head", "Child"]}).under(["Head", "Child"])
MARKER = re.compile(r"<([HCLP])(?: ([\d.]+))?(?: ([\d.]+))?>")


def predicted(page):
    """The text, its words and their predictions."""
    text = MARKER.sub("", page)
    words = words_of(text)
    predictions = np.zeros(len(words), PREDICTION)
    for marker in MARKER.finditer(page):
        at = 1 + words["start"][1:].searchsorted(len(MARKER.sub("", page[: marker.start()])))
        move, p, share, prediction = (
            MOVES[marker[1]],
            float(marker[2] or 0.999),
            float(marker[3] or 0.98),
            predictions[at],
        )
        prediction["start"] = move * (p > 0.5)
        if move >= FIRST_KIND:
            prediction["kind"], prediction["rival_kind"] = move, HEAD + CHILD - move
            prediction["p_record"], prediction["p_kind"] = p, p * share
    return text, words, predictions


def parents(page, costs=None):
    """The first name in each record, with that of its parent and the confidence of that."""
    text, words, predictions = predicted(page)

    def name(at):
        return re.search("[A-Z][a-z]+", text[words["start"][at] :])[0] if at else None

    places = nest(words, predictions, UNDER, costs or {})
    return {name(place["word"]): (name(place["parent"]), float(place["p"])) for place in places}
