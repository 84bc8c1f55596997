"""The tightest readable regex for the values and delimiters that were seen in the records of one type."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from unicodedata import category

LONGEST_DELIMITER = 5
"""In words. More make a remark."""
REMARK_END = 2
"""The words that are kept of a remark, since they announce the next field."""
MOST_FORMS = 3

_TOKEN = re.compile(r"\w+|\s+|.")
_CLASSES = {"Lu": r"\p{Lu}", "Ll": r"\p{Ll}", "Lo": r"\p{Lo}", "Nd": r"\d"}
_CONTROLS = {"\n": r"\n", "\f": r"\f", "\t": r"\t"}


def is_remark(delimiter: str) -> bool:
    return len(delimiter.split()) > LONGEST_DELIMITER


def record_pattern(
    names: Sequence[str],
    values: Sequence[Sequence[str]],
    delimiters: Sequence[Sequence[str]],
    closing: str,
    verbatim: bool,
) -> str:
    """A group for each name, and one delimiter more than that. If `verbatim`, only the very values match."""
    parts = [_delimiter(delimiters[0])]
    parts[0] = f"(?>{parts[0]})" if len(set(delimiters[0])) > 1 else parts[0]
    for at, (name, seen, after) in enumerate(zip(names, values, delimiters[1:], strict=True), 1):
        last = at == len(names)
        part = f"(?P<{name}>{either(seen) if verbatim else _value(seen)}){_delimiter(after)}{closing * last}"
        one_way = len({len(value.split()) for value in seen}) == len(set(after)) == 1 and (last or " " in after[0])
        parts.append(part if one_way or len(seen) == 1 else f"(?>{part})")
    return "".join(parts)


def either(texts: Iterable[str]) -> str:
    """Any one of the texts, to the character."""
    return _choice(map(_escaped, texts))


def classes_of(text: str) -> set[str]:
    """The sorts of letter, digits, and each other character."""
    return {_CLASSES.get(category(char)) or _literal(char) for char in set(text)}


def shared_start(rows: Iterable[Sequence[str]]) -> int:
    """How many items all the rows begin with."""
    return len([*takewhile(lambda column: len(set(column)) == 1, zip(*rows, strict=False))])


def _choice(patterns: Iterable[str]) -> str:
    """The longest first, since an atomic group keeps the first that matches."""
    options = sorted(set(patterns), key=lambda option: (-len(option), option))
    if len(options) < 2:
        return "".join(options)
    optional, options = "?" * ("" in options), [option for option in options if option]
    if all(len(option.removeprefix("\\")) == 1 for option in options):
        return (options[0] if len(options) == 1 else _set(options)) + optional
    return f"(?:{'|'.join(options)}){optional}"


def _escaped(text: str) -> str:
    return "".join(map(_literal, text))


@cache
def _literal(character: str) -> str:
    if not character.isprintable():
        code = ord(character)
        return _CONTROLS.get(character) or (rf"\u{code:04x}" if code < 0x10000 else rf"\U{code:08x}")
    return "\\" * (character in "\\.^$*+?{}[]|()") + character


def _set(members: Iterable[str]) -> str:
    inside = (one[-1] if one[-1] in ".()*+?{|$" or one == r"\}" else one.replace("-", r"\-") for one in members)
    return f"[{''.join(sorted(inside))}]"


def _times(counts: Sequence[int]) -> str:
    least, most = min(counts), max(counts)
    return {(1, 1): "", (0, 1): "?"}.get((least, most), f"{{{least}}}" if least == most else f"{{{least},{most}}}")


def _space(texts: Iterable[str]) -> str:
    """Plain if no line was ever broken there."""
    return " " if all(space == " " for text in texts for space in re.findall(r"\s+", text)) else r"\s+"


def _delimiter(seen: Sequence[str]) -> str:
    if not is_remark(seen[0]):
        return _variants(seen)
    starts = [[word.start() for word in re.finditer(r"\S+", text)][-REMARK_END] for text in seen]
    lazy = "?" * (len(set(starts)) > 1)
    return f"(?s:.{_times(starts)}{lazy}){_variants([text[start:] for text, start in zip(seen, starts, strict=True)])}"


def _variants(seen: Sequence[str]) -> str:
    """What they share is written once, so that `, b. ` and `. h. ` are `[,.] [bh]\\. `."""
    space = _space(seen)
    rows = [[space if token.isspace() else _escaped(token) for token in _TOKEN.findall(text)] for text in set(seen)]
    if len({tuple(token == space for token in row) for row in rows}) == 1:
        return "".join(map(_choice, zip(*rows, strict=True)))
    head = shared_start(rows)
    tail = shared_start([row[head:][::-1] for row in rows])
    middle = _choice("".join(row[head : len(row) - tail]) for row in rows)
    return "".join([*rows[0][:head], middle, *rows[0][len(rows[0]) - tail :]])


def _value(seen: Sequence[str]) -> str:
    """Word by word, as in `12 May 1772|1772`. Names, and values of many lengths, are a first word and some others."""
    rows, space = [value.split() for value in set(seen)], _space(seen)
    more = [len(row) - 1 for row in rows]
    if len(set(more)) == 1:
        return space.join(map(_word, zip(*rows, strict=True)))
    if len(set(more)) <= MOST_FORMS and any(char.isdecimal() for value in seen for char in value):
        forms = [_value([value for value in seen if len(value.split()) == count + 1]) for count in sorted(set(more))]
        return "|".join(reversed(forms))
    others = _word([word for row in rows for word in row[1:]])
    return f"{_word([row[0] for row in rows])}(?:{space}{others}){_times(more)}"


def _word(seen: Sequence[str]) -> str:
    """A capital that opens all of them, the characters in between, and a mark that closes some."""
    capital = all(category(word[0]) == "Lu" for word in seen) and not all(word.isupper() for word in seen)
    stems = [word[capital:].rstrip(".,") for word in seen]
    marks = _choice(_escaped(word[capital + len(stem) :]) for word, stem in zip(seen, stems, strict=True))
    classes = classes_of("".join(stems))
    middle = _set(classes) if len(classes) > 1 else "".join(classes)
    return _CLASSES["Lu"] * capital + (middle and middle + _times([*map(len, stems)])) + marks
