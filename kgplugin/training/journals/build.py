"""Train the bundled model of journal lines. Each issue is seen in the ways that a user may have it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle
from pathlib import Path
from string import ascii_letters, ascii_lowercase, digits

import numpy as np

from kgplugin.documents.typography import typography_of
from kgplugin.lines.classifier import Labelled, model_json, training_issues
from kgplugin.lines.features import FURNITURE_TEMPLATES, SET_PHRASES, TEXT_TEMPLATES, WORDING, Lexicon
from kgplugin.lines.model import BLANK, Model
from kgplugin.lines.training import ordered, running_heads, runs_of
from kgplugin.lines.words import bundled_words
from kgplugin.training.journals.descent import trained_crf
from kgplugin.training.journals.grammar import Layout, layouts
from kgplugin.training.journals.issues import PrintedIssue, invented_issue, printed
from kgplugin.training.journals.labelled import copies_of, labelled_views, prose_of

PRINTINGS, REPRINTINGS, FILLINGS = 24, 6, 40
"""Of each invented layout; of each real issue; and of invented layouts filled with a real issue's prose."""
LENGTHS = (1, 1, 1, 2, 1, 1, 1, 5, 1, 1)
KNOWN_WORDS = (1, 1, 1, 1, 1, 0.7, 0.7, 0.4, 0.4, 0)
"""The share of the listed words that is known in reading each issue in turn, since real ones use others."""
CIPHERED, FORMLESS = 0.15, 0.16
"""The share of issues put into an unknown language, and of PDFs in which each publication has another."""
SET_PHRASE = 0.3
"""The share of long texts in which a passage recurs at the top of a few pages, where it looks like a running head."""
REAL_WEIGHT = 4
"""How many times a real issue is seen as it is."""
FURNITURE_UNITS, TEXT_UNITS = 16, 64


def invented_views(layouts: Sequence[Layout]) -> Iterator[Labelled]:
    for layout in layouts:
        for seed in range(PRINTINGS):
            issue = invented_issue(layout, seed, whole=False, length=LENGTHS[seed % len(LENGTHS)])
            yield from _views(issue, random.Random(f"{layout} {seed}"))


def real_views(paths: Sequence[Path]) -> Iterator[Labelled]:
    """Of these `X.labels` files."""
    for path in paths:
        yield from [*labelled_views(path)] * REAL_WEIGHT
        rng = random.Random(path.name)
        for copy in (copy for _ in range(REPRINTINGS) for copy in copies_of(path, rng)):
            if issue := printed(copy, rng, whole=False):
                yield from _views(issue, rng)
        prose = prose_of(path, rng)
        for layout in rng.sample(layouts(), FILLINGS):
            # From few passages, set phrases recur as they do in a court's notices.
            chosen = rng.sample(prose, min(len(prose), rng.choice([8, 40, 400, 400])))
            yield from _views(invented_issue(layout, rng.randrange(1000, 10**9), False, prose=chosen), rng)


def trained_json(views: Iterable[Labelled]) -> str:
    lexicon, rng = Lexicon(bundled_words()), random.Random(0)
    lexicons = cycle([_thinned(lexicon, share, rng) for share in KNOWN_WORDS * 3])
    issues = (
        issue
        for view in views
        for issue in training_issues([_disguised(_with_set_phrase(view, rng), rng)], next(lexicons))
    )
    heads, texts = zip(*(runs_of(issue, running_heads(issue)) for issue in issues), strict=True)
    furniture = trained_crf(heads, FURNITURE_TEMPLATES, SET_PHRASES, 2, FURNITURE_UNITS)
    text = trained_crf(texts, TEXT_TEMPLATES, WORDING, BLANK, TEXT_UNITS)
    return model_json(lexicon, Model(furniture, ordered(text, ()), [1.0] * 4, 1.0))


def _with_set_phrase(view: Labelled, rng: random.Random) -> Labelled:
    if view.typography or rng.random() > SET_PHRASE:
        return view
    rows = [(line, view.known[number]) for number, line in enumerate(view.lines)]
    tops = [at for at in range(1, len(rows)) if (rows[at - 1][1], rows[at][1]) == ("nil", "process")]
    if len(tops) < 8:
        return view
    body = [row for row in rows if row[1] == "process"]
    phrase = body[rng.randrange(len(body)) :][: rng.randint(2, 14)]
    for at in reversed(tops[rng.randrange(3) :: rng.randint(3, max(3, len(tops) // 4))]):
        rows[at:at] = phrase
    return Labelled([line for line, _ in rows], dict(enumerate(label for _, label in rows)))


def _disguised(view: Labelled, rng: random.Random) -> Labelled:
    """Now and then in a cipher, so that only habits and type are left to go by, or only type."""
    chance = rng.random()
    if chance >= CIPHERED + FORMLESS * bool(view.typography):
        return view

    is_plain = chance > CIPHERED + FORMLESS / 2  # with no figures, and no words in capitals

    def cipher() -> dict[int, int]:
        letters = "".join(rng.sample(ascii_lowercase, len(ascii_lowercase)))
        figures = letters[:10] if is_plain else digits
        return str.maketrans(ascii_letters + digits, letters + letters.upper() + figures)

    common = current = cipher()
    lines = []
    for number, line in enumerate(view.lines):
        if chance >= CIPHERED and view.known.get(number, "nil").startswith("i"):
            current = cipher()
        line = line.translate(common if view.known.get(number) == "nil" else current)
        lines.append(line.strip()[:1] + line.strip()[1:].lower() if is_plain else line)
    return view._replace(lines=lines)


def _thinned(lexicon: Lexicon, share: float, rng: random.Random) -> Lexicon:
    kept = {
        word: group for word, group in lexicon.words.items() if group in ("link", "article") or rng.random() < share
    }
    return Lexicon(kept, list(lexicon.numbers))


def _views(issue: PrintedIssue, rng: random.Random) -> Iterator[Labelled]:
    """As a PDF, and as text: mostly bare, or else laid out. Some have no weights or rules, as in most OCR."""
    typography = typography_of(issue.document)
    assert typography
    if rng.random() < 0.15:
        nothing = np.zeros(len(typography.number))
        sizes = typography.size * [rng.gauss(1, 0.06) for _ in nothing]
        typography = typography._replace(size=sizes, rule_above=nothing, rule_below=nothing)
        typography = typography._replace(bold=nothing.astype(int), italic=nothing.astype(int))
    yield Labelled(issue.lines, dict(enumerate(issue.labels)), typography)
    lines, labels = (issue.lines, issue.labels) if rng.random() < 0.3 else issue.bare()
    yield Labelled(lines, dict(enumerate(labels)))
