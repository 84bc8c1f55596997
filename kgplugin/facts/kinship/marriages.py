"""Which of a head's marriages a listed child is of."""

import re
from dataclasses import replace
from itertools import pairwise

from kgplugin.documents import clean
from kgplugin.facts.comparison.descent import GROWN
from kgplugin.facts.comparison.names import Fit, best_fit
from kgplugin.facts.kinship.people import Marriage, Mention, distinct
from kgplugin.facts.names import FEMALE, given_key, sex_of
from kgplugin.languages import listed, numbered, plain
from kgplugin.records import Span

LONGEST_LEAD_IN = 300
MOST_MARRIAGES = 12
COUNT_REACH = 3
"""Words."""
TOO_EARLY = range(2, 31)
"""Years from a birth to a wedding that show a child to be of an earlier marriage."""


def other_parents(head: Mention, text: str) -> dict[Mention, Mention]:
    """The head's spouse who is the other parent, for each child where the book leaves no doubt."""
    marriages = _rivals(head, text)
    is_first = all(marriage.place == 1 for marriage in marriages)
    if not head.spouses and is_first and len(distinct(head.person.spouses)) == 1:
        # The head names no spouse, but its line in the list of children names one.
        elsewhere = (wedding for mention in head.person.mentions[:MOST_MARRIAGES] for wedding in mention.marriages)
        marriages = [wedding for wedding in elsewhere if wedding.other(head)][:1]
    if not marriages:
        return {}
    eldest = min((child.person.birth.year for child in head.children if child.person.birth), default=0)
    found, lead_in, group = {}, None, None
    meant: list[Marriage] | None = None
    for child in head.children:
        record = child.thing.record
        if (record.lead_in and record.lead_in != lead_in) or record.list != group:
            lead_in, group = record.lead_in, record.list
            meant = _meant(head, marriages, text, lead_in) if lead_in else None
        possible = meant or []
        if (meant is None or len(meant) > 1) and not record.hedge:
            possible = [dated for dated in _by_dates(head, marriages, child, eldest) if dated in (meant or marriages)]
        if len(possible) == 1 and (spouse := possible[0].other(head)) and not _same_sex(head, spouse):
            found[child] = spouse
    return found


def is_stepchild(child: Mention, head: Mention, text: str) -> bool:
    """Under a woman, "Children by his first wife" are her husband's alone."""
    if not (lead_in := child.thing.record.lead_in) or not head.sex:
        return False
    words = _words(text[max(lead_in[0], lead_in[1] - LONGEST_LEAD_IN) : lead_in[1]])
    theirs = listed("who", "his" if head.sex == FEMALE else "her")
    triples = zip(words, words[1:], words[2:], strict=False)
    return any(whose in theirs and _count(nth) and word in listed("names", "marriage") for whose, nth, word in triples)


def _rivals(head: Mention, text: str) -> list[Marriage]:
    """The marriages that a child may be of, counted anew.

    One with no spouse is a stray date, or half of its neighbour, unless a word of marrying stands between the two.
    """
    marriages = head.marriages[:MOST_MARRIAGES]
    if len(marriages) < 2 or all(marriage.other(head) for marriage in marriages):
        return marriages
    kept, strays = marriages[:1], 0
    for earlier, marriage in pairwise(marriages):
        if (kept[-1].other(head) and marriage.other(head)) or _is_announced(earlier, marriage, head, text):
            kept.append(replace(marriage, place=marriage.place - strays))
            continue
        strays += 1
        if marriage.other(head):
            kept[-1] = replace(marriage, place=kept[-1].place)
    return kept


def _is_announced(earlier: Marriage, marriage: Marriage, head: Mention, text: str) -> bool:
    """Whether a word of marrying, or a count such as `2d` or `(2)`, stands before the marriage's first value."""
    before, starts = _starts(earlier, head), _starts(marriage, head)
    if not before or not starts or min(starts) < min(before):
        return True
    since = max(start for start in before if start <= min(starts))
    words = _words(text[max(since, min(starts) - LONGEST_LEAD_IN) : min(starts)])
    cues = listed("event", "married") | listed("event", "marriage") | listed("names", "marriage")
    return not cues.isdisjoint(words) or any(map(_count, words[-COUNT_REACH:]))


