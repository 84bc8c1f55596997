"""Patterns: labelled examples with choices in them, from which any number of labelled pages can be drawn.

    child:
        3× ¶c<Child><Name>{@Man}</Name>, [!b.|born] <Birth.Date>{n 1600 1900}</Birth.Date>.</Child>

docs/readers.md gives the notation. A choice marked `!` is made once for a book, as a printer's habit is.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple

from kgplugin.lists.labels.inline import TAG
from kgplugin.lists.tokens.cue_words import languages

FAITHFUL = 0.98
"""How often a book keeps to its habit."""

_TOKEN = re.compile(r"\\(.)|\{([^}]*)\}|(\[[!~]?)|(\|)|(\])|(<[^>]*>|[^\\{\[|\]<]+)", re.DOTALL)
_ONSETS = "b c d f g h j k l m n p r s t v w br ch cl dr fl gr pl sh st th tr".split()  # noqa: SIM905
_STEPS = {"last": 0, "next": 1, "count": 1, "back": -1}
_ROMAN = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Choice(NamedTuple):
    options: list["Sequence"]
    weights: list[float]
    """Cumulative."""
    mode: str = ""
    """"!" for a habit, "~" for a choice by the person's sex."""


Sequence = list[str | Choice | tuple[str, ...]]
"""Plain text, choices, and calls of a rule or a function."""


def escaped(text: str) -> str:
    return re.sub(r"[\\{\[|\]<]", r"\\\g<0>", text)


def _take_weight(option: Sequence) -> float:
    """Remove the `3×` that an option may open with, and give it."""
    if option and isinstance(option[0], str) and (weight := re.match(r"([\d.]+)×", option[0])):
        option[0] = option[0][weight.end() :]
        return float(weight[1])
    return 1


def parse_pattern(pattern: str) -> Sequence:
    stack: list[Choice] = [Choice([[]], [])]
    for literal, call, opens, bar, closes, plain in _TOKEN.findall(pattern):
        if opens:
            stack.append(Choice([[]], [], opens[1:]))
        elif bar:
            stack[-1].options.append([])
        elif closes:
            done = stack.pop()
            stack[-1].options[-1].append(done._replace(weights=[*accumulate(map(_take_weight, done.options))]))
        else:
            stack[-1].options[-1].append(tuple(call.split()) if call else literal or plain)
    (whole,) = stack
    return whole.options[0]


def choice_of(options: list[tuple[float, str]], mode: str = "") -> Choice:
    weights = [*accumulate(weight for weight, _ in options)]
    return Choice([parse_pattern(pattern) for _, pattern in options], weights, mode)


def parse_rules(source: str) -> dict[str, Choice]:
    rules = {}
    for name, habit, body in re.findall(r"(?m)^([\w-]+)(!?):\n((?: {4}.*\n)+)", source):
        lines = re.findall(r"(?m)^ {4}(?:([\d.]+)× ?)?(.*)\n", body)
        rules[name] = choice_of([(float(weight or 1), pattern) for weight, pattern in lines], habit)
    return rules


def word_files(patterns: Path) -> list[Path]:
    return sorted(patterns.parent.glob(f"words/{patterns.stem}-*.txt"))


def read_rules(patterns: Path) -> dict[str, Choice]:
    """The rules of `LANGUAGE.patterns`, and a rule NAME that draws a line of each `words/LANGUAGE-NAME.txt`."""
    rules = parse_rules(patterns.read_text(encoding="utf-8"))
    for file in word_files(patterns):
        words = file.read_text(encoding="utf-8").splitlines()
        rules[file.stem.removeprefix(f"{patterns.stem}-")] = choice_of([(1, escaped(word)) for word in words])
    return rules


