"""Invent a kind of list, and write some pages of it: fields, delimiters, headings and layout are all drawn by lot."""

import itertools
import re
import textwrap
from copy import copy
from functools import cache
from random import Random

from kgplugin.lists.labels.inline import FURNITURE_KIND, parse_labelled
from kgplugin.records import Record
from kgplugin.resources import ONTOLOGIES
from kgplugin.training.any_list.operators import Operators
from kgplugin.training.drawing.patterns import Choice, Sampler, outside_tags, parse_pattern, parse_rules, read_rules
from kgplugin.training.drawing.typesetting import Style, damaged, typeset

LANGUAGES = "en", "en", "en", "de", "fr", "nl"
KINDS = "Entry", "Other", "Heading"
TABLES, RUN_ON = 0.27, 0.17
_OPENING = "name", "name", "name", "surname", "surname", "given", "authors", "place", "ship", "date", "title"
_LONG = "authors", "title", "periodical", "remark", "sentences", "particulars"
_SHORT = "name", "given", "address", "money", "pages", "code", "choice", "word", "year"
_COMMON = "place", "trade", "date", "number"
_JOINTS = "; ", "; ", "; ", ". — ", ". ", ", ", ", "
_MARKS = (", ",) * 7 + (" ", " ", " ", ". ", ". ", "; ", "; ", ": ", " — ", ". - ", " ... ", ".↵")


@cache
def _rules(language: str) -> dict[str, Choice]:
    rules = read_rules(ONTOLOGIES / "family" / f"{language}.patterns")
    words = {name: rules[name] for name in ("men", "women", "surnames", "places", "trades")}
    return words | parse_rules((ONTOLOGIES / "lists.patterns").read_text(encoding="utf-8"))


def _sampler(language: str, random: Random, shared: list[str]) -> Sampler:
    """With its own habits and its own `topic`: words of which a few are common, and some are the whole list's."""
    sampler = Sampler(dict(_rules(language)), language, random)
    sampler.rules["topic"] = Choice([[("word",)]], [1])
    topic = [random.choice(shared) if shared and random.random() < 0.3 else sampler.write("topic") for _ in range(60)]
    weights = [*itertools.accumulate([*(1 / rank for rank in range(2, 62)), random.choice((0.5, 2, 5))])]
    sampler.rules["topic"] = Choice([*map(parse_pattern, topic), [("word",)]], weights)
    return sampler


class _Field:
    def __init__(self, name: str, rule: str, sampler: Sampler, operators: Operators, mark: str) -> None:
        self.name, self.rule, self.sampler, self.operators = name, rule, sampler, operators
        pick, chance = sampler.random.choice, sampler.random.random
        self.mark = mark if chance() < 0.55 else pick(_MARKS)
        self.before = sampler.write("cue") + " " if chance() < 0.25 else ""
        self.after = " " + sampler.write("unit") if rule in ("number", "money") and chance() < 0.4 else ""
        if chance() < 0.1:
            opens, closes = pick(("()", "()", "[]", "“”"))
            self.mark, self.before, self.after = pick((" ", self.mark)), opens + self.before, self.after + closes
        self.presence = pick((1, 1, 1, 1, 0.9, 0.7, 0.4, 0.15)) * (1 - operators.deletion)
        self.again, self.ditto = pick((0,) * 8 + (0.1, 0.4)), pick((0,) * 11 + (0.4,))
        self.ditto_mark = pick(('"', "do.", "do.", "ditto", "„", "—", "id."))
        self.new = operators.other_length * (
            pick((1, 1, 0.5, 0.15)) if rule in ("place", "trade", "word", "periodical") else 1
        )
        self.seen: list[str] = []
        self.is_wanted, self.opens = True, False
        self.instead = pick((0,) * 6 + (0.1,))
        """How often a reference to another entry stands in its place."""
        self.count = itertools.count(pick((1, 1, sampler.random.randrange(900))))

    def value(self) -> str:
        random = self.sampler.random
        if self.rule == "count":
            return str(next(self.count))
        if self.seen and random.random() < self.ditto and self.rule not in _LONG:
            return self.ditto_mark
        is_new = not self.seen or random.random() < self.new
        self.seen.append(self.sampler.write(f"value-{self.rule}") if is_new else random.choice(self.seen))
        return self.operators.varied(self.seen[-1], self.sampler)

    def tagged(self, value: str) -> str:
        return f"<{self.name}>{value}</{self.name}>" if self.is_wanted else value


