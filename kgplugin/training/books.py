"""Draw labelled books from a bundled reader's patterns, each in a random layout and with random OCR damage."""

import hashlib
from random import Random

from tqdm import tqdm

from kgplugin.lists.bundled.catalogue import conventions_of
from kgplugin.lists.variants.patterns import Sampler, read_rules, word_files
from kgplugin.lists.variants.typesetting import Style, typeset
from kgplugin.resources import ONTOLOGIES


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
    """A hash of a reader's patterns and their words."""
    patterns = sorted((ONTOLOGIES / name).glob("*.patterns"))
    texts = (path.read_text(encoding="utf-8") for file in patterns for path in (file, *word_files(file)))
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def pages_of(name: str) -> list[tuple[str, str]]:
    """Labelled text, each with its language. The same on every run."""
    random, pages = Random(0), []
    for language, count in conventions_of(name).books.items():
        rules = read_rules(ONTOLOGIES / name / f"{language}.patterns")
        for _ in tqdm(range(count), f"{name}, {language}", unit="book", disable=None):
            pages.append((typeset(Sampler(rules, language, random), random_style(random)), language))
    random.shuffle(pages)
    return pages
