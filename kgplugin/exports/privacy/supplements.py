"""The parts of a text that were written after the book's year, such as a descendant's supplement.

They are known by the years that they name. One later year among earlier ones may be misread, and casts doubt only as
far as its neighbours. A heading, or a tail of the text that is thick with later years, casts doubt to the end.
"""

import datetime
import re
from bisect import bisect_right
from itertools import accumulate

from kgplugin.languages import listed, plain

THICK = 0.1
"""The share of later years from which they are no misreadings."""
LONGEST_HEADING = 80

_YEAR = re.compile(r"(?:1[5-9]|20)(?<![\d#$£]..)\d\d(?!\d)")  # a search is slow if it starts by looking behind
_NUMBERING = re.compile(r"(?:\d+\. +[^\W\d_]|\d+ +[ivxl]+\.)")
_HEADING = re.compile(rf"^(?:(?<=\n\n)|(?<=\f)|\A|(?=[^a-z\n]*$))[^\n]{{1,{LONGEST_HEADING}}}$", re.MULTILINE)


class Supplements:
    def __init__(self, text: str, printed: float) -> None:
        today = datetime.date.today().year
        years = [year for year in _YEAR.finditer(text) if int(year[0]) <= today and not _numbers_an_entry(year)]
        self._places, self._later = [year.start() for year in years], [int(year[0]) > printed for year in years]
        later_from = [*accumulate(reversed(self._later), initial=0)][::-1]

        def is_thick(index: int) -> bool:
            return later_from[index] >= THICK * (len(years) - index)

        tail = (index for index, later in enumerate(self._later) if later and later_from[index] > 1 and is_thick(index))
        self._start = next((self._places[index] for index in tail), len(text))
        for heading in _HEADING.finditer(text, 0, self._start):
            if listed("dates", "supplement").intersection(re.findall(r"\w+", plain(heading[0]))):
                index = bisect_right(self._places, heading.start())
                is_dated = index < len(years) and self._later[index] and self._places[index] < heading.end()
                if is_dated or is_thick(index):
                    self._start = heading.start()
                    break

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._places, offset)
        return offset >= self._start or any(self._later[max(0, index - 1) : index + 1])


def _numbers_an_entry(year: re.Match[str]) -> bool:
    before = year.string[max(0, year.start() - 12) : year.start()]
    return bool(re.search(r"\n[ \t+*(]*$", before) and _NUMBERING.match(year.string, year.start()))
