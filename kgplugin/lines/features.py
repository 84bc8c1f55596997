"""What the default classifier sees of a line: columns of numbers, one row for each line that is not blank.

`describe` looks at each line by itself and counts its repetitions in the issue. The two `*_features` functions
then set lines beside their neighbours.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from kgplugin.documents.typography import Typography
from kgplugin.lines import tokens as forms
from kgplugin.lines.grouping import counts, groups_of
from kgplugin.lines.habits import habit_columns
from kgplugin.lines.layout import layout_columns
from kgplugin.lines.templates import BUCKETS, Columns, Features, around, bucket, features_of, mix, shifted
from kgplugin.lines.tokens import Column, tokenize

OPENING = 6
"""Tokens that are looked at one by one, from the start of a line."""
SHORTEST_PAGE = 12
"""Lines. What repeats faster than this is no running head."""
LONGEST_HEAD = 8
"""Lines. What stands further than this from the page number is text, though it recurs."""


class Lexicon:
    """The group of each listed word, as a number from 1."""

    def __init__(self, words: Mapping[str, str], groups: Sequence[str] = ()) -> None:
        """`groups` are numbered first, so that a model knows them by the numbers that it was trained with."""
        self.words = dict(words)
        self.numbers = {group: number for number, group in enumerate(dict.fromkeys([*groups, *words.values()]), 1)}
        tokens = tokenize(list(words))
        hashes = tokens.word[tokens.bounds[:-1]]
        order = hashes.argsort()
        self._hashes, self._groups = hashes[order], np.array([self.numbers[group] for group in words.values()])[order]
        self._maybe = np.zeros(BUCKETS, bool)  # spares most words the search
        self._maybe[bucket(hashes)] = True

    def groups(self, hashes: Column) -> Column:
        groups, at = np.zeros_like(hashes), np.flatnonzero(self._maybe[bucket(hashes)])
        places = self._hashes.searchsorted(hashes[at]) % len(self._hashes)
        groups[at] = self._groups[places] * (self._hashes[places] == hashes[at])
        return groups


def describe(lines: Sequence[str], lexicon: Lexicon, typography: Typography | None = None) -> Columns:
    tokens = tokenize(lines)
    number = np.flatnonzero(np.diff(tokens.bounds))
    if not len(number):
        return {"number": number}
    start, end = tokens.bounds[number], tokens.bounds[number + 1]
    form, group = tokens.form, lexicon.groups(tokens.word)
    word = np.where(group == lexicon.numbers.get("calendar", -1), 1, tokens.word)  # tomorrow's date reads the same

    def total(values: ArrayLike) -> Column:
        return np.add.reduceat(values, start, dtype=np.int64)

    def nth(values: Column, n: int) -> Column:
        at = start + n if n >= 0 else end + n
        return values.take(at, mode="clip") * ((start <= at) & (at < end))

    words, shapes, groups = ([nth(values, n) for n in range(OPENING)] for values in (word, form, group))
    sorts = [np.where(group > 0, -group, shape) for group, shape in zip(groups, shapes, strict=True)]
    unlinked = group != lexicon.numbers.get("link", -1)
    lower, capitalised = total((form == forms.LOWER) & unlinked & (tokens.width > 26)), total(form == forms.CAPITALISED)
    upper = total(form == forms.UPPER)
    numbers = total((form >= forms.SHORT_NUMBER) & (form <= forms.LONG_NUMBER))
    gap = np.diff(number, prepend=-1)
    width = total(tokens.width)
    full = np.percentile(width, 80)
    colon = np.full(len(start), -1)
    for n in reversed(range(1, OPENING)):
        colon[shapes[n] == ord(":")] = n
    listed = (group > 0) & unlinked & (group != lexicon.numbers.get("article", -1))
    latest = np.maximum.reduceat(listed * np.arange(len(group)), start)
    key = mix(total(mix(word, word)), words[0])
    last_group, last_form = nth(group, -1), nth(form, -1)
    ends_in_figures = (last_form == forms.SHORT_NUMBER) | (last_form == forms.YEAR)
    columns = {
        "number": number,
        "key": key,
        "first": words[0],
        "two": mix(*words[:2]),
        "three": mix(*words[:3]),
        "last": nth(word, -1),
        "ending": mix(nth(word, -2), nth(word, -1)),
        "term": word.take(start + colon - 1, mode="clip") * (colon > 0),
        "colon": np.sign(colon) + 2 * (total(form == ord(":")) > 0),
        "form": shapes[0],
        "shape": mix(*shapes[:3]),
        "outline": mix(*shapes),
        "group": groups[0],
        "sort": sorts[0],
        "sorts": mix(*sorts[:3]),
        "end": np.where(unlinked[end - 1], np.where(last_form <= forms.INITIAL, 1, last_form), 0),
        "last group": last_group,
        "topic": group[latest] * (latest >= start),
        "ends early": np.append(width[:-1] + tokens.width[start[1:]] < 0.9 * full, True),
        "case": np.select(
            [upper + capitalised + lower == 0, capitalised + lower == 0, upper > capitalised + lower, lower == 0,
             capitalised > lower],
            [0, 1, 2, 3, 4],
            5,
        ),
        "numbers": np.digitize(numbers, [1, 3, 6]),
        "long number": total(form == forms.LONG_NUMBER) > 0,
        "numbered": np.any([shape == forms.LONG_NUMBER for shape in shapes], axis=0),
        "listed": np.minimum(total(listed), 2),
        "fill": np.digitize(width / full, [0.2, 0.4, 0.6, 0.8, 0.92, 1.3]),
        "short": width < 0.85 * full,
        "indent": np.digitize(tokens.indent[number], [1, 4, 12]),
        "gap": np.clip(gap - np.sort(gap)[len(gap) // 10], 0, 3),
        "page": tokens.new_page.cumsum()[number],
        "repeats": np.digitize(counts(key), [2, 3, 6]),
        "serial": tokens.serial[number],
        "letters": total(mix(word, word) * (form <= forms.INITIAL)),
        "leader": ends_in_figures * (total(form == ord(".")) > 4) * (numbers < 3),
        **_recurrence(key, tokens.amount[number]),
    }  # fmt: skip
    columns |= {f"pair {n}": mix(words[n], words[n + 1]) for n in range(1, OPENING - 1)}
    columns |= layout_columns(typography, number, key) if typography else {}
    return columns | {f"word {n}": words[n] for n in range(1, OPENING)}


def _recurrence(key: Column, amount: Column) -> Columns:
    """Signs of a running head, for lines that recur a page or more apart and all through the issue.

    `period` is how evenly, from 0 to 4. `folio` is whether a number in it goes up by a page or two each time.
    """
    order = key.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(key[order], prepend=key[order[0]] - 1))
    times = np.diff(firsts, append=len(key))
    steps, rises = np.diff(order, prepend=0), np.diff(amount[order], prepend=0)
    steps[firsts] = rises[firsts] = 0
    reach = np.add.reduceat(steps, firsts)
    usual = reach / np.maximum(times - 1, 1)
    uneven = np.add.reduceat(np.abs(steps - usual.repeat(times)), firsts) - usual
    evenness = 4 - np.digitize(uneven / np.maximum(reach, 1), [0.12, 0.2, 0.35, 0.5])
    through = (times >= 3) & (usual >= SHORTEST_PAGE) & (reach + 2 * usual > 0.8 * len(key))
    period, folio = np.empty_like(key), np.empty_like(key)
    period[order] = (through * np.minimum(evenness, times - 2)).repeat(times)
    paged = np.add.reduceat((rises == 1) | (rises == 2), firsts, dtype=np.int64)
    counting = evenness * (through & (paged > 0.7 * (times - 1)))
    folio[order] = (counting >= max(2, counting.max() - 1)).repeat(times)  # acts and courts count up too, less evenly
    return {"period": period, "folio": folio}


RECURRENCE = [
    "all", "period", "folio", "repeats", "group", "topic", "edge", "edge&period", "edge&repeats", "period&numbers",
    "period&group", "folio&group", "period&case", "period&short", "by folio", "by folio&repeats",
    "period&period@-1", "period&period@1", "repeats&period@-1", "repeats&period@1",
    "case&short&folio@-1", "case&short&folio@1",
]  # fmt: skip
PLACE = [
    "case", "numbers", "sorts", "end", "leader", "gap", "gap@1", "fill", "indent",
    *around("group,topic,repeats", -1, 1),
    *around("in place,from top,from foot,height,size,space,upright", -1, 0, 1),
    "company", "company@1", "company&period", "company@1&period@1", "company&period@-1", "company&folio@-1", "spread",
    "align", "bold", "rule above", "rule below", "style share", "in place&from top", "in place&from foot",
]  # fmt: skip
SET_PHRASES = ["two", "three", "ending", "outline", "key&key@-1", "key&key@1", *around("key", -1, 0, 1)]
FORM = [
    "all", "opening", "opening&case", "sorts", "outline", "listed", "listed@-1&case@-1", "repeats", "shared", "indent",
    *around("sort,case,end,fill", -2, -1, 0, 1, 2),
    *around("colon,shape,gap,topic", -1, 0, 1),
    *around("numbers,long number", 0, 1),
    *around("last group", -1, 0),
    "gap&sort", "gap&end@-1", "gap&gap@1&case",
    "group&case", "group&case&numbers", "group&short", "case&short", "case&end&short", "ends early&end",
    "end@-1&short@-1", "end@-1&short@-1&form", "end@-1&case@-1&case", "topic@-1&end@-1",
    "ends early@-1&sort", "ends early@-1&end@-1", "group&short@-1",
    "case@-1&case", "case&case@1", "group@-1&group", "group&group@1",
    "group&case&case@-1", "group&case&case@1", "group@1&case@1&short",
    "numbered&ends early@-1&shared", "numbered&numbered@-1&numbered@1", "numbered&sort", "numbered@1&sort",
    "shared@-1&ends early@-1", "case@-1&numbers@-1", "sort@-1&case@-1&short@-1",
]  # fmt: skip
HABITS = [
    *around("rate,starts,counting,counted,closes,announced,leader,echo", -1, 0, 1),
    "since", "leads", "leads@1", "follows", "follows@1", "precedes", "precedes@-1", "closes@-2", "counted@-2",
    "starts&leads&follows", "counting&counted", "rate&starts", "closes@-1&starts", "ends early@-1",
    "indent@-1", "indent@1", *around("group", -3, 3),
]  # fmt: skip
LAYOUT = [
    *around("size,bold,align,space,cells", -2, -1, 0, 1, 2),
    *around("size step,same style,style share,slack,inset,space share,rule above,italic", -1, 0, 1),
    *around("rule below,set apart,displayed", -1, 0),
    "tabular", "size rank", "larger sizes", "size rank&larger sizes", "height", "from top", "from foot",
    "bold&bold@-1", "bold&align&case", "space&bold", "space&space@1", "space&set apart", "align&align@-1&same style",
]  # fmt: skip
WORDING = [
    *around("key,first,two", -1, 0, 1),
    "three", "first@-2", "first@2", "term", "term@1", "last", "last@-1", "two@-2", "ending@-1",
    "first&form", "first&case", "first&first@1", "first&end@-1", "first&ends early@-1",
    *(f"word {n}" for n in range(1, OPENING)),
    *(f"pair {n}" for n in range(1, OPENING - 1)),
]  # fmt: skip


FURNITURE_TEMPLATES = (*RECURRENCE, *PLACE, *SET_PHRASES)
TEXT_TEMPLATES = (*FORM, *HABITS, *LAYOUT, *WORDING)


def _by_folio(columns: Columns) -> Column:
    """Whether a line recurs, nearly always near a page number and in an unbroken stretch of recurring lines."""
    recurs = columns["repeats"] > 1
    stretch = np.cumsum(~recurs)
    near = np.convolve(columns["folio"], np.ones(2 * LONGEST_HEAD + 1))[LONGEST_HEAD:-LONGEST_HEAD] > 0
    beside = recurs & near & (np.bincount(stretch, columns["folio"])[stretch] > 0)
    same = groups_of(columns["key"])
    return np.where(np.bincount(same, beside) > 0.8 * np.bincount(same), 1, 0)[same]


def set_phrases(columns: Columns) -> Column:
    """1 for a line of prose that recurs far less often than the page number, and so is no running head."""
    times = counts(columns["key"])
    pages = times[columns["folio"] > 0].max(initial=0)
    return np.where((columns["case"] == 5) & (times > 1) & (times < pages / 4), 1, 0)


def furniture_features(columns: Columns) -> Features:
    """For telling running heads from text."""
    turns = np.diff(columns["page"], prepend=0)
    edge = mix(*(np.clip(shifted(turns, by), 0, 1) for by in (0, -1, 1, 2)))
    by_folio = _by_folio(columns)
    period = columns["period"] * (by_folio if by_folio.any() else 1)  # away from the page numbers, it is a set phrase
    more = {"all": np.zeros_like(turns), "edge": edge, "by folio": by_folio, "period": period}
    key, places = columns["key"], np.arange(len(turns))
    same, (first, last) = groups_of(key), np.zeros((2, len(key)), np.int64)
    first[same[::-1]], last[same] = places[::-1], places
    more["spread"] = np.digitize((last - first)[same] / len(key), [1e-9, 0.3, 0.6, 0.85])
    more["company"] = np.digitize(counts(mix(key, shifted(key, -1))) / counts(key), [0.5, 0.85]) * columns["repeats"]
    return features_of(columns | more, FURNITURE_TEMPLATES)


def text_features(columns: Columns, kept: Column) -> Features:
    """For classifying the `kept` lines, which see each other across the running heads."""
    columns = {name: column[kept] for name, column in columns.items()}
    prose = np.cumsum((columns["case"] == 5) & ~columns["short"])
    more = {
        "all": np.zeros(len(kept), np.int64),
        "opening": np.digitize(prose, [1, 3, 6]) * 2 + (shifted(prose, 12) != prose),
        "gap": np.where(np.diff(kept, prepend=-1) > 1, 4, columns["gap"]),  # a page break hides the true gap
        "shared": np.digitize(counts(mix(columns["two"], columns["form"])), [2, 4, 10]),
    }
    return features_of(columns | more | habit_columns(columns), TEXT_TEMPLATES)


def similarity_groups(columns: Columns, kept: Column) -> list[Column]:
    """Four groupings of the `kept` lines.

    Those that say the same; that open alike after a like ending; that come after a like line, such as a closing stamp;
    and that are printed alike.
    """
    key, two, shape, short = (columns[name][kept] for name in ("key", "two", "shape", "ends early"))
    capitals, printed = columns["case"][kept] == 1, kept
    if "style" in columns:
        style, *setting = (columns[name][kept] for name in ("style", "align", "space", "rule above", "form"))
        printed = mix(style, shifted(style, -1), capitals, *setting)
    likenesses = key, mix(two, shape, shifted(short, -1)), mix(shifted(mix(two, short), -1), capitals), printed
    return list(map(groups_of, likenesses))
