"""Family reconstitution, on invented registers."""

import random
from collections import defaultdict

import pytest

from kgplugin import KnowledgeGraph, facts

OTHERS = "".join(f"{{Name:{given} Quill}} buried {{Burial.Date:May 2, 1690}}\n" for given in ("Abel", "Ruth", "Enos"))


def child(name, father, mother, date, event="Baptism", after=""):
    wife = f" and {{Parent[2].Name:{mother}}}" if mother else ""
    return f"{{Name:{name}}}, child of {{Parent.Name:{father}}}{after}{wife}, {{{event}.Date:{date}}}\n"


def wedding(groom, bride, date):
    return f"{{Name:{groom}}} and {{Marriage.Spouse.Name:{bride}}} married {{Marriage.Date:{date}}}\n"


def wifes_burial(wife, husband, date):
    return f"{{Name:{wife}}}, wife of {{Marriage.Spouse.Name:{husband}}}, buried {{Burial.Date:{date}}}\n"


@pytest.fixture
def register(graph):
    return lambda *entries, **options: graph(OTHERS + "".join(entries), **options)


def families(book):
    """The names of the children of each set of parents."""
    parents, names, children = defaultdict(set), {}, defaultdict(list)
    for row in book.query("children"):
        parents[row["child"]].add(row["parent"])
        names[row["child"]] = row["childName"]
    for iri, couple in parents.items():
        children[frozenset(couple)].append(names[iri])
    return sorted(" ".join(sorted(family)) for family in children.values())


def test_a_wedding_baptisms_and_burials_become_one_family(register):
    book = register(
        wedding("William Hallett", "Anne Rowe", "May 1, 1700"),
        child("Joan", "Wm. Hallet", "Ann", "April 6, 1701"),
        child("Peter", "Will. Halet", None, "June 7, 1703"),
        child("Joan", "William Hallet", None, "July 9, 1704", "Burial"),
        child("Joan", "William", "Anne Hallett", "Aug. 2, 1705"),
        wifes_burial("Ann Hallet", "William Hallet", "Oct. 3, 1720"),
    )
    assert families(book) == ["Joan Joan Peter"]
    assert sorted((joan["baptismYear"], joan.get("burialYear")) for joan in book.about("Joan")) == [
        (1701, 1704),
        (1705, None),
    ]
    (mother,) = book.about("Anne Rowe")
    assert (mother["familyName"], mother["burialYear"]) == ("Rowe", 1720)
    assert book.parents("Peter") == ["Anne Rowe", "William Hallet"]
    assert not book.violations()


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ("Gulielmi Thorne", "William Thorn", True),
        ("Johannis Smyth", "Jno. Smithe", True),
        ("Roberti Wilcox", "Robert Wilcocks", True),
        ("Tho. Bayly", "Thomas Bailey", True),
        ("John Hill", "John Hall", False),
        ("John Barton", "John Burton", False),
        ("John A. Thorn", "John B. Thorn", False),
        ("John Thorn, sen.", "John Thorn, jun.", False),
        ("John Thorn", "John Thorn, jun.", False),
        ("Edward Thorn", "Edmund Thorn", False),
    ],
)
def test_a_father_who_is_named_alone_is_known_through_spellings(register, one, other, joined):
    book = register(child("Amy", one, None, "May 1, 1700"), child("Levi", other, None, "May 1, 1702"))
    assert families(book) == (["Amy Levi"] if joined else ["Amy", "Levi"])


def test_a_son_of_the_same_name_has_a_family_of_his_own(register):
    years = {"Amy": 1700, "Levi": 1703, "Enoch": 1731, "Lois": 1733}
    book = register(*(child(name, "John Thorn", "Mary", f"May 1, {year}") for name, year in years.items()))
    assert families(book) == ["Amy Levi", "Enoch Lois"]


def test_places_tell_namesakes_apart(register):
    homes = {"Amy": " of the Mill", "Levi": ", of Overton,", "Enoch": " of ye mill", "Lois": " of Overtone", "Job": ""}
    entries = (child(name, "John Thorn", None, 1700 + at, after=homes[name]) for at, name in enumerate(homes))
    assert families(register(*entries)) == ["Amy Enoch", "Job", "Levi Lois"]


def test_births_too_close_for_one_mother_undo_a_family(register):
    dates = {"Amy": "May 1, 1700", "Levi": "Aug. 9, 1700", "Enoch": "June 1, 1702"}
    book = register(*(child(name, "John Thorn", None, date) for name, date in dates.items()))
    assert families(book) == ["Amy", "Enoch", "Levi"]
    assert book.made.doubts


def test_twins_and_old_style_dates_are_not_too_close(register):
    dates = {"Amy": "April 20, 1700", "Levi": "April 22, 1700", "Enoch": "March 20, 1700"}
    book = register(*(child(name, "John Thorn", None, date) for name, date in dates.items()))
    assert families(book) == ["Amy Enoch Levi"]


def test_a_birth_and_its_baptism_are_one_child(register):
    born = child("Amy", "John Thorn", "Mary", "May 1, 1700", "Birth")
    assert families(register(born, child("Amy", "John Thorn", None, "June 9, 1700"))) == ["Amy"]


def test_a_dead_wife_is_not_the_mother(register):
    book = register(
        child("Amy", "John Thorn", "Mary", "May 1, 1700"),
        wifes_burial("Mary", "John Thorn", "May 9, 1700"),
        child("Levi", "John Thorn", None, "Dec. 1, 1701"),
    )
    assert book.parents("Levi") == ["John Thorn"]


