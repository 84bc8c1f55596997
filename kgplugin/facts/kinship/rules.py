"""What a user has decided holds, whatever the book's evidence says."""

from collections.abc import Sequence

from kgplugin.facts.comparison.descent import descends
from kgplugin.facts.kinship.joining import join
from kgplugin.facts.kinship.likeness import parents_of, partners_of
from kgplugin.facts.kinship.people import Mention, Person, distinct
from kgplugin.facts.kinship.ties import Ruling, named_by


class Rules:
    def __init__(self, mentions: Sequence[Mention], rulings: Sequence[Ruling]) -> None:
        by_key = {mention.thing.key: mention for mention in mentions} if rulings else {}
        names = {key: mention.field[1:3] if mention.field else (0, 0) for key, mention in by_key.items()}
        self._decided: list[tuple[Mention, Mention, Ruling]] = []
        for ruling in rulings:
            if (one := named_by(ruling.one, names)) and (other := named_by(ruling.other, names)):
                self._decided.append((by_key[one], by_key[other], ruling))

    @property
    def same(self) -> list[tuple[Mention, Mention]]:
        return [(one, other) for one, other, ruling in self._decided if ruling.kind == "same" and ruling.answer]

    def part(self) -> None:
        """Before anyone is joined."""
        for one, other, ruling in self._decided:
            if ruling.kind == "same" and not ruling.answer:
                one.person.apart.append(other)
                other.person.apart.append(one)

    def enforce(self) -> None:
        """After everyone else has been."""
        for one, other in self.same:
            join(one, other, forced=True)
        for child, parent, ruling in self._decided:
            is_parent = any(
                named.person is parent.person for mention in child.person.mentions for named in mention.parents
            )
            if ruling.kind == "parent" and ruling.answer != is_parent:
                _add_parent(child, parent) if ruling.answer else _remove_parent(child, parent)


def _add_parent(child: Mention, parent: Mention) -> None:
    """Of the other parents, only a partner of the new one stays."""
    person, partners = child.person, partners_of(parent.person)
    if parent.person is not person and not descends(parent.person, person, parents_of):
        for mention in person.mentions:
            mention.parents = [named for named in mention.parents if named.person in partners][:1]
        child.parents.append(parent)
        person.parents = distinct(named for mention in person.mentions for named in mention.parents)


def _remove_parent(child: Mention, parent: Mention) -> None:
    holders: list[Person | Mention] = [child.person, *child.person.mentions]
    for holder in holders:
        holder.parents = [named for named in holder.parents if named.person is not parent.person]
