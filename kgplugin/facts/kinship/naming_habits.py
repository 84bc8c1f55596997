"""How a book prints surnames, which only the whole of it shows."""

from collections import Counter
from collections.abc import Hashable

SEVERAL = 3


class NamingHabits(Counter[Hashable]):
    """They are kept as counts, so that those of some records can be taken out and put in again."""

    def count_headings(self, count: int) -> None:
        self["heading"] += count

    def count_name(self, is_listed: bool, ends_in_surname: bool) -> None:
        self[is_listed, ends_in_surname] += 1

    def count_headless(self, last_word: str) -> None:
        """Of a name in a list under no head."""
        self["headless"] += 1
        self[last_word,] += 1

    @property
    def has_headings(self) -> bool:
        return self["heading"] >= SEVERAL

    def prints_surname(self, is_listed: bool) -> bool:
        """Where the counts are even, a head does and a child does not."""
        lead = self[is_listed, True] - self[is_listed, False]
        return lead > 0 if is_listed else lead >= 0

    def is_family_name(self, word: str) -> bool:
        """Whether it ends most of the names in lists under no head."""
        return self[word,] >= max(SEVERAL, self["headless"] / 2)

    def conclusions(self) -> object:
        """All that the counts decide."""
        words = (key[0] for key in self if isinstance(key, tuple) and len(key) == 1)
        family_names = {*filter(self.is_family_name, words)}
        return self.has_headings, self.prints_surname(True), self.prints_surname(False), family_names
