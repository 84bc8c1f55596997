"""A reader's invented pages: books drawn from its patterns, in random layouts with OCR damage, and written pages."""

import hashlib
from math import ceil
from random import Random

from tqdm import tqdm

from kgplugin.lists.bundled.catalogue import conventions_of
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.corpus import Page, labelled_pages
from kgplugin.training.drawing.patterns import Sampler, read_rules
from kgplugin.training.drawing.typesetting import Style, typeset


def random_style(random: Random) -> Style:
    pick = random.choice
    first, child, flat = pick((0, 0, 2, 3, 4)), pick((0, 2, 4, 4, 5, 8)), random.random() < 0.5
    hang = pick((0, 2, 3, 5, -child))
    indents = {"p": (first, 0), "n": pick(((first, 0), (first, 0), (0, 3))), "h": (pick((0, 0, first, 20)),) * 2}
    indents |= {"c": (child, child + hang), "g": (child + 4, child + 4 + max(0, hang))}
    return Style(
        width=pick((38, 45, 55, 60, 66, 70, 72, 72, 76, 80, 90, 110, 10_000)),
        indents={} if flat else indents,
        spaced=pick(("", "", "hpncg", "hpncg", "hpncg", "hpn", "h")),
        damage=pick((0, 0, 0.003, 0.01, 0.02, 0.04, 0.07)),
        stray_lines=pick((0, 0.05, 0.15, 0.3)) if flat else 0,
        broken=pick((0, 0, 0.005, 0.02, 0.06)) if flat else 0,
        hyphens=pick((0, 0.5)),
        page=pick((25, 40, 10_000)),
        running_heads=random.random() < 0.6,
        page_break=pick(("\f", "\f", "\n\f", "\n", "\n\n")),
    )


def source_of(name: str) -> str:
    """A hash of a reader's patterns, the word lists that they draw from, and its written pages."""
    files = [path for pattern in ("*.patterns", "*/*.txt") for path in sorted((ONTOLOGIES / name).glob(pattern))]
    return hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in files).encode()).hexdigest()


def drawn_books(name: str, effort: float = 1) -> list[Page]:
    """The same on every run."""
    conventions, random, books = conventions_of(name), Random(0), []
    for language, count in conventions.books.items():
        rules = read_rules(ONTOLOGIES / name / f"{language}.patterns")
        for _ in tqdm(range(ceil(count * effort)), f"{name}, {language}", unit="book", disable=None):
            labelled = typeset(Sampler(rules, language, random), random_style(random))
            books.append(Page(*parse_labelled(labelled, conventions.kinds), language=language))
    return books


def written_pages(name: str) -> list[Page]:
    """Invented pages that are written out whole, in genres that patterns do not imitate well."""
    folder = ONTOLOGIES / name / "pages"
    return labelled_pages(folder, conventions_of(name).kinds) if folder.is_dir() else []
