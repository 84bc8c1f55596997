"""How often a misspelt or partial name finds its person among the first five.

    python benchmarks/misspelt_names.py ../shared/corpus/books/*.txt

The books go into one store. People who have a first name and a surname are drawn with a seed, and each name is spoilt
in one way. No search can choose among more than five people who all have the words of the true name, so for those the
year of birth is typed too, or else a relative's name. The figure without that help is printed as well, and so is
the figure with no slip, which namesakes alone keep from being perfect.
"""

import random
import re
from collections import Counter
from pathlib import Path

import click
import pyoxigraph as ox

from kgplugin import KnowledgeGraph
from kgplugin.languages import plain

FIRST = 5
PEOPLE = """PREFIX kg: <https://w3id.org/kgplugin#> PREFIX sdo: <https://schema.org/>
SELECT ?person ?given ?surname (MIN(?born) AS ?year) (MIN(?known) AS ?relative) {
  ?person sdo:givenName ?given ; sdo:familyName ?surname .
  OPTIONAL { ?person kg:birthYear ?born }
  OPTIONAL { ?person sdo:parent|sdo:spouse ?other . ?other sdo:givenName ?known }
} GROUP BY ?person ?given ?surname ORDER BY ?person"""
BY_EAR = "ph:f f:ph ck:k c:k k:c y:ie ie:y i:y ee:ea ea:ee ou:ow s:z z:s tt:t ll:l nn:n ij:y th:t son:sen er:ar".split()  # noqa: SIM905
BY_EYE = "m:rn rn:m m:in n:u u:n e:c c:e h:b b:h l:1 i:l l:i d:cl w:vv t:f s:f".split()  # noqa: SIM905


def replaced(word, pairs, chance):
    found = [(at, new) for old, new in (pair.split(":") for pair in pairs) for at in re.finditer(old, word)]
    at, new = chance.choice(found) if found else (None, "")
    return word[: at.start()] + new + word[at.end() :] if at else word


def mistyped(word, chance):
    at = chance.randrange(len(word) - 1)
    two = word[at : at + 2]
    new = chance.choice([two[0], two[::-1], two[0] + two, two[0] + chance.choice("abcdefghijklmnoprstuvwy")])
    return word[:at] + new + word[at + 2 :]


SLIPS = {
    "mistyped": mistyped,
    "wrong vowel": lambda word, chance: replaced(
        word, [f"{a}:{b}" for a in "aeiou" for b in "aeiou" if a != b], chance
    ),
    "by ear": lambda word, chance: replaced(word, BY_EAR, chance),
    "misread": lambda word, chance: replaced(word, BY_EYE, chance),
    "cut short": lambda word, chance: word[: max(3, len(word) * 2 // 3)],
}


def spoilt(words, chance):
    """The kind of slip, and the first name and surname with it: in one of them, or a time in four in both."""
    while True:
        kind, ends = chance.choice([*SLIPS]), chance.choice([[0], [-1], [chance.choice([0, -1])], [0, -1]])
        typed = [*words]
        for end in ends:
            typed[end] = SLIPS[kind](typed[end], chance)
        if typed != words:
            return kind, " ".join(typed) if chance.random() < 0.7 else f"{typed[-1]}, {' '.join(typed[:-1])}"


def words_of(text):
    return re.findall(r"[^\W\d_]+", plain(text))


@click.command(help=__doc__)
@click.argument("books", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--names", default=200, show_default=True)
def main(books, seed, names):
    kg, chance = KnowledgeGraph(ox.Store()), random.Random(seed)
    for book in books:
        kg.load(book)
    people = [(row, words_of(row["given"]), words_of(row["surname"])) for row in kg.query(PEOPLE)]
    everyone = [{*given, *surname} for _, given, surname in people]
    named = [person for person in people if all(person[1:]) and len(person[1][0]) > 2 < len(person[2][-1])]
    tried, found, unhelped, unspoilt, helped = Counter(), Counter(), 0, 0, 0
    for row, given, surname in chance.sample(named, names):
        true = [given[0], *surname]
        kind, typed = spoilt(true, chance)
        is_common = sum(words.issuperset(true) for words in everyone) > FIRST
        more = f" {row['year'] or row['relative'] or ''}" * is_common
        alone, with_more, as_printed = (
            row["person"] in [hit.iri for hit in kg.search(words, size=FIRST).hits]
            for words in (typed, typed + more, " ".join(true) + more)
        )
        tried[kind] += 1
        found[kind] += with_more
        unhelped, unspoilt, helped = unhelped + alone, unspoilt + as_printed, helped + is_common
        if not with_more:
            click.echo(
                f"missed: {row['given']} {row['surname']}, as “{typed}{more}”{' and as printed' * (not as_printed)}",
                err=True,
            )
    for kind in SLIPS:
        click.echo(f"{kind:12}{found[kind]:4} of {tried[kind]}")
    click.echo(f"{'all':12}{found.total():4} of {names}, among {len(people):,} people")
    click.echo(f"{helped} names were too common. By the name alone: {unhelped}. With no slip: {unspoilt}")


if __name__ == "__main__":
    main()
