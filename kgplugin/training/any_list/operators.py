"""ListReader's six operators, which make one record of a list differ from another.

Each is applied as often as it is cheap, and any number may apply to one record. The prior is trained to read the
results from one example, so it holds all the generalisations at once, and none has to be listed at reading time.
"""

import re
from dataclasses import dataclass
from random import Random

from kgplugin.training.drawing.patterns import Sampler


@dataclass(frozen=True)
class Operators:
    """The probability of each, in one list."""

    wider_class: float
    """1. A value has other characters: a letter after its digits, or the other case."""
    confusion: float
    """2. OCR confuses a character. The typesetter applies it."""
    other_length: float
    """3. A value is a new one, longer or shorter, and not one that the field has had."""
    word_count: float
    """4. A value has more words, or fewer."""
    deletion: float
    """5. A field is missing, with its delimiter."""
    insertion: float
    """6. A stretch stands where the other records have none."""

    @classmethod
    def draw(cls, random: Random) -> "Operators":
        pick = random.choice
        return cls(
            wider_class=pick((0, 0.01, 0.04)),
            confusion=pick((0, 0, 0, 0.003, 0.01, 0.025)),
            other_length=pick((0.6, 0.9, 1, 1)),
            word_count=pick((0, 0.04, 0.1, 0.2)),
            deletion=pick((0, 0.03, 0.12)),
            insertion=pick((0, 0, 0.01, 0.02, 0.06)),
        )

    def varied(self, value: str, sampler: Sampler) -> str:
        random = sampler.random
        if random.random() < self.wider_class:
            value = value + "a" if value.isdigit() else random.choice((value.upper(), value[0].swapcase() + value[1:]))
        if random.random() < self.word_count and not value[-1].isdigit():
            word = sampler.write("topic")
            more = f"{sampler.write('joiner')} " * (random.random() < 0.4) + (
                word.title() if value[0].isupper() else word
            )
            fewer = re.sub(r"\W+\w+\.?$", "", value) if "(" not in value else value
            value = random.choice((fewer, f"{value} {more}"))
        return value

    def inserted(self, sampler: Sampler) -> str:
        if sampler.random.random() >= self.insertion:
            return ""
        return sampler.random.choice((" ({})", ", {}")).format(sampler.write("phrase"))
