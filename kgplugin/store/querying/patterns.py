"""Spell out triple patterns, so that each blank node and each stop along a path is a variable."""

from collections import defaultdict
from collections.abc import Iterator

_REPEATS = ("*", "+", "?")


class Opaque(Exception):
    """The patterns are not valid, or have something whose solutions no variable can tell apart."""


class Patterns:
    """Tokens that stand together in a group: `?a :p/:q [ :r 1 ]` is `?y :r 1 . ?a :p ?x . ?x :q ?y`."""

    def __init__(self, words: list[str], names: Iterator[str]) -> None:
        self._rest, self._names = ["", *reversed(words)], names
        self._blanks = defaultdict[str, str](lambda: next(names))
        self.triples: list[tuple[str, str, str]] = []
        while self._rest[-1]:
            known = len(self.triples)
            if not self._take("."):
                self._properties(self._node())
                if len(self.triples) == known:
                    raise Opaque

    def _take(self, *marks: str) -> str:
        return self._rest.pop() if self._rest[-1] in marks else ""

    def _term(self) -> str:
        if self._rest[-1] in ("", "<<") or (len(self._rest[-1]) == 1 and not self._rest[-1].isalnum()):
            raise Opaque
        return self._rest.pop()

    def _node(self) -> str:
        if not self._take("["):
            return self._blanks[term] if (term := self._term()).startswith("_:") else term
        self._properties(name := next(self._names))
        if not self._take("]"):
            raise Opaque
        return name

    def _properties(self, subject: str) -> None:
        while self._rest[-1] not in ("", ".", "]"):
            if self._take(";"):
                continue
            steps, more = self._path(), ","
            while more:
                stops = [subject, *(next(self._names) for _ in steps[1:]), self._node()]
                self.triples += zip(stops, steps, stops[1:], strict=False)
                more = self._take(",")
            if self._rest[-1] not in ("", ".", "]", ";"):
                raise Opaque

    def _path(self) -> list[str]:
        """Its steps. Alternatives and repetitions are one step, since the engine gives each of their ends once."""
        words = [self._step()]
        while mark := self._take("/", "|"):
            words += [mark, self._step()]
        return ["".join(words)] if "|" in words else words[::2]

    def _step(self) -> str:
        inverse = self._take("^")
        if not self._take("("):
            return inverse + self._term() + self._take(*_REPEATS)
        steps, closing, repeat = self._path(), self._take(")"), self._take(*_REPEATS)
        if len(steps) > 1 and not repeat:
            raise Opaque
        return f"{inverse}({'/'.join(steps)}{closing}{repeat}"