class _List:
    def __init__(self, random: Random) -> None:
        self.random, self.language, self.operators = random, random.choice(LANGUAGES), Operators.draw(random)
        self.sampler = _sampler(self.language, random, [])
        self.shared = [self.sampler.write("topic") for _ in range(40)]
        self.headings, self.prose = random.choice((0, 0, 0.02, 0.06, 0.2)), random.choice((0, 0, 0.02, 0.05))
        self.notes = random.choice((0,) * 8 + (0.05, 0.12))
        """How often some paragraphs of notes, full of names and dates, interrupt the list."""
        self.slips = random.choice((0, 0, 0.03, 0.15))
        self.heading = self.fields(["place" if random.random() < 0.6 else "ship"])[0] if random.random() < 0.2 else None
        self.heading_cue = random.choice(("", "", self.sampler.write("topic").capitalize() + " "))

    def fields(self, rules: list[str]) -> list[_Field]:
        mark, samplers = self.random.choice(_MARKS), (_sampler(self.language, self.random, self.shared) for _ in rules)
        return [_Field(f"F{at}", rules[at], sampler, self.operators, mark) for at, sampler in enumerate(samplers)]

    def form(self, long: float) -> list[_Field]:
        pick, chance = self.random.choice, self.random.random
        rules = ["count"] * (chance() < 0.3) + [pick(_OPENING)]
        rules += ["given"] * (rules[-1] == "surname") + ["surname"] * (rules[-1] == "given")
        opening = len(rules)
        rules += [
            pick(_LONG if chance() < long else _SHORT + 2 * _COMMON)
            for _ in range(pick((0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 6, 7, 9)))
        ]
        fields = self.fields(rules)
        for field in fields[:opening]:
            field.presence, field.before, field.after = pick((1, 1, 1, 0.97)), field.before * (chance() < 0.3), ""
            field.before, field.opens = field.before.lstrip("([“"), True
        for field in fields[opening:]:
            field.is_wanted = chance() > 0.09
        fields[0].presence, fields[0].instead = 1, 0
        if chance() < 0.2:  # a title or a mark, which some records have before their name
            title = self.fields([pick(("style", "style", "mark"))])[0]
            title.is_wanted, title.presence, title.before = chance() < 0.3, pick((0.1, 0.3, 0.8)), ""
            title.after, title.again, fields[opening > 1 and rules[0] == "count"].mark = "", 0, " "
            fields.insert(rules[0] == "count", title)
        if rules[0] == "count":
            fields[1].mark = pick((". ", ". ", " ", ") ", ". — "))
        return fields

    def restyled(self, fields: list[_Field]) -> list[_Field]:
        """Another form of the same fields, as a bibliography has one for books and one for articles."""
        random, restyled = self.random, [*map(copy, fields)]
        for field in (field for field in restyled[1:] if not field.opens):
            field.mark = random.choice((field.mark, random.choice(_MARKS)))
            field.presence = random.choice((field.presence, field.presence, 1, 0))
            if random.random() < 0.25:
                field.before, field.after = random.choice((("", ""), ("(", ")"), (self.sampler.write("cue") + " ", "")))
        if len(restyled) > 3 and random.random() < 0.5:
            restyled.insert(random.randrange(2, len(restyled)), restyled.pop(random.randrange(2, len(restyled))))
        return restyled

    def record(self, kind: str, fields: list[_Field], close: str, swaps: float) -> str:
        random, written, fields = self.random, "", fields[:]
        if len(fields) > 2 and random.random() < swaps:
            fields.insert(random.randrange(1, len(fields)), fields.pop())
        for field in (field for field in fields if random.random() < field.presence):
            mark = random.choice((", ", ". ", " ", "; ")) if random.random() < self.slips else field.mark
            values = field.tagged(field.value())
            if "</" in written and random.random() < field.instead:
                values = self.sampler.write("reference")
            while random.random() < field.again and field.rule != "count":
                values += random.choice((", ", " and ")) + field.tagged(field.value())
            written += (
                mark * bool(written) + field.before + values + field.after + self.operators.inserted(self.sampler)
            )
        return f"<{kind}>{written}{close}</{kind}>"

    def between(self, first: bool) -> list[tuple[str, str]]:
        """The headings and prose before a record, each with its type of paragraph."""
        chance, paragraphs = self.random.random, []
        if chance() < (0.4 if first else self.headings * (not self.heading)):
            paragraphs.append(("h", self.sampler.write("heading")))
        if chance() < (0.25 if first else self.prose):
            paragraphs.append(("p", self.sampler.write("prose")))
        if not first and chance() < self.notes:
            paragraphs += [("p", self.sampler.write("note")) for _ in range(self.random.choice((1, 3, 6)))]
        if self.heading and (first or chance() < 0.12):
            paragraphs.append(
                ("h", f"<Heading>{self.heading_cue}{self.heading.tagged(self.heading.value())}.</Heading>")
            )
        return paragraphs

    def running(self, words: int) -> str:
        random, pick = self.random, self.random.choice
        long, run_on = pick((0, 0, 0.15, 0.6, 0.8)), random.random() < RUN_ON
        forms = {kind: self.form(long * (not run_on)) for kind in KINDS[: 1 + (random.random() < 0.15)]}
        close, swaps, joint = pick(("", ".", ".")), pick((0, 0, 0, 0.1, 0.4)), pick(_JOINTS)
        styles = {kind: [form] for kind, form in forms.items()}
        if not run_on and random.random() < 0.1 + long / 3:
            styles[KINDS[0]] += [self.restyled(forms[KINDS[0]]) for _ in range(pick((1, 2, 5)))]
        if run_on and random.random() < 0.6:  # names in a sentence, with little said of each
            del forms[KINDS[0]][pick((2, 3, 4)) :]
            for field in (field for field in forms[KINDS[0]][1:] if not field.opens):
                field.mark, field.presence = pick((", ", ", ", field.mark)), pick((field.presence, 0.6, 0.3))
        book, count = "", 0
        while book.count(" ") < words * (1 + long):
            kind, between = pick([*forms] + [KINDS[0]] * 2), self.between(not book)
            book += "".join(f"¶{letter}{paragraph}" for letter, paragraph in between)
            runs_on = run_on and count and not between and random.random() < 0.93
            if runs_on:
                book += joint if random.random() < 0.96 else " and "
            else:
                book += "." * (run_on and book.endswith(">")) + ("¶c" if kind == KINDS[0] else "¶n")
            if run_on and not runs_on and random.random() < 0.6:
                book += self.sampler.write("sentence") + pick((" ", ": ", ", viz. ", ". "))
            book, count = book + self.record(kind, pick(styles[kind]), close * (not run_on), swaps), count + 1
        self.sampler.rules["book"] = Choice([[book]], [1])
        indents = pick(((0, 0), (0, 0), (0, 0), (0, 3), (2, 5), (3, 0)))
        style = Style(
            width=pick((40, 55, 70, 80, 100, 10_000, 10_000)),
            indents={"c": indents, "n": pick((indents, (0, 0))), "h": (pick((0, 0, 14)),) * 2, "p": (pick((0, 3)), 0)},
            spaced=pick(("", "", "", "hp", "hpnc")),
            damage=self.operators.confusion,
            stray_lines=pick((0, 0, 0, 0.1)),
            broken=pick((0, 0, 0, 0.01)),
            hyphens=pick((0, 0.5)),
            page=pick((30, 50, 10_000)),
            page_break=pick(("\f", "\n\f", "\n")),
        )
        book = typeset(self.sampler, style)
        return re.sub(r"(?<=\S) ", "  ", book) if random.random() < 0.06 else book  # as some OCR engines space words

    def table(self, words: int) -> str:
        random, pick = self.random, self.random.choice
        fields = self.form(pick((0, 0, 0.1)))
        fields = [field for field in fields if field.rule not in ("sentences", "particulars")]
        rule, wrap, spaced = (
            pick(("  ", "  ", "   ", "     ", " | ", " │", "\t")),
            pick((16, 24, 99, 99, 99)),
            pick((0, 0, 0, 1)),
        )
        heads = [field.sampler.write("topic").capitalize() + pick((".", "")) for field in fields]
        right = [field.rule in ("count", "number", "money") and random.random() < 0.6 for field in fields]
        ragged, headed, leaders = random.random() < 0.15, random.random() < 0.8, random.random() < 0.15
        empty, ruled = pick(("",) * 5 + ("—", "....", "----")), pick((0, 0, 0, 1, 1, 2))
        squeezed, inset = random.random() < 0.1, pick((0, 0, 12))
        two_up = len(fields) < 5 and wrap > 50 and not rule.strip(" ") and random.random() < 0.6
        pages: list[str] = []
        while sum(len(page.split()) for page in pages) < words:
            rows = [
                [field.value() if random.random() < field.presence else empty for field in fields]
                for _ in range(pick((12, 25, 40)))
            ]
            cells = [[textwrap.wrap(value, wrap, break_long_words=False) for value in row] for row in rows]
            slack = [pick((0, 0, 1, 2)) for _ in fields]
            widths = [
                max(len(line) for line in [head, *(line for row in cells for line in row[at])]) + slack[at]
                for at, head in enumerate(heads)
            ]

            def set_line(parts: tuple[str, ...], tag: bool, widths: list[int] = widths) -> str:
                line = []
                for field, part, width, to_right in zip(fields, parts, widths, right, strict=True):
                    room = (
                        0 if rule == "\t" or (ragged and rule.strip()) else width - len(part) + ragged * pick((0, 0, 1))
                    )
                    pad = (
                        " " + "." * (room - 1) if leaders and tag and part and room > 2 and not to_right else " " * room
                    )
                    part = field.tagged(part) if tag and part not in ("", empty) else part
                    line.append(pad + part if to_right else part + pad)
                return rule.join(line).rstrip()

            lines = [self.sampler.write("running-head")] * (random.random() < 0.5) + [
                set_line(tuple(heads), False)
            ] * headed
            between_rows = set_line(("",) * len(fields), False)
            across = "-" * (sum(widths) + len(rule) * len(widths))
            lines += [across] * bool(ruled)
            opens_line = False
            for number, row in enumerate(cells):
                for letter, paragraph in self.between(not pages and not number):
                    lines += ["", *textwrap.wrap(paragraph, 72), ""] if letter == "p" else [" " * inset + paragraph]
                row_lines = "\n".join(set_line(parts, True) for parts in itertools.zip_longest(*row, fillvalue=""))
                entry, opens_line = f"<Entry>{row_lines}</Entry>", not (opens_line and lines[-1].endswith("</Entry>"))
                if two_up and not opens_line:
                    lines[-1] += " " * (len(across) + 2 - len(re.sub("<.*?>", "", lines[-1]))) + entry
                else:
                    lines += [entry] + [between_rows] * spaced + [across] * (ruled > 1)
            pages.append("\n".join(lines) + "\n")
        if squeezed:  # as plain OCR text has a table, with no alignment left
            pages = [re.sub(" +", " ", page) for page in pages]
        rate = self.operators.confusion / 2
        return outside_tags(lambda part: damaged(part, rate, random), pick(("\f", "\f", "\n")).join(pages))


def _less_furniture(record: Record, furniture: list[Record]) -> Record:
    """A value that a running head interrupts becomes two."""
    fields = list(record.fields)
    for head in (head for head in furniture if record.start < head.start < record.end):
        for field in [field for field in fields if field.start < head.start < field.end]:
            fields.remove(field)
            fields += field._replace(end=head.start), field._replace(start=head.end)
    return record._replace(fields=tuple(sorted(fields, key=lambda field: field.start)))


def labelled_list(labelled: str, kinds: tuple[str, ...]) -> tuple[str, list[Record]]:
    """The text, and those of its records that have a field."""
    text, records = parse_labelled(labelled, kinds)
    furniture = [record for record in records if record.kind == FURNITURE_KIND]
    return text, [_less_furniture(record, furniture) for record in records if record.fields]


def invented_list(random: Random, words: int) -> tuple[str, list[Record]]:
    """A new kind of list, of about so many words."""
    invented = _List(random)
    return labelled_list(invented.table(words) if random.random() < TABLES else invented.running(words), KINDS)
