"""Invented genealogies, printed in the manners that real ones are, with the truth about every name.

A manner is a draw of many habits that vary apart: the numbering, the order of the entries, how a head names its
parents, what is said twice, and how badly it was scanned.
"""

import re
import textwrap
from collections.abc import Iterator
from random import Random
from typing import TypeVar

from kgplugin.training.drawing.patterns import roman
from kgplugin.training.drawing.typesetting import damaged
from kgplugin.training.trees.families import MONTHS, Clan, Relative, words
from kgplugin.training.trees.outlines import Book, Descendant

T = TypeVar("T")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FIRST_SIGN, _END = 0xE001, "\ue000"
"""A name is set between a private character that says whose it is and one that ends it."""
_ORDINALS = ("eldest", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_LIFE = (
    "{he} was a {trade} at {place}, and held several offices in that town.",
    "In {year} {he} bought forty acres of {stranger}, which lay along the river.",
    "The will was proved in {year}, {stranger} and {stranger2} being witnesses.",
    "{given} removed to {place} about {year}, and cleared a farm there.",
    "{stranger} writes that {he} was much respected by the neighbours.",
    "Little more is known of this branch, the records of {place} having been burnt.",
    "{stranger}, of {place}, was a partner in the business until {year}.",
    "{given} {surname} is named in a deed of {year}.",
)
_FOUNDER = (
    "{given} had a sister, who married {stranger} at {place} in {year}, and died there without issue.",
    "{given} died at {place} in {year}, and his wife {wife} some years after him.",
    "{given} came over in {year}, with his wife and two children, {child} and {child2}.",
    "It is not certain that {given} was born at {place}, though {stranger} says so.",
    "His widow married {namesake} {other}, of {place}, who died in {year}.",
    "{given} {surname} married {wife}, daughter of {stranger}, in {year}.",
)
"""Paragraphs of a founder's life."""
_FORERUNNERS = (
    "{namesake} {surname}, of {place}, was living in {year}, but no connexion with him can be shown.",
    "{namesake}, a clerk at {place}, who was buried there in {year}.",
    "{stranger}, who held land of {namesake} {other} in {year}.",
)
"""Strangers, of whom a book tells before it comes to the founder."""


class Printer:
    def __init__(self, seed: int) -> None:
        random = self._random = Random(seed)
        pick = self._pick
        self.layout = pick({"entries": 13, "outline": 2, "inset": 1.5, "peerage": 2, "town": 1.5, "lives": 1})
        self.numbering = pick({"register": 3, "ngsq": 4, "henry": 1, "aboville": 1, "family": 2, "": 5})
        self.number_after, self.cites_parent = random.random() < 0.3, random.random() < 0.2
        self.by_generation = random.random() < 0.6
        self.mark = pick({"": 5, "raised": 2, "caret": 1, "digit": 1, "mangled": 2})
        self.lineage = pick({"": 6, "up": 4, "down": 1, "descent": 1, "chain": 0.5})
        self.parents = pick({"": 5, "one": 2, "both": 3, "rank": 1})
        self.head = pick({"entry": 8, "children of": 2, "family of": 1.5, "had": 1.5, "life": 2})
        self.place = pick({"roman": 4, "arabic": 4, "": 1.5})
        self.dated, self.wed = pick({0.95: 5, 0.6: 2, 0.15: 2}), pick({0.9: 3, 0.4: 2, 0: 2})
        self.repeats, self.is_terse = pick({0.95: 3, 0.5: 1, 0: 2}), random.random() < 0.3
        self.capitals, self.with_surname = random.random() < 0.6, random.random() < 0.25
        self.run_in, self.nests = random.random() < 0.2, pick({0: 3, 0.3: 2})
        self.prose, self.gaps = pick({0: 3, 1: 3, 5: 2}), pick({0: 3, 0.04: 2, 0.12: 1})
        self.damage = pick({0: 4, 0.003: 2, 0.008: 2, 0.016: 1})
        self.indent = pick({"": 2 + 300 * self.damage, "    ": 3})
        self.is_brief, self.has_sections = random.random() < 0.5, random.random() < 0.25
        self._people: dict[Relative, str] = {}
        self._numbers: dict[Relative, str] = {}

    def _pick(self, weights: dict[T, float]) -> T:
        return self._random.choices([*weights], [*weights.values()])[0]

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def book(self, name: str, size: int) -> Book:
        count = 4 if self.layout in ("town", "lives") else self._pick({1: 3, 3: 1})
        fertility = 0.25 if self.layout == "peerage" else self._pick({0.4: 1, 0.8: 2})
        clans = [Clan(self._random, size // count, self._pick({0: 1, 0.6: 2}), fertility) for _ in range(count)]
        layout = getattr(self, f"_{self.layout}")
        return self._typeset(name, [paragraph for clan in clans for paragraph in layout(clan)])

    def _typeset(self, name: str, paragraphs: list[str]) -> Book:
        width, lines = self._random.randint(62, 80), []
        for paragraph in paragraphs:
            indent = re.match(" *", paragraph)[0]  # type: ignore[index]
            is_spaced = not (paragraph.startswith("\t") or indent) and (self.indent or not self.damage)
            lines += [""] * bool(is_spaced) + textwrap.wrap(paragraph.lstrip("\t"), width, subsequent_indent=indent)
        text, by_sign = "", {sign: Descendant() for sign in self._people.values()}
        opened = by_sign[chr(_FIRST_SIGN)], 0
        for piece in re.split("([\ue000-\uf8ff])", "\n".join(lines) + "\n"):
            if piece == _END:
                opened[0].mentions.append((opened[1], len(text)))
            elif piece in by_sign:
                opened = by_sign[piece], len(text)
            elif piece:
                text += damaged(piece, self.damage, self._random)
        for person, sign in self._people.items():
            by_sign[sign].parent = by_sign.get(self._people.get(person.parent or person, "")) if person.parent else None
        return Book(name, text, [person for person in by_sign.values() if person.mentions], is_whole=True)

    def _name(self, person: Relative, surname: bool, capitals: bool = False, mark: bool = False) -> str:
        """A mention of a descendant, which the truth knows."""
        middle = self._pick({person.middle: 6, person.middle[:1] + ".": 1, "": 1}) if person.middle else ""
        given = (
            person.given
            if self._chance(0.97)
            else self._random.choice((middle or person.given, person.given[:3] + "ie"))
        )
        first = " ".join(dict.fromkeys(filter(None, (given, middle))))
        sign = self._people.setdefault(person, chr(_FIRST_SIGN + len(self._people)))
        name = first + (self._mark(person) if mark else "") + f" {person.surname}" * surname
        if capitals and self.damage > 0.005:  # small capitals
            name = damaged(name, 0.07, self._random)
        return sign + (name.upper() if capitals and self.damage <= 0.005 else name) + _END

    def _mark(self, person: Relative) -> str:
        generation = str(len(person.ancestors) + 1)
        mangled = self._random.choice(("’", "?", "*", "®", "°", "", generation))
        return {
            "raised": generation.translate(_RAISED),
            "caret": "^" + generation,
            "digit": generation,
            "mangled": mangled,
        }.get(self.mark, "")

    def _date(self, date: tuple[int, int, int]) -> str:
        year, month, day = date
        year += self._pick({0: 30, 1: 1, -2: 0.5})
        if not self._chance(self.dated + 0.2):
            return self._random.choice((f"about {year}", str(year)))
        return f"{day} {MONTHS[month - 1][:3]}. {year}" if self.is_brief else f"{MONTHS[month - 1]} {day}, {year}"

    def _facts(self, person: Relative, dated: float, wed: float) -> str:
        born, died, married = ("b.", "d.", "m.") if self.is_brief else ("born", "died", "married")
        facts = [f"{born} {f'at {person.place}, ' * self._chance(0.3)}{self._date(person.born)}"] * self._chance(dated)
        for at, spouse in enumerate(person.spouses if self._chance(wed) else ()):
            when = f"{self._date((person.born[0] + 20 + 11 * at, *spouse.died[1:]))}, " * self._chance(dated * 0.7)
            father = f", {'son' if spouse.is_man else 'dau.'} of {self._stranger(spouse.surname)}" * self._chance(0.2)
            facts.append(f"{married} {'2d, ' * at}{when}{spouse.given} {spouse.surname}{father}")
        if person.died[0] - person.born[0] < 10 and self._chance(0.8):
            facts.append(f"{died} {self._date(person.died) if self._chance(dated) else 'young'}")
        elif self._chance(dated / 2):
            facts.append(f"{died} {self._date(person.died)}")
        return ", " * bool(facts) + "; ".join(facts) + "."

    def _stranger(self, surname: str = "") -> str:
        return f"{self._random.choice(words('men'))} {surname or self._random.choice(words('surnames'))}"

    def _life(self, person: Relative, sentences: int, kind: tuple[str, ...] = _LIFE) -> str:
        told = []
        for sentence in self._random.choices(kind, k=self._random.randint(sentences // 2, sentences)):
            filled = sentence.format(
                he="he" if person.is_man else "she",
                trade=self._random.choice(words("trades")),
                place=person.place,
                year=person.born[0] + self._random.randint(25, 55),
                stranger=self._stranger(),
                stranger2=self._stranger(),
                given=self._name(person, False) if "{given}" in sentence else "",
                surname=person.surname,
                namesake=person.given.upper() if self.capitals and kind is _FORERUNNERS else person.given,
                other=self._random.choice(words("surnames")),
                wife=person.spouses[0].given if person.spouses else "",
                child=person.children[0].given if person.children else "",
                child2=person.children[-1].given if person.children else "",
            )
            told.append(" " + filled[0].upper() + filled[1:])
        return "".join(told)

    def _number(self, heads: list[Relative], people: list[Relative]) -> None:
        count = 1
        for person in (heads[0], *(child for head in people for child in head.children)):
            above = self._numbers.get(person.parent, "") if person.parent else ""
            if self.numbering in ("henry", "aboville"):
                self._numbers[person] = above + "." * bool(above and self.numbering == "aboville") + str(person.rank)
            elif self.numbering == "ngsq" or (self.numbering and person in heads):
                self._numbers[person], count = str(count), count + 1

    def _printed_number(self, person: Relative) -> str:
        number = self._numbers.get(person, "")
        if number and self._chance(0.01 + 6 * self.damage):
            return self._random.choice(("", number[:-1] + self._random.choice("3158")))
        return number

    def _entries(self, clan: Clan) -> Iterator[str]:
        parents = [
            person for person in (clan.people if self.by_generation else _depth_first(clan.founder)) if person.children
        ]
        is_nested = {
            p for p in parents[1:] if not any(child.children for child in p.children) and self._chance(self.nests)
        }
        heads = [person for person in parents if person not in is_nested]
        self._number(heads, parents)
        yield f"THE {clan.founder.surname.upper()} FAMILY."
        for before, person in zip([None, *heads], heads, strict=False):
            if person.parent and self._chance(self.gaps / 2):
                continue  # a lost page
            if (
                self.has_sections
                and self.by_generation
                and before
                and person.parent
                and person.parent is not before.parent
            ):
                yield f"CHILDREN OF {self._name(person.parent, True, True)}."
            yield from self._head(person) if person.parent or self._chance(0.2) else self._founder(person)
            yield from self._list(person, heads, is_nested, 0)

    def _founder(self, person: Relative) -> Iterator[str]:
        name, wife = self._name(person, True, self.capitals and self._chance(0.7), True), person.spouses[0].given
        number = f"{self._numbers[person]}. " if person in self._numbers and self._chance(0.6) else ""
        yield f"The name is an old one in {person.place}, where one {self._stranger(person.surname)} held land."
        yield from filter(None, (self._life(person, 1, _FORERUNNERS).strip() for _ in range(self._pick({0: 2, 8: 1}))))
        yield self._random.choice(
            (
                f"{number}{name}, the ancestor of this family, came to {person.place} about {person.born[0] + 25}.",
                f"The first of the name of whom we have any record was {name}, who settled at {person.place}.",
                f"{number}{name} was born about {person.born[0]}, and was an early settler of {person.place}.",
                f"Among those who took up land at {person.place} was {name}, the emigrant, with his wife {wife}.",
            )
        ) + self._life(person, 4)
        for _ in range(self._random.randint(0, 6)):
            yield (self._life(person, 1, _FOUNDER) + self._life(person, 5)).strip() or "The rest is tradition."
        if self._chance(0.4):
            yield f"The children of {self._name(person, False)} and {wife} {person.surname} were:"
        else:
            yield self._random.choice(("Children:", "His children were:", f"By his wife {wife} he had:"))

    def _descent(self, person: Relative) -> str:
        """What a head says of where it comes from."""
        parent, spouse = person.parent, person.other_parent
        if not parent or not spouse:
            return ""
        line = [elder.given + self._mark(elder) for elder in person.ancestors]
        child, told = "son" if person.is_man else "daughter", ""
        father, mother = (parent, spouse) if parent.is_man else (spouse, parent)
        if self.parents and self._chance(0.9):
            both = f"{father.given} and {mother.given} ({mother.surname}) {father.surname}"
            one = parent.given + f" {parent.surname}" * self.with_surname
            rank = _ORDINALS[[other for other in parent.children if other.is_man == person.is_man].index(person)]
            told = f", {f'{rank} ' * (self.parents == 'rank')}{child} of {both if self.parents == 'both' else one}"
            line = line[1:] if self.parents == "both" else line
        if self.cites_parent and (number := self._printed_number(parent)):
            told += f" ({number})" if told else f", {child} of No. {number}"
        if self.lineage == "chain":
            return told or "".join(f", son of {name}" for name in line[:3])
        if self.lineage in ("up", "down") and line and self._chance(0.95):
            lineage = f" ({', '.join(line if self.lineage == 'up' else line[::-1])})"
            return told + lineage if self.parents == "both" else lineage + told
        return told

    def _head(self, person: Relative) -> Iterator[str]:
        number, spouse = self._printed_number(person), person.spouses[0]
        before, after = ("", f" ({number})") if self.number_after else (f"{number}. ", "")
        if self.numbering == "family" and number:
            yield f"FAMILY NO. {number}."
        if self.numbering == "family" or not number:
            before, after = f"{roman(person.rank).upper()}. " * (self.place == "arabic" and not self.is_brief), ""
        if self.lineage == "descent":
            source = (
                f"From Family No. {self._printed_number(person.parent)}. "
                if person.parent in self._numbers and person.parent
                else ""
            )
            yield f"{source}Descent: {', '.join(elder.given for elder in (*person.ancestors[::-1], person))}."
        name = self._name(person, self.head != "children of", self.capitals, True) + after
        if self.head == "children of":
            yield f"{before}Children of {name}{self._descent(person)} and {spouse.given} {spouse.surname}:"
        elif self.head == "had":
            yield f"{before}{name}{self._descent(person)}, who m. {spouse.given} {spouse.surname}, had:"
        elif self.head == "family of":
            yield f"{before}FAMILY OF {name}."
            if self.prose:
                yield self._name(person, True) + self._descent(person) + self._facts(person, self.repeats, 0.9)
        else:
            opening = f"{before}{name}{self._descent(person)}"
            if self.head == "life":
                yield f"{opening}, lived for many years at {person.place}.{self._life(person, 4)}"
                yield f"{self._name(person, False)} married {spouse.given} {spouse.surname}.{self._life(person, 3)}"
            else:
                yield opening + self._facts(person, self.repeats, 0.95) + self._life(person, self.prose)
            if self.prose > 1 and self._chance(0.4):
                yield self._life(person, 6).strip() or "The rest is tradition."
            yield self._random.choice(("Children:", f"Children, born at {person.place}:", "They had:", "Issue:"))

    def _list(self, person: Relative, heads: list[Relative], is_nested: set[Relative], depth: int) -> Iterator[str]:
        lines = []
        for child in person.children:
            if child in heads and self._chance(self.gaps):
                continue
            is_head, number = child in heads, self._printed_number(child)
            place = {"roman": f"{roman(child.rank).lower()}. ", "arabic": f"{child.rank}. "}.get(self.place, "")
            place = f"({child.rank}) " if depth else place * (self.numbering not in ("henry", "aboville"))
            sign = "+" * (is_head and self.numbering == "ngsq" and self.is_brief)
            label = (
                f"{sign}{number}. {place * (self.place == 'roman')}" if number and self.numbering != "family" else place
            )
            facts = self._facts(
                child, self.dated, 1 if child in is_nested else self.wed * (not is_head or not self.is_terse)
            )
            facts += f" See family {number}." * bool(number and self.numbering == "family")
            if (
                child.other_parent is not person.children[max(0, child.rank - 2)].other_parent
                and not depth
                and self._chance(0.5)
            ):
                lines.append(f"\tBy the second {'wife' if person.is_man else 'husband'}:")
            line = label + self._name(child, self.with_surname, False, self.mark != "" and self._chance(0.7)) + facts
            lines.append((self.indent * (depth + 1) or "\t") + line + " Children:" * (child in is_nested))
            if child in is_nested:
                lines += self._list(child, heads, is_nested, depth + 1)
        yield from ["\t" + " ".join(map(str.strip, lines))] if self.run_in else lines

    def _outline(self, clan: Clan) -> Iterator[str]:
        """Everyone once, under their parent."""
        self.numbering = self._pick({"henry": 1, "aboville": 1, "": 2})
        self._number(clan.people, clan.people)
        for person in _depth_first(clan.founder):
            depth = len(person.ancestors)
            by_depth = (
                roman(person.rank).upper() + ".",
                f"{person.rank}.",
                f"({person.rank})",
                "abcdefghi"[person.rank - 1] + ".",
            )
            label = self._printed_number(person) or (str(depth + 1) if self.is_terse else by_depth[depth % 4])
            facts = self._facts(person, self.dated, 1 if person.children else self.wed)
            facts += " Children:" * bool(person.children and self.is_brief)
            indent = "  " * depth if self.indent or not self.numbering else ""
            yield f"{indent or chr(9)}{label} {self._name(person, self.with_surname or not depth, False, True)}{facts}"

    def _inset(self, clan: Clan) -> Iterator[str]:
        """Each family follows its parent's line, and then the list goes on. A numeral may give the generation."""
        with_generation = self._chance(0.6)
        for count, person in enumerate(_depth_first(clan.founder)):
            number = f"{count if with_generation and self.is_brief else person.rank}. "
            label = f"{roman(len(person.ancestors) + 1).upper()}. " * with_generation + number
            if not person.parent:
                yield from self._founder(person)
                continue
            name = self._name(person, self.with_surname, False, True)
            yield label + name + self._facts(person, self.dated, 1 if person.children else self.wed)
            if person.children and self._chance(0.6):
                spouse = person.spouses[0]
                yield f"Children of {self._name(person, True)} and {spouse.given} {spouse.surname}:"
            elif person.children:
                yield self._random.choice(("Of this marriage were born:", "Children:", "They had:"))

    def _peerage(self, clan: Clan) -> Iterator[str]:
        """One holder after another, each with his issue."""
        holder, count, self.place, self.numbering = clan.founder, 1, "arabic", ""
        yield f"THE {clan.founder.surname.upper()}S OF {clan.founder.place.upper()}."
        while True:
            title = f"{roman(count).upper()}. " * self.is_brief + "SIR " * self._chance(0.3)
            issue = ", with issue -" if holder.children else ", without issue."
            wife = f"{holder.spouses[0].given}, daughter of {self._stranger()}" if holder.spouses else "late in life"
            yield f"{title}{self._name(holder, True, True)}, of {clan.founder.place}, who married {wife}{issue}"
            kin = [
                ("son", holder.children),
                ("brother", holder.parent.children[holder.rank :] if holder.parent else []),
            ]
            kin.append(("nephew", [child for brother in kin[1][1] for child in brother.children]))
            heirs = [(word, heir) for word, some in kin for heir in some if heir.is_man and heir.spouses]
            word, heir = next((pair for pair in heirs if self._chance(0.8)), ("", None))
            for child in holder.children if len(holder.children) > 1 or word != "son" else ():
                facts = ", his heir." if child is heir else self._facts(child, self.dated / 3, 0.7)
                if child is not heir and child.children and self._chance(0.7):
                    below = "; ".join(f"({young.rank}) {self._name(young, False)}" for young in child.children)
                    spouse = child.spouses[0]
                    facts = f", who married {spouse.given} {spouse.surname}, with issue - {below}."
                yield f"{child.rank}. {self._name(child, False)}{facts}"
            if not heir:
                return
            if word == "son" and len(holder.children) == 1 and self._chance(0.6):
                yield self._random.choice(("an only son,", "a son, his heir and successor -"))
            else:
                yield f"{self._life(holder, self.prose)} He was succeeded by his {word},".strip()
            holder, count = heir, count + 1

    def _town(self, clan: Clan) -> Iterator[str]:
        """Births and deaths by first name, where namesakes abound and few entries belong together."""
        yield clan.founder.surname.upper()
        for event in ("b.", "d."):
            for person in sorted(clan.people[1:], key=lambda person: person.given):
                if person.parent and person.other_parent and self._chance(0.7 if event == "b." else 0.3):
                    couple = sorted((person.parent, person.other_parent), key=lambda parent: not parent.is_man)
                    of = f" {'s.' if person.is_man else 'd.'} of {couple[0].given} and {couple[1].given},"
                    is_young = event == "b." or person.died[0] - person.born[0] < 10
                    date = self._date(person.born if event == "b." else person.died)
                    yield f"\t{self._name(person, self.with_surname)},{of * is_young} {event} {date}."
        for person in sorted((person for person in clan.people if person.spouses), key=lambda person: person.given):
            yield f"\t{self._name(person, True)}{self._facts(person, 0, 1)[:-1]}, {person.born[0] + 22}."

    def _lives(self, clan: Clan) -> Iterator[str]:
        """A biographical dictionary, of people who are seldom near kin."""
        men = [person for person in clan.people if person.is_man and person.spouses and self._chance(0.5)]
        for person in sorted(men, key=lambda person: person.given):
            yield (
                self._name(person, True, True)
                + self._descent(person)
                + self._facts(person, 0.9, 0.8)
                + self._life(person, 4)
            )


def _depth_first(person: Relative) -> Iterator[Relative]:
    yield person
    for child in person.children:
        yield from _depth_first(child)
