"""What is printed round the name of an entry and is no field of it: numbers, a lineage, and words of kinship.

Nothing here knows what a number means. It is filed by where it stands, and the book's habits give it a meaning.
"""

import re
from functools import cache, cached_property, lru_cache

from kgplugin.facts.kinship.tree.words import CAPITALISED, MARK, any_of, known_first_names, name_words
from kgplugin.languages import cues, plain
from kgplugin.records import Span

LABEL, AFTER, ABOVE, BODY, SPOUSE = 26, 220, 260, 600, 70
"""How many characters are searched: before the name, after it, above the entry, for a pointer, and after "married"."""
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_NUMBER = r"(?:[IVX]{1,5}[-.]?[a-z](?![a-z])|[A-Z]?\d(?:[\dA-Z]|[.-](?=\w)[\dA-Za-z](?![a-z]))*[a-z]{0,2})"
_TOKEN = re.compile(rf"(?<![^\W_])(?:[IVXL]{{1,6}}|[ivxl]{{1,6}}|{_NUMBER}|[a-z](?=[.)]))(?![^\W_])")
_LABEL = re.compile(rf"(?:[+*†(\[]\s*)*(?:{_TOKEN.pattern}[\s.,:()\[\]+*†_=—-]*){{1,3}}$")
_LINE_LABEL = re.compile(rf"(?:(?<=\n)|(?<=\n[ (+]))[(+]?{_NUMBER}[.)](?= +[A-Z])")
_IN_BRACKETS = re.compile(rf"[(\[] ?(?:N[or]\.? ?|#)?({_NUMBER})\.? ?[)\]]")
_GENERATION = re.compile(r"(?<=[^\W\d])[,._]{0,2}(?:\^\{?(\d\d?)|([¹²³⁴-⁹][⁰¹²³⁴-⁹]?)|(\d)(?![\d.]))")
_NAME = rf"{CAPITALISED}\.?{MARK}?(?:\s+{CAPITALISED}\.?{MARK}?){{0,3}}"
_ANCESTOR = re.compile(_NAME)
_LINEAGE = re.compile(
    rf"{_NAME}(?:(?:\s?[,;]{MARK}?|(?<=[^\w\s])|(?<=\d))\s+{_NAME})++|(?<=[(\[]){_NAME}(?=,?{MARK}?[)\]])"
)
_SIGN = re.compile(r"[+*†]|\([tT+†]{1,2}\)")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    of, son = any_of("of"), any_of("son", "daughter", "child")
    title = rf"(?:{any_of('the', 'title')}\.?\s+){{0,2}}"
    partner = rf"\s+(?:[a-z]+,?\s+){{0,3}}({_NAME})"
    patterns = {
        "pointer": rf"(?:{any_of('pointer')}\.?|#)\s*({_NUMBER}|[IVX]{{1,5}}\b)",
        "heading": rf"(?:{any_of('pointer')}\.?\s*|^[\W_]*(?=\S+[\W_]*$))({_NUMBER})",
        "parents": rf"{son}\.?\s+{of}\s+{title}({_NAME})(?:[^a-zA-Z]{{0,9}}{any_of('and', 'by')}{partner})?",
        "spouse": rf"^[^a-zA-Z]{{0,12}}{any_of('and', 'with')}|{any_of('married', 'wife')}",
        "kin": any_of("son", "daughter", "sibling"),
        "brother": any_of("brother"),
        "grandchild": rf"{any_of('grandchild')}[- ]?(?:{son})?[\s,:—-]*$",
        "grandparent": rf"{any_of('grandchild')}[- ]?(?:{son})?\s+{of}\s+{title}$",
    }
    return re.compile(patterns[name], re.MULTILINE if name == "heading" else 0)


@lru_cache(maxsize=1 << 12)
def _filed(label: str) -> tuple[tuple[str, str], ...]:
    """The numbers of a label such as "+ 12 iv." by their slots."""
    slots: dict[str, str] = {}
    for token in _TOKEN.findall(label):
        if token.isalpha() and set(token.lower()) <= _ROMAN.keys():
            slots["roman"] = _value(token)
        elif len(token) == 1 and token.isalpha():
            slots["place"] = str(ord(token) - ord("a") + 1)
        else:
            slots["place" if "number" in slots else "number"] = _value(token)
    return tuple(slots.items())


def _value(token: str) -> str:
    """`iv`, `4th` and `4` alike. Dots inside count: 1.11 is not 11.1."""
    token = token.lower()
    if not set(token) <= _ROMAN.keys():
        return re.sub(r"(?<=\d)(?:st|nd|rd|th)$|(?<=^[23])d$|(?<=[ivx])[-.]", "", token)
    values = [_ROMAN[letter] for letter in token]
    return str(sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)))


def is_grandparent(text: str, start: int) -> bool:
    """Whether the name that starts here follows "granddaughter of"."""
    return bool(_pattern("grandparent").search(text, max(0, start - 2 * LABEL), start))


