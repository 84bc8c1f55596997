"""Generalise labelled records by ListReader's six operators, into patterns that pages can be drawn from.

A record is a row of fields, each after a delimiter. Each operator is a choice in its pattern, taken with the
probability below, so a variant is as likely as it is similar, and any number of operators may apply to one record.
Training on the pages gives one wrapper, which holds all the generalisations at once.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from random import Random

from kgplugin.languages import language_of
from kgplugin.lists.labels.inline import LEAD_IN_KIND, tag_of
from kgplugin.lists.tokens.cue_words import cues_of
from kgplugin.lists.variants.patterns import Choice, Sampler, choice_of, escaped, parse_rules
from kgplugin.lists.variants.typesetting import Style, typeset
from kgplugin.records import Record, unindexed
from kgplugin.resources import ONTOLOGIES

UNKNOWN = "?"
"""The path of a value that no example explains."""

WIDER_CLASS = 0.04
"""1. A word of a field has other characters: digits for letters, or the other case."""
CONFUSION = (0, 0, 0, 0.003, 0.01, 0.02)
"""2. The share of characters that OCR confuses, one figure for each page."""
OTHER_LENGTH = 0.85
"""3. A word of a field is another, longer or shorter."""
MORE_WORDS, FEWER_WORDS = 0.2, 0.25
"""4. A field has more words, or fewer."""
DELETION = 0.12
"""5. A field is missing, with its delimiter."""
INSERTION = 0.08
"""6. A stretch stands where the example has none."""

DITTO = 0.01
MARGIN = 3
"""A record has its line to itself if no more words than this are left unlabelled at either end: "Lot 12:"."""
PAGES = 60
_START = attrgetter("start")
_CLOSING_WORDS = re.compile(r"([^,;:.(\[]*?\w(?:\.(?=[,;]))?(?=[,;:.]|$)|[)\]\"”]|)(.*)")


def _or(probability: float, changed: str, same: str) -> str:
    return f"[{probability}×{changed}|{1 - probability}×{same}]"


def _word(word: str, cues: dict[str, str]) -> str:
    if word.isdigit():
        digits = len(word)
        other = "{n 1500 1999}" if digits == 4 and word[0] in "12" else f"{{n {10 ** (digits - 1)} {10**digits - 1}}}"
        resized = "{n 1 999}" if digits > 2 else "{n 1 99}" if digits == 1 else "{n 1 9}"
        return _or(WIDER_CLASS, other + "{letter n 1 4}", _or(0.1 if digits == 4 else 0.35, resized, other))
    if re.fullmatch("[ivx]+|[IVX]{2,}", word):
        return "{roman n 1 14}" if word.islower() else "{upper roman n 1 14}"
    if len(word) == 1:
        return _or(OTHER_LENGTH, "{initial}" if word.isupper() else "{letter n 1 26}", word)
    case = "upper " if word.isupper() else "cap " if word[0].isupper() else ""
    like = f"{{{case}@{cues[word.lower()]}}}" if word.lower() in cues else word
    other = f"{{{case}noun}}" if cues.get(word.lower()) != "month_name" else like
    recased = "{Word}" if word.islower() else "{word}"
    return _or(WIDER_CLASS / 2, recased, _or(OTHER_LENGTH, f"[{other}|{other}|{like}]", word))


def _value(value: str, cues: dict[str, str]) -> str:
    pieces = re.findall(r"(\W*)(\w+)", value)
    words = [escaped(gap) + _word(word, cues) for gap, word in pieces]
    if pieces and all(word.isalpha() for _, word in pieces):
        words[1:] = [_or(FEWER_WORDS, "", word) for word in words[1:]]
        more = f"[8× |-|0.5×'s |2× {{joiner}} ]{_word(pieces[-1][1], {})}"
        words.append(_or(MORE_WORDS, more + _or(2 * MORE_WORDS, more + _or(2 * MORE_WORDS, more, ""), ""), ""))
        words.insert(1, _or(MORE_WORDS / 3, " {initial}.", "") if value[0].isupper() and len(pieces) > 1 else "")
    return "".join(words) + escaped(re.search(r"\W*$", value)[0])  # type: ignore[index]


def _delimiter(text: str) -> str:
    """Delimiters stay as they are, but for what a user would not have taken for a cue: numbers and names."""
    return re.sub(r"\b(?:\d+|[A-Z][a-z]+\b(?![.:]))", lambda word: _word(word[0], {}), escaped(text))


def _flat(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def pattern_of(text: str, record: Record, cues: dict[str, str]) -> str:
    """The pattern of one labelled record. A deleted field takes along the marks before it, and its words after."""
    fields = sorted((field for field in record.fields if record.start <= field.start < record.end), key=_START)
    edges = [record.start, *(edge for field in fields for edge in (field.start, field.end)), record.end]
    gaps = [_flat(text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    parts, before = [], gaps[0]
    numbered = bool(fields and re.fullmatch(r"\d+|[ivx]+", text[fields[0].start : fields[0].end]))
    for index, field in enumerate(fields):
        after, rest = _CLOSING_WORDS.fullmatch(gaps[index + 1]).groups()  # type: ignore[union-attr]
        tag, value, counted = field.path, _flat(text[field.start : field.end]), numbered and index == 0
        count = f"{{{'roman ' * value.isalpha()}next {record.kind}}}"
        drawn = count if counted else f"[3×{_value(value, cues)}|{{like {tag}}}|{4 * DITTO}×{{ditto}}]"
        whole = f"{_delimiter(before)}<{tag}>{drawn}</{tag}>{_delimiter(after)}"
        parts.append(_or(DELETION, "", whole) if index > numbered else whole)
        parts.append(_or(INSERTION, "{inserted}", "") if not counted else "")
        before = rest
    return "".join(parts) + _or(0.1, "[|,|.]", _delimiter(before))


def _tagged(record: Record) -> Record:
    fields = tuple(field._replace(path=tag_of(unindexed(field.path))) for field in record.fields)
    return record._replace(kind=tag_of(record.kind), fields=fields)


def pages_of(examples: Sequence[tuple[str, Record]]) -> Iterator[tuple[str, str]]:
    """Labelled pages like the texts of the examples, each with its language."""
    examples = [(text, _tagged(record)) for text, record in examples]
    random, language = Random(0), language_of(" ".join(text for text, _ in examples[:3]))
    cues, rules = cues_of(language), parse_rules((ONTOLOGIES / "lists.patterns").read_text(encoding="utf-8"))
    patterns: dict[str, list[tuple[float, str]]] = defaultdict(list)
    indents, spaced, letters = {}, Counter[str](), dict[str, str]()
    for text, record in examples:
        letter = letters.setdefault(record.kind, chr(ord("A") + len(letters)))
        line = text.rfind("\n", 0, record.start) + 1
        lead, below = text[line : record.start], re.search(r"\n+( *)", text[record.start : record.end])
        rest = text[record.end : record.end + 200].partition("\n")[0]
        ends_line = len(rest.split()) <= MARGIN
        opens = f"¶{letter}{_delimiter(lead.lstrip())}" if len(lead.split()) <= MARGIN * ends_line else " "
        if ends_line and opens != " ":
            record = record._replace(end=record.end + len(rest.rstrip()))
        if opens != " ":
            indent = len(lead) - len(lead.lstrip())
            indents[letter] = indent, len(below[1]) if below else indent + 2
            spaced[letter] += 1 if re.match(r"[^\n\w]*\n[ \t]*\n", text[record.end : record.end + 80]) else -1
        pattern = f"{opens}<{record.kind}>{pattern_of(text, record, cues)}</{record.kind}>"
        patterns[f"record {record.kind}"].append((1, pattern))
        for field in record.fields:
            patterns[f"like {field.path}"].append((1, _value(_flat(text[field.start : field.end]), cues)))
    rules |= {name: choice_of(options) for name, options in patterns.items()}
    rules |= _order(examples, list(letters))
    longest = max(len(line) for text, _ in examples for line in text.split("\n"))
    for _ in range(PAGES):
        style = Style(
            width=random.choice((longest, longest, max(longest, 70), 10_000)),
            indents=indents if random.random() < 0.9 else {},
            spaced=random.choice(("hp", "h", ""))
            + "".join(letter for letter in spaced if (spaced[letter] > 0) == (random.random() < 0.85)),
            damage=random.choice(CONFUSION),
            page=random.choice((30, 10_000)),
        )
        yield typeset(Sampler(rules, language, random), style), language


def _order(examples: Sequence[tuple[str, Record]], kinds: list[str]) -> dict[str, Choice]:
    """The rules for a list: records that stand alone or lead it, then those that are listed under them."""
    under = {record.kind for _, record in examples if record.parent is not None}
    above = [kind for kind in kinds if kind not in under and kind != LEAD_IN_KIND]
    members = [kind for kind in kinds if kind in under] or above
    heads = [f"{{record {kind}}}" for kind in kinds if kind not in members] or [""]
    resets = "".join(f"{{reset {kind}}}" for kind in under)
    options = {"head": [head + resets for head in heads], "member": [f"{{record {kind}}}" for kind in members]}
    return {name: choice_of([(1, option) for option in options[name]]) for name in options}