def roman(number: int) -> str:
    numeral = ""
    for value, letters in _ROMAN:
        numeral, number = numeral + letters * (number // value), number % value
    return numeral


def outside_tags(change: Callable[[str], str], labelled: str) -> str:
    return re.sub(r"(<[^>]*>|¶.)|[^<¶]+", lambda part: part[1] or change(part[0]), labelled)


_CHANGES: dict[str, Callable[[str], str]] = {
    "upper": lambda text: outside_tags(str.upper, text),
    "cap": lambda text: re.sub(r"^(?:<[^>]*>)*.", lambda first: first[0][:-1] + first[0][-1].upper(), text),
    "plain": lambda text: TAG.sub("", text),
    "hide": lambda text: "",
    "short": lambda text: text[:5],
    "roman": lambda text: roman(int(text)),
    "letter": lambda text: chr(ord("a") + (int(text) - 1) % 26),
    "nth": lambda text: text + {"1": "st", "2": "d", "3": "d"}.get(text, "th"),
}


class Sampler:
    """Draws one book from the rules."""

    def __init__(self, rules: dict[str, Choice], language: str, random: Random) -> None:
        self.rules, self.random = rules, random
        self.cues = {f"@{cue.name}": words for code in ("en", language) for cue, words in languages()[code].items()}
        self.habits: dict[object, int] = {}
        self.kept: dict[tuple[str, ...], str] = {}
        self.counters = Counter(person=random.choice((1, random.randrange(900))), head=random.randrange(300))
        self.side = 0

    def write(self, rule: str) -> str:
        return self._choose(self.rules[rule])

    def write_after(self, step: str) -> str:
        """What may follow any value of a step, such as a reference number after a name."""
        return self.write(f"after-{step}") if f"after-{step}" in self.rules else ""

    def _choose(self, choice: Choice) -> str:
        indexes = range(len(choice.weights))
        index = self.side if choice.mode == "~" else self.random.choices(indexes, cum_weights=choice.weights)[0]
        if choice.mode == "!" and self.random.random() < FAITHFUL:
            index = self.habits.setdefault(id(choice), index)
        written = ""
        for part in choice.options[index]:
            written += part if type(part) is str else self._choose(part) if type(part) is Choice else self._call(*part)
        return written

    def _call(self, name: str, *rest: str) -> str:
        if (rule := " ".join((name, *rest))) in self.rules:
            return self.write(rule)
        if not rest:
            return self._invent(name)
        if name in _CHANGES:
            return _CHANGES[name](self._call(*rest))
        if name == "n":
            return str(self.random.randint(int(rest[0]), int(rest[1])))
        if name == "repeat":
            return "".join(self._call(*rest[2:]) for _ in range(self.random.randint(int(rest[0]), int(rest[1]))))
        if name == "same":
            return self.kept.setdefault(rest, self._call(*rest))
        if name == "let":
            self.kept[rest[:1]] = written = self._call(*rest[1:])
            return written
        if name == "again":
            return next(iter(re.findall(r"\b[^\W\d_]{2,}\b(?!\.)", self.kept[rest])), "")
        if name in ("new", "flip"):
            side, self.side = self.side, 1 - self.side if name == "flip" else self.random.randrange(2)
            written, self.side = self._call(*rest), side
            return written
        step = {"reset": -self.counters[rest[0]], "skip": self.random.choice((1, 1, 2, 7)), **_STEPS}[name]
        self.counters[rest[0]] += step + (name == "next" and self.random.random() < 0.03)
        return "" if name == "reset" else str(self.counters[rest[0]])

    def _invent(self, name: str) -> str:
        pick = self.random.choice
        if name.lower() in self.cues:
            word = pick(self.cues[name.lower()])
        else:
            word = "".join(pick(_ONSETS) + pick("aeiou") for _ in range(pick((1, 2, 2, 2, 3)))) + pick("nrstldmeyk")
        if name == "sorted":
            self.counters[name] += self.random.random() < 0.04
            return chr(ord("A") + (self.counters[name] + self.counters["head"]) % 26) + word[1:]
        if name == "initial":
            return word[self.random.random() < 0.2].upper()
        if name.lower() != "word" and not name.startswith("@"):
            raise KeyError(f"no rule {name}")
        return word.capitalize() if name.lstrip("@")[0].isupper() else word
