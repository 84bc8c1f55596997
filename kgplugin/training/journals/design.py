"""A random design for a journal, and the type and spacing that it gives each paragraph."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from kgplugin.training.journals.grammar import Copy

TRAITS = {
    "columns": "1 1 2 2 2 3",
    "face": "Times Helvetica",
    "size": "7 8 8 9 9 10",
    "leading": "1.1 1.15 1.2 1.2 1.35 1.6",
    "body": "justified justified justified left",
    "indent": "0 0 0 1.5 3",
    "gaps": "0 0 0 0.3 0.6 1",
    "space": "0 0.4 0.7 1 1 1 1.5 2",
    "rule": "none none none none none short full",
    "caption": "bold bold bold bold large plain plain",
    "align": "left left centre",
    "inner": "bold bold plain",
    "terms": "bold plain plain",
    "signature": "left centre centre right",
    "subtitle": "distinct distinct distinct distinct distinct caption",
    "boxed": "0 0 1",
    "pasted": "0 0 0.3 0.8",
    "run_on": "0 0 0.15 0.15 0.9",
    "stress": "0 0 0 0.1 0.4",
}
"""The values that each trait is drawn from. `gaps` is the room between paragraphs and `space` that between
publications, in lines. `pasted` is the share of publications that keep their author's design, and `run_on` the share
whose last paragraphs are run together. `stress` is the share of phrases in bold, amid prose."""
FAITHFUL = 0.8
"""The chance that a design has a trait that its layout asks for."""
SHOUTED = 0.04
"""The chance that a publication is all in capitals."""
RANKS = ("notebook", "city", "ititle", "isubtitle")
_AUTHORS = ("face", "indent", "gaps", "inner", "terms", "signature", "body", "stress")

Design = dict[str, str]


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str
    face: str
    size: float
    align: str = "left"
    bold: int = 0
    """How many of its first words are bold."""
    stress: float = 0
    """The share of its other phrases that are."""
    italic: bool = False
    indent: float = 0
    above: float = 0
    """Room above it, in lines."""
    rule: str = "none"
    """Above it: `short` or `full`. Round it: `box` or `shade`. Or `under` it."""
    narrow: bool = False


ALL = 10_000


def design_for(copy: Copy, rng: random.Random) -> Design:
    design = {name: rng.choice(values.split()) for name, values in TRAITS.items()}
    return design | {name: value for name, value in copy.traits.items() if rng.random() < FAITHFUL}


def paragraphs_of(copy: Copy, design: Design, rng: random.Random) -> Iterator[Paragraph]:
    headings, before = _headings(design, rng), "nil"
    after_heading = rng.choice([0, 0.5, 1]) * (design["subtitle"] != "caption")
    for label, texts in copy.blocks:
        if label == "iprocess":
            first, *rest = _publication(texts, design, rng)
            above = float(design["space"]) * rng.choice([1] * 12 + [0, 2] * (design["pasted"] != "0"))
            follows = before == "iprocess"
            yield replace(first, above=above if follows else after_heading, rule=design["rule"] if follows else "none")
            yield from rest
        elif label == "nil":
            for text in texts:
                size = float(design["size"]) * (rng.choice([1, 1.2, 2]) if text.isupper() else rng.choice([0.9, 1, 1]))
                align = "left" if text[-1].isdigit() else rng.choice(["centre", "centre", "left"])
                bold = ALL * (rng.random() < 0.2 + 0.5 * text.isupper())
                yield Paragraph(text, label, design["face"], size, align, bold, above=rng.choice([0, 0, 1]))
        else:
            for number, text in enumerate(texts):
                heading = replace(headings[label], text=text)
                if number and len(texts) > 2:  # a clerk's roll: more of a preamble than a heading
                    heading = replace(heading, size=float(design["size"]), rule="none")
                yield replace(heading, label=label[1:], above=0) if number and label[0] == "i" else heading
        before = label


def _headings(design: Design, rng: random.Random) -> dict[str, Paragraph]:
    """A higher rank is never in smaller type."""
    size, headings = float(design["size"]), {}
    face, align = rng.choice([design["face"], "Helvetica"]), rng.choice(["centre", "centre", "centre", "left"])
    for label in reversed(RANKS):
        if label == "isubtitle" and design["subtitle"] == "caption":
            bold, above = ALL * (design["caption"] != "plain"), max(1, float(design["space"]))
            headings[label] = Paragraph("", label, design["face"], size, design["align"], bold, above=above)
            continue
        size += rng.choice([0, 1, 1, 2, 3] if size < 13 else [0, 1])
        frames = (
            ["box", "shade", "shade", "full", "under", "none"] if design["boxed"] == "1" else ["none"] * 6 + ["under"]
        )
        headings[label] = Paragraph(
            "",
            label,
            face,
            size,
            align if rng.random() < 0.85 else "left",
            ALL * (rng.random() < 0.85),
            rng.random() < 0.1,
            above=max(float(design["space"]), rng.choice([0.5, 1, 1, 2])),
            rule=rng.choice(frames),
            narrow=rng.random() < 0.3,
        )
    return headings


def _publication(texts: list[str], design: Design, rng: random.Random) -> Iterator[Paragraph]:
    size = float(design["size"])
    plain = Paragraph("", "process", design["face"], size)
    if rng.random() < float(design["pasted"]):
        design = design | {name: rng.choice(TRAITS[name].split()) for name in _AUTHORS}
        plain = replace(plain, face=design["face"], size=size + rng.choice([0, 0, 0, 0, 1, -1]))
        if rng.random() < 0.2:
            design |= {name: rng.choice(TRAITS[name].split()) for name in ("caption", "align")}
    if rng.random() < SHOUTED:
        texts = [text.upper() for text in texts]
    if len(texts) > 4 and rng.random() < float(design["run_on"]) and not any("|" in text for text in texts):
        kept = rng.randrange(2, len(texts) - 2)
        texts = [*texts[:kept], " ".join(text.lstrip("!>") for text in texts[kept:-1]), texts[-1]]
    last_prose = max((number for number, text in enumerate(texts) if len(text) > 90), default=len(texts))
    gaps, before = float(design["gaps"]), ""
    for number, text in enumerate(texts):
        part = _part(text, number, number > last_prose, len(texts))
        paragraph = replace(plain, text=text.lstrip("!>"), above=gaps)
        if part == "caption":
            bold, large = ALL * (design["caption"] != "plain"), design["caption"] == "large"
            paragraph = replace(paragraph, bold=bold, size=size + large, align=design["align"])
        elif part == "display":
            align = "centre" if text[0] == "!" and rng.random() < 0.8 else design["align"]
            above = gaps if before in ("caption", "display") else rng.choice([gaps, gaps, 1])
            paragraph = replace(paragraph, bold=ALL * (design["inner"] == "bold"), align=align, above=above)
        elif part == "term":
            bold = (design["terms"] == "bold") * len(text.partition(":")[0].split())
            paragraph = replace(paragraph, bold=bold, above=gaps * (before not in ("term", "caption")))
        elif part == "signature":
            bold = ALL * (design["inner"] == "bold" and text.isupper())
            above = 0 if before == part and not text.isupper() else rng.choice([gaps, gaps, 2 * gaps, 1])
            align = "right" if text[0] == ">" and rng.random() < 0.6 else design["signature"]
            paragraph = replace(paragraph, align=align, bold=bold, italic=rng.random() < 0.15, above=above)
        elif part == "row":
            ruled = "full" if design["terms"] == "plain" and text[1] != "|" else "none"
            paragraph = replace(paragraph, size=size - 1, above=0.3, rule=ruled, bold=ALL * (before != part))
        else:
            opens = rng.randint(2, 6) if not number and design["caption"] != "plain" else 0
            stressed = rng.choice([1, 2, 4, ALL]) * (rng.random() < 0.2 and text[:4].isupper())
            paragraph = replace(paragraph, align=design["body"], indent=float(design["indent"]), bold=opens or stressed)
            paragraph = replace(paragraph, stress=float(design["stress"]), italic=rng.random() < 0.04)
        yield replace(paragraph, label="process" if number else "iprocess")
        before = part


def _part(text: str, number: int, after_prose: bool, paragraphs: int) -> str:
    """The part that a paragraph plays in its publication."""
    if marked := {"!": "display", ">": "signature", "|": "row"}.get(text[0]):
        return marked
    if not number:
        return "caption" if len(text) < 170 and paragraphs > 1 else "prose"
    if re.match(r"[^:.]{2,30}: ", text) and len(text) < 130:
        return "term"
    if after_prose and len(text) < 60:
        return "signature"
    return "display" if text.isupper() and len(text) < 80 and ":" not in text[:-1] else "prose"
