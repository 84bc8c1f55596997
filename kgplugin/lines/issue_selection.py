"""Choose the labelled issues that suit a text. A store may hold several journals, and one's habits misread another.

Two issues of one journal share many lines once numbers and dates are masked: running heads, headings and set
phrases. Issues of different journals share almost none. Where the lines do not tell, as in a journal with no running
heads, the labels given last are tried, and kept if they make the reading surer: another journal's make it less so.
"""

from collections.abc import Sequence

import numpy as np

from kgplugin.documents.typography import Typography
from kgplugin.lines.assembly import bodies
from kgplugin.lines.classifier import Labelled
from kgplugin.lines.features import Lexicon, describe
from kgplugin.lines.model_cache import trained
from kgplugin.lines.tokens import Column
from kgplugin.lines.training import ENOUGH_LINES
from kgplugin.lines.words import bundled_words

LEAST_SHARED = 0.02
SHORTEST = 12
"""Characters. A shorter line, such as a page number, could be from anywhere."""
LEAST_YIELD = 0.8
"""Labels fit only if they keep this share of the publications that are found without them, by their confidence."""
FEW = 10
"""Publications. With fewer, a change in confidence is chance, and a few labels get the benefit of the doubt."""


def select_issues(
    lines: Sequence[str], issues: Sequence[Labelled], typography: Typography | None = None
) -> list[Labelled]:
    """The issues of the same journal as `lines`, and the latest issue if its labels improve the reading."""
    if not issues:
        return []
    lexicon = Lexicon(bundled_words())

    def keys(lines: Sequence[str]) -> Column:
        return describe([line for line in lines if len(line.strip()) >= SHORTEST], lexicon).get("key", np.zeros(0, int))

    def shared(one: Column, other: Column) -> float:
        return float(np.isin(one, other).sum() / (len(one) or 1))

    text_keys, issue_keys = keys(lines), (keys(issue.lines) for issue in issues)
    alike = [max(shared(text_keys, other), shared(other, text_keys)) >= LEAST_SHARED for other in issue_keys]
    chosen = [issue for issue, wanted in zip(issues, alike, strict=True) if wanted]
    if not alike[-1] and _fits(lines, typography, issues[-1], chosen):
        chosen.append(issues[-1])
    return chosen


def _fits(lines: Sequence[str], typography: Typography | None, issue: Labelled, others: Sequence[Labelled]) -> bool:
    """Whether the text is read better with this issue's labels than with the others'."""
    readings = (trained(issues).classify(lines, None, typography) for issues in (others, [issue]))
    before, after = (list(bodies(found.labels, found.confidence).values()) or [0] for found in readings)
    if len(before) < FEW and len(issue.known) < ENOUGH_LINES and not others:
        return True
    return bool(np.mean(after) >= np.mean(before) and sum(after) >= LEAST_YIELD * sum(before))
