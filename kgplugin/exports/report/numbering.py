"""Register numbering: generation by generation, each descendant who has children gets the next number."""

from kgplugin.exports.privacy.living import Privacy
from kgplugin.facts import place_in_book
from kgplugin.kin.tree import Family, Person

_NUMERALS = ((100, "c"), (90, "xc"), (50, "l"), (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"))


class Numbering:
    """Where cousins marry, their children are listed once, under the parent who comes first."""

    def __init__(self, founder: Person, privacy: Privacy, generations: int | None) -> None:
        self.generation = {founder: 1}
        self.parent: dict[Person, Person] = {}
        """The one through whom each descends."""
        self.listed_under: dict[Family, Person] = {}
        line = [founder]
        for person in line:
            if generations is None or self.generation[person] <= generations:
                for family in with_children(person):
                    self.listed_under.setdefault(family, person)
                    for child in (child for child in family.children if child not in self.generation):
                        self.generation[child], self.parent[child] = self.generation[person] + 1, person
                        line.append(child)
        carried = {founder}
        for person in reversed(line[1:]):
            if person in carried or not privacy.withholds(person):
                carried.add(self.parent[person])
        self.numbers = {person: number for number, person in enumerate(filter(carried.__contains__, line), 1)}
        """Of those who have a sketch. Someone who is withheld has one only to lead to a descendant who is not."""

    def lineage(self, person: Person) -> list[Person]:
        """From the parent up to the founder."""
        found = []
        while person in self.parent:
            found.append(person := self.parent[person])
        return found


def with_children(person: Person) -> list[Family]:
    """By marriage or, where one book lists all their eldest, in its order: the mother of the first may be unknown."""
    eldest = {family: family.children[0].observations[0] for family in person.partner_in if family.children}
    if len({seen.book for seen in eldest.values()}) > 1:
        return [*eldest]
    return sorted(eldest, key=lambda family: place_in_book(eldest[family].iri))


def roman(number: int) -> str:
    letters = ""
    for value, numeral in _NUMERALS:
        times, number = divmod(number, value)
        letters += numeral * times
    return letters