class Opening:
    """The text round one name, between the entry before and the entry after. Each part is read when it is wanted."""

    def __init__(self, text: str, name: Span, room: Span, is_listed: bool) -> None:
        self._text, self._name, self._room, self._is_listed = text, name, room, is_listed
        found = _LABEL.search(text, max(room[0], name[0] - LABEL), name[0])
        if not found and not is_listed:  # "12. Children of X"
            line = max(room[0], name[0] - 2 * LABEL, text.rfind("\n", max(0, name[0] - 2 * LABEL), name[0]))
            found = _LINE_LABEL.search(text, line, name[0])
        self.label = found[0] if found else ""
        self.start = found.start() if found else name[0]

    @cached_property
    def _after(self) -> str:
        return self._text[self._name[1] : min(self._room[1], self._name[1] + AFTER)].replace("_", "")

    @cached_property
    def _above(self) -> str:
        return self._text[max(self._room[0], self.start - ABOVE) : self.start].replace("_", "")

    @cached_property
    def body(self) -> str:
        return self._text[self._name[1] : min(self._room[1], self._name[1] + BODY)]

    @property
    def label_numbers(self) -> tuple[tuple[str, str], ...]:
        return _filed(self.label)

    @property
    def counts_from_one(self) -> bool | None:
        values = [value for _, value in self.label_numbers]
        return any(value == "1" or value.endswith(".1") for value in values) if values else None

    @cached_property
    def style(self) -> str:
        """The look of the label, which the entries of one list share."""
        last = "".join(re.findall(r"\(?\w+\)?", self.label)[-1:])
        return re.sub(
            r"^\(?\d+\w*",
            lambda _: "(" * last.startswith("(") + "9",
            re.sub("[A-Z]+", "I", re.sub("[a-z]+", "i", last)),
        )

    @cached_property
    def indent(self) -> int | None:
        """None for an entry that starts inside a line."""
        before = self._text[max(0, self.start - 60) : self.start]
        line = before[before.rfind("\n") + 1 :]
        return None if line.strip(" \t\f_=") else len(line)

    @cached_property
    def numbers(self) -> tuple[tuple[str, str], ...]:
        slots = dict(self.label_numbers)
        for found in _IN_BRACKETS.finditer(self._after):
            if len(found[1]) != 4 or not "1400" < found[1] < "2100":
                is_close = not re.search(r"\b[a-z]{2}", self._after[: found.start()]) and found.start() < LABEL
                slots.setdefault("after" if is_close else "cited", _value(found[1]))
        if any(map(str.isdecimal, self.body)) and (pointer := _pattern("pointer").search(self.body)):
            slots["pointer"] = _value(pointer[1])
        if not self._is_listed:
            above = self._above[self._above.find("\n") + 1 :]
            slots |= zip(("heading", "subheading"), map(_value, _pattern("heading").findall(above)), strict=False)
        return tuple(slots.items())

    @cached_property
    def generation(self) -> int | None:
        found = _GENERATION.search(self._text, self._name[0], self._name[1] + 5)
        return int(plain(found[found.lastindex or 0])) if found else None

    @property
    def has_sign(self) -> bool:
        """Such as the + of a child who has an entry further on."""
        return bool(_SIGN.search(self.label + self._after[:7]))

    @cached_property
    def lineage(self) -> tuple[str, ...]:
        """The first names in the longest run of names near the opening, in printed order."""
        best: tuple[str, ...] = ()
        for text in (self._after,) if self._is_listed else (self._after, self._above):
            for run in _LINEAGE.finditer(text):
                names = tuple(words[0] for name in _ANCESTOR.findall(run[0]) if (words := name_words(name)))
                known = sum(name in known_first_names() for name in names)
                in_brackets = text[run.start() - 1 : run.start()] in ("(", "[")
                is_lineage = known > 0 if in_brackets else known >= 2 and 2 * known > len(names)
                if is_lineage and len(names) > len(best):
                    best = names
        return best

    @cached_property
    def parents(self) -> list[str]:
        """The names in "son of X and Y", where that comes before any marriage."""
        found = _pattern("parents").search(self._after)
        is_theirs = found and not re.search(any_of("married"), self._after[: found.start()])
        return [name for name in found.groups() if name] if found and is_theirs else []

    @cached_property
    def spouses(self) -> list[str]:
        found = _pattern("spouse").search(self._after)
        names = _ANCESTOR.findall(self._after, found.end(), found.end() + SPOUSE) if found else []
        return [name for name in names if set(name_words(name)[:1]) & known_first_names()][:1]

    @property
    def is_grandchild(self) -> bool:
        """As in "He left a granddaughter, Ruth"."""
        return not self.label and bool(
            _pattern("grandchild").search(self._text, max(0, self.start - LABEL), self.start)
        )

    @cached_property
    def announced_as(self) -> str:
        """What the words just above call this person: "son" after "He was succeeded by his eldest son,"."""
        above = self._text[max(0, self.start - 90) : self.start]
        words = _pattern("kin").findall(re.split(r"[a-z\d]{3}\.\s", above)[-1])
        if not words:
            return "nothing"
        is_child = plain(words[-1]) in cues("son", "daughter")
        return "son" if is_child else "brother" if _pattern("brother").match(words[-1]) else "kin"