@pytest.mark.parametrize(("name", "year", "joined"), [("Amy", 1700, True), ("Amy", 1730, False), ("John", 1700, False)])
def test_a_burial_with_no_parent_joins_only_an_infant_with_no_namesake(register, name, year, joined):
    burial = f"{{Name:{name} Thorn}} buried {{Burial.Date:June 1, {year}}}\n"
    book = register(child(name, "John Thorn", "Mary", "May 1, 1700"), burial)
    assert (bool(book.made.same), bool(book.made.doubts)) == (joined, not joined)


TWO_COUPLES = (
    wedding("John Thorn", "Mary Rowe", "May 1, 1700"),
    wedding("John Thorn", "Mary Vane", "May 1, 1702"),
    child("Amy", "John Thorn", "Mary", "May 1, 1704"),
)


def test_two_couples_of_one_name_become_questions(register):
    book = register(*TWO_COUPLES)
    assert book.parents("Amy") == ["John Thorn", "Mary"]
    doubts = [doubt for doubt in book.made.doubts if "Parent" in doubt.mentions[0]]
    assert [(doubt.kind, doubt.asserted) for doubt in doubts] == [("same", False)] * 2
    for answer, mother in ((True, "Mary Rowe"), (False, "Mary Vane")):
        answered = register(*TWO_COUPLES, decisions=[facts.Decision(*doubts[0].mentions, answer)])
        assert answered.parents("Amy") == ["John Thorn", mother]
        assert not [doubt for doubt in answered.made.doubts if "Parent" in doubt.mentions[0]]


@pytest.mark.parametrize("ending", ["", "/Parent"])
def test_those_whom_a_user_has_parted_stay_apart(register, ending):
    entries = [child("Amy", "John Thorn", None, 1700), child("Amy", "John Thorn", None, 1701, "Burial")]
    (pair,) = (pair for pair in register(*entries).made.same.items() if pair[0].endswith("/Parent") == bool(ending))
    assert len(register(*entries, decisions=[facts.Decision(*pair, False)]).about("Amy")) == 2


def test_the_heads_of_a_genealogy_are_not_taken_for_a_register(graph):
    head = "{{Name:{0}}}, son of {{Parent.Name:John Thorn}}, b. {{Birth.Date:{1}}}\n  {{Name:Eli}}\n"
    heads = [head.format(name, 1700 + 2 * at) for at, name in enumerate(["Amos", "Levi", "Enos", "Job", "Seth"])]
    assert not graph("".join(heads).replace("John Thorn", "John", 5).replace("}, son", " Thorn}, son")).made.same


def test_no_two_families_of_a_crowded_parish_are_mixed(register):
    """Couples draw their names from so few that many share them, and every wedding is on record."""
    chance, entries = random.Random(1), []
    for number in range(150):
        surname = chance.choice(["Thorn", "Vane", "Rowe", "Ash", "Pike"])
        father, mother = chance.choice(["John", "Amos", "Levi"]), chance.choice(["Mary", "Ruth", "Lois", "Ann"])
        year = chance.randrange(1600, 1800)
        entries.append((year, wedding(f"{father} {surname}", f"{mother} {chance.choice('BCDFG')}orde", year), None))
        for at, name in enumerate(chance.sample(["Amy", "Eli", "Job", "Seth", "Jane", "Enos"], 4)):
            born = year + 1 + 2 * at
            entries.append((born, child(name, f"{father} {surname}", mother, born), number))
    entries.sort(key=lambda entry: entry[:2])
    book = register(*(entry[1] for entry in entries))
    truth = {str(record.start): entry[2] for record, entry in zip(book.records[3:], entries, strict=True)}
    found = defaultdict(list)
    for row in book.query("children"):
        found[row["parent"]].append(truth[row["child"].rpartition("/")[2]])
    assert all(len(set(numbers)) == 1 for numbers in found.values())
    assert sum(len(numbers) == 4 for numbers in found.values()) > 2 * 100


def test_a_loaded_register_has_families(tmp_path):
    path = tmp_path / "parish.txt"
    path.write_text(
        "BAPTISMS.\n\n"
        "1701, April 6. Joan, daughter of William Hallett, baptized.\n"
        "1701, May 9. Simon, son of Richard Vane and Alice his wife, baptized.\n"
        "1703, June 7. Peter, son of William Hallet, baptized.\n"
        "1704, July 2. Grace, daughter of Richard Vane and Alice his wife, baptized.\n"
        "1705, Aug. 2. Mary, daughter of Wm. Hallet, baptized.\n"
    )
    with KnowledgeGraph(tmp_path / "parish.kg") as kg:
        kg.load(path)
        assert families(kg) == ["Grace Simon", "Joan Mary Peter"]


def test_a_mother_whose_name_was_not_read_is_not_guessed(register):
    married = wedding("John Thorn", "Mary Rowe", "May 1, 1700")
    assert register(married, child("Amy", "John Thorn", None, 1703)).parents("Amy") == ["John Thorn", "Mary Rowe"]
    assert register(married, child("Amy", "John Thorn", None, 1703, after=" & lois")).parents("Amy") == ["John Thorn"]


def test_entries_with_no_year_take_that_of_the_heading(register):
    first, second = (child(name, "John Thorn", "Mary", day) for name, day in (("Amy", "May 1"), ("Levi", "Aug. 9")))
    assert families(register("1700.\n", first, "1702.\n", second)) == ["Amy Levi"]
    assert families(register("1700.\n", first, second)) == ["Amy", "Levi"]