def _starts(marriage: Marriage, head: Mention) -> list[int]:
    things = [marriage.thing, *(partner.thing for partner in marriage.people if partner is not head)]
    fields = (value.field for thing in things for values in thing.values.values() for value in values)
    return [cited.start for cited in fields if cited and not cited.inferred]


def _words(printed: str) -> list[str]:
    return re.findall(r"\d+[a-z]{0,3}|[a-z]+", plain(printed))


def _same_sex(one: Mention, other: Mention) -> bool:
    return sex_of(one.name) == sex_of(other.name) is not None and None in (one.sex, other.sex)


def _meant(head: Mention, marriages: list[Marriage], text: str, lead_in: Span) -> list[Marriage] | None:
    """The marriages that the words point to, by name or by count. None if they say nothing of that."""
    printed = clean(text[lead_in[0] : lead_in[1]][-LONGEST_LEAD_IN:])
    names = given_key(" ".join(word for word in re.findall(r"[^\W\d_]{2,}", printed) if word[0].isupper()))
    heads_names = given_key(head.printed)
    hits = {}
    for marriage in marriages:
        hers = given_key(spouse.printed) if (spouse := marriage.other(head)) else ()
        hits[marriage] = sum(best_fit((word,), names) >= Fit.ALIKE for word in hers if word not in heads_names)
    best = [marriage for marriage in marriages if hits[marriage] == max(hits.values()) > 0]
    if len(best) == 1:
        return best
    counts = {_count(word) for word, after in pairwise(_words(printed)) if after in listed("names", "marriage")}
    if counts := counts - {None}:
        return [marriage for marriage in marriages if marriage.place in counts]
    if not best and re.search(r"\b[Bb]y (?:[a-z]+ ){0,2}[A-Z]", printed) and not set(heads_names) & set(names):
        return []  # by someone who is not among the spouses that were read
    return None


def _count(word: str) -> int | None:
    return int(digit[1]) if (digit := re.fullmatch(r"(\d)[a-z]*", word)) else numbered("dates", "ordinals").get(word)


def _by_dates(head: Mention, marriages: list[Marriage], child: Mention, eldest: int) -> list[Marriage]:
    """The marriages that had begun and not ended when the child was born."""
    birth = child.person.birth
    several = len(marriages) > 1 or marriages[0].place > 1
    if not birth:
        return [] if several else marriages
    possible = []
    for at, marriage in enumerate(marriages):
        spouse, later = marriage.other(head), [other.date.year for other in marriages[at + 1 :] if other.date]
        death = spouse.person.death if spouse else None
        # A death before the eldest child's birth is more likely misread than true.
        died = death.year + (spouse.sex != FEMALE) if spouse and death and death.qualifier != "after" else None
        if died and died < birth.year and (several or died >= eldest):
            continue
        if several and (marriage.date.year if marriage.date else _widowed(head, marriages[:at])) > birth.year:
            continue
        if _is_before(birth.year, marriage, head):
            continue
        if not any(year < birth.year for year in later):
            possible.append(marriage)
    return possible if len(marriages) > 1 or not several or marriages[0].date else []


def _is_before(year: int, marriage: Marriage, head: Mention) -> bool:
    """A birth that an earlier marriage cannot explain either is a misprint, and is left for `implausible` to show."""
    if not marriage.date or marriage.date.qualifier == "before":
        return False
    return marriage.date.year - year in TOO_EARLY and not (head.person.birth and year < head.person.birth.year + GROWN)


def _widowed(head: Mention, earlier: list[Marriage]) -> int:
    spouses = (marriage.other(head) for marriage in earlier)
    return max((spouse.person.death.year for spouse in spouses if spouse and spouse.person.death), default=0)
