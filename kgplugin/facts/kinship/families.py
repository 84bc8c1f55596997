"""Read the people of a book in order, so that each record is understood with all that came before it."""

from collections.abc import Sequence
from itertools import groupby

from kgplugin.facts.kinship.couples import Couples
from kgplugin.facts.kinship.headings import headings_in
from kgplugin.facts.kinship.joining import join, pairs_among
from kgplugin.facts.kinship.likeness import could_be, partners_of
from kgplugin.facts.kinship.marriages import is_stepchild, other_parents
from kgplugin.facts.kinship.merging import merge
from kgplugin.facts.kinship.namesakes import join_lone_parents
from kgplugin.facts.kinship.naming_habits import NamingHabits
from kgplugin.facts.kinship.people import CHILD_NUMBER, NAME, NUMBER, RECORD, Mention, distinct, mentions_in
from kgplugin.facts.kinship.registers import reconstitute
from kgplugin.facts.kinship.rules import Rules
from kgplugin.facts.kinship.sexes import note_partners, note_sexes
from kgplugin.facts.kinship.surnames import Surnames, share_surnames
from kgplugin.facts.kinship.ties import Doubt, Ruling
from kgplugin.facts.kinship.tree.assembling import Tree
from kgplugin.facts.neighbours import ABOVE, CITED, MENTIONED, SAME, Meetings
from kgplugin.facts.things import Assembly, Refusal


def relate(
    assembly: Assembly, tree: Tree, rulings: Sequence[Ruling], meetings: Meetings, habits: NamingHabits | None
) -> tuple[dict[str, str], list[Doubt], NamingHabits]:
    """Leave one thing for each person, and note in `meetings` which records have had to do with one another.

    Part of a book is read by the `habits` of the whole. Give the key of the person for that of each joined mention,
    the doubts of a register, and the habits that these records show.
    """
    mentions, counted = mentions_in(assembly.things), NamingHabits()
    habits = counted if habits is None else habits
    headings = headings_in(mentions, counted, habits)
    if numbers := {*filter(_is_only_a_number, mentions)}:
        in_tree = {*tree.same, *tree.same.values(), *tree.parents, *tree.parents.values()}
        numbers = {mention for mention in numbers if mention.thing.key not in in_tree}
    mentions = [mention for mention in mentions if mention not in headings and mention not in numbers]
    rules = Rules(mentions, rulings)
    rules.part()
    note_sexes(mentions)
    surnames = Surnames(mentions, assembly.text, counted, habits, meetings)
    _read(mentions, headings, tree, surnames, Couples(meetings), assembly.text)
    entries = [mention for mention in mentions if mention.thing.key in tree.in_register]
    doubts = reconstitute(entries, assembly.text, rules.same, meetings)
    join_lone_parents([mention for mention in mentions if mention.thing.key not in tree.in_register], meetings)
    rules.enforce()
    note_partners(mentions)
    for mention in mentions:
        if mention.parents:
            share_surnames(mention)
    into = merge(mentions)
    gone = into.keys() | {mention.thing for mention in headings | numbers}
    assembly.things = [thing for thing in assembly.things if thing not in gone]
    empty = sorted(heading.thing.record for heading in headings if not heading.children)
    assembly.refused += [Refusal(record, "a surname heading with no entry under it") for record in empty]
    stray = sorted(number.thing.record for number in numbers)
    assembly.refused += [Refusal(record, "only a number, and in no family") for record in stray]
    _note_meetings(mentions, tree, meetings)
    for mention in (*mentions, *headings):
        mention.let_go()
    same = {mention.thing.key: into[mention.thing].key for mention in mentions if mention.thing in into}
    return same, doubts, counted


def _note_meetings(mentions: list[Mention], tree: Tree, meetings: Meetings) -> None:
    named_in = {mention.field: mention.start for mention in mentions if mention.field}
    for mention in mentions:
        start, key, (first, *others) = mention.start, mention.thing.key, mention.person.mentions
        if others and mention.role == RECORD:
            meetings.meet(start, SAME, first.thing.key)
        if others and (mention.role == RECORD or mention is first):
            meetings.seek(start, MENTIONED, first.thing.key)
        elif others:
            meetings.offer(start, MENTIONED, first.thing.key)
        if above := tree.same.get(key) or tree.parents.get(key):
            meetings.seek(start, ABOVE, int(above))
        if (surname := mention.person.surname) and surname.inferred and surname.field in named_in:
            meetings.seek(start, CITED, named_in[surname.field])


def _is_only_a_number(mention: Mention) -> bool:
    """Whether a record is a stray number, such as a page's. In a list, it would be a child with no name."""
    if mention.field or mention.role != RECORD or mention.under or mention.children or mention.thing.links:
        return False
    return {NAME} < mention.thing.values.keys() <= {NAME, NUMBER, CHILD_NUMBER}


def _read(
    mentions: list[Mention], headings: set[Mention], tree: Tree, surnames: Surnames, couples: Couples, text: str
) -> None:
    by_key = {mention.thing.key: mention for mention in mentions}
    second_parents: dict[Mention, Mention] = {}
    for _, group in groupby(mentions, key=lambda mention: mention.start):
        together = [*group]
        for mention in together:
            if mention.role != RECORD:
                surnames.name_relative(mention)
        for mention in together:
            heading = mention.under if mention.under in headings else None
            if mention.under and is_stepchild(mention, mention.under, text):
                mention.parents = mention.parents or (spouses if len(spouses := mention.under.spouses) == 1 else [])
            elif mention.under and not heading:
                _give_parents(mention, mention.under, second_parents.get(mention))
            elif parent := by_key.get(tree.parents.get(mention.thing.key, "")):
                _place_head(mention, parent)
            if mention.role == RECORD:
                surnames.name_record(mention, heading)
            if mention.parents:
                share_surnames(mention)
                mention.person.parents = distinct(mention.person.parents + mention.parents)
        if earlier := by_key.get(tree.same.get(together[0].thing.key, "")):
            join(earlier, together[0], forced=True)
        if together[0].thing.key in tree.in_register:
            continue
        if together[0].role == RECORD and not together[0].listed:
            couples.join_parents_in_a_row(together[0])
        for mention in together:
            if mention.parents or mention.marriages:
                couples.meet(mention)
            if mention.children:
                second_parents |= other_parents(mention, text)


def _give_parents(child: Mention, head: Mention, spouse: Mention | None) -> None:
    """Parents named in the child's own record come first. The list adds those that they leave room for."""
    if not child.parents:
        child.parents = [head, spouse] if spouse else [head]
        return
    for listed, named in [*pairs_among([head, *head.person.spouses], child.parents)]:
        join(listed, named)
    if len(child.parents) == 1:
        named = child.parents[0]
        if named.person is head.person:
            child.parents += [spouse] if spouse else []
        elif named.person in partners_of(head.person) or (named.sex and head.sex and named.sex != head.sex):
            child.parents.append(head)


def _place_head(child: Mention, parent: Mention) -> None:
    """The tree has weighed the parents that a head names, so its choice takes the place of one that does not fit."""
    _give_parents(child, parent, None)
    if all(named.person is not parent.person for named in child.parents):
        partners = [named for named in child.parents if named.person in partners_of(parent.person)]
        opposite = [named for named in child.parents if named.sex and parent.sex and named.sex != parent.sex]
        others = (partners or opposite)[:1]
        for named in child.parents:
            if named not in others and could_be(named.person, parent.person):
                join(parent, named)
        child.parents = [parent, *others]
