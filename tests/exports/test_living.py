import datetime

import pytest

from kgplugin.exports import FORMATS

NOW = datetime.date.today().year


def born(ago):
    return f"b. {{Birth.Date:{NOW - ago}}}"


@pytest.fixture
def modern():
    return f"""
{{Name:Ezra Reed}}, {born(90)}, d. {{Death.Date:{NOW - 9}}}; m. {{Marriage.Date:June 2, {NOW - 63}}}, at {{Marriage.Place:Secretville}}, {{Marriage.Spouse.Name:Zelda Quill}}, dau. of {{Marriage.Spouse.Parent.Name:Amos Quill}}. His niece Xanthe has his papers.
    {{Name:Yvonne}}, {born(60)}; m. {{Marriage.Spouse.Name:Wilbur Oakes}}.
        {{Name:Caleb}}, {born(35)}, d. {{Death.Date:{NOW - 34}}}.
    {{Name:Hannah}}, {born(58)}, bur. {{Burial.Date:{NOW - 2}}}, {{Burial.Place:Kent}}.
    {{Name:Vera}}.
"""  # noqa: E501


def test_nothing_of_the_living_is_written(library, modern, version):
    graph = library.load(modern, year=NOW - 1)
    library.kg.correct("value", library.record(graph, "Ezra").iri, path="Occupation", value="cooper")
    tree = library.gedcom(version)
    assert tree.names == ["Ezra Reed", "Caleb Oakes", "Hannah Reed"]
    assert tree.families == [("Ezra Reed", "", ["Hannah Reed"])]
    assert str(tree.summary) == "3 people in 1 family; withheld 5 people who may be alive"
    secrets = ["zelda", "quill", "secretville", "yvonne", "wilbur", "vera", "xanthe", str(NOW - 63), str(NOW - 60)]
    assert [secret for secret in secrets if secret in tree.text.lower()] == []
    assert tree.person("Ezra Reed")["OCCU"] == ["cooper"]

    whole = library.gedcom(version, include_living=True)
    assert (len(whole.names), whole.summary.withheld) == (8, 0)
    assert all(secret in whole.text.lower() for secret in secrets)


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        (f"{{Name:Ann Lee}}, {born(111)}", 1),
        (f"{{Name:Ann Lee}}, {born(110)}", 0),
        (f"{{Name:Ann Lee}}, b. {{Birth.Date:abt. {NOW - 112}}}", 0),
        (f"{{Name:Ann Lee}}, b. {{Birth.Date:between {NOW - 120} and {NOW - 100}}}", 0),
        (f"{{Name:Ann Lee}}, {born(80)}, d. {{Death.Date:after {NOW - 20}}}", 0),
        (f"{{Name:Ann Lee}}, {born(80)}, to be buried at {{Burial.Place:Kent}}", 0),
        ("{Name:Ann Lee}", 0),
        (f"{{Name:Ann Lee}}, m. {{Marriage.Date:{NOW - 100}}} {{Marriage.Spouse.Name:Eli Ash}}", 2),
        (f"{{Name:Ann Lee}}, {born(140)}, m. {{Marriage.Spouse.Name:Eli Ash}}", 1),
        (f"{{Name:Ann Lee}}, {born(100)}, dau. of {{Parent.Name:Eli Lee}}", 1),
        (f"{{Name:Ann Lee}}, {born(170)}\n  {{Name:Eli}}\n    {{Name:Asa}}", 2),
        (f"{{Name:Ann Lee}}\n  {{Name:Eli}}, {born(160)}\n  {{Name:Asa}}", 3),
        (f"{{Name:Eli Lee}}, d. {{Death.Date:{NOW - 120}}}\n  {{Name:Asa}}", 2),
        (f"{{Name:Eli Lee}}, {born(300)}\n  {{Name:Asa}}, {born(30)}", 1),
        (f"{{Name:Eli Lee}}, {born(300)}\n  {{Name:Ann}}, {born(270)}\n  {{Name:Asa}}, {born(30)}", 2),
        (f"{{Name:Eli Lee}}, {born(300)}\n  {{Name:Asa}}, m. {{Marriage.Date:{NOW - 30}}}", 1),
    ],
)
def test_who_is_known_to_be_dead(library, marked, shown):
    library.load(marked)
    tree = library.gedcom()
    assert (len(tree.names), tree.summary.withheld) == (shown, len(library.kg.query("people")) - shown)


def test_an_old_book_has_nobody_alive_unless_its_dates_say_otherwise(library):
    library.load(
        f"{{Name:Ann Lee}}, of 1850\n{{Name:Eli Ash}}, {born(60)}\n  {{Name:Asa}}\n    {{Name:Vera}}", year=1876
    )
    assert library.gedcom().names == ["Ann Lee"]


@pytest.mark.parametrize(("dates", "shown"), [(20, False), (120, True)])
def test_many_dates_tell_the_age_of_a_book(library, dates, shown):
    library.load("\n".join(["{Name:Ann Lee}", *(f"{{Name:Eli Ash}}, {born(150 + ago)}" for ago in range(dates))]))
    assert ("Ann Lee" in library.gedcom().names) is shown


def test_another_book_may_show_that_someone_has_died(library):
    first = library.load(f"{{Name:Ann Lee}}, {born(80)}", "a.txt")
    second = library.load(f"In memory of {{Name:Ann Lee}}, who d. {{Death.Date:{NOW - 2}}}", "b.txt")
    assert library.gedcom()["INDI.BIRT.DATE"] == []
    library.link([library.record(graph, "Ann").iri for graph in (first, second)])
    assert library.gedcom()["INDI.BIRT.DATE"] == [str(NOW - 80)]


def test_the_command_counts_them(kgplugin, modern, library, tmp_path):
    with (folder := type(library)(tmp_path / "family.kg")).kg:
        folder.load(modern)
    done = kgplugin("export", "--store", tmp_path / "family.kg", "--format", "gedcom")
    assert done.stdout.startswith("0 HEAD\n") and "Zelda" not in done.stdout
    assert "withheld 5 people who may be alive" in done.stderr and "--include-living" in done.stderr


def died(ago):
    return f"d. {{Death.Date:{NOW - ago}}}"


NORA, SPOUSE = f"{{Name:Nora Lee}}, {born(70)}", "{Marriage.Spouse.Name:Eli Ash}"
SPOUSE_DIED = f"d. {{Marriage.Spouse.Death.Date:{NOW - 5}}}"
ANNE = f"{{Name:Anne Lee}}, {born(70)}"


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        (f"{NORA}, widow of Eli Ash, {died(5)}", []),
        (f"{NORA}; a son, Ned, {died(5)}", []),
        (f"{NORA}; twin {died(69)}", []),
        (f"{NORA}; Mason, {died(5)}", []),
        (f"{NORA}; partner {{Residence:Kim Oakes}}, {died(5)}", []),
        (f"{NORA}, {{Birth.Place:Eli Ash}}, {died(5)}", []),
        (f"{NORA}, dau. of {{Parent.Name:Kim Lee}}, {died(5)}", []),
        (f"{NORA}; m. {SPOUSE}; {died(5)}", []),
        (f"{NORA}; m. {SPOUSE}; {SPOUSE_DIED}", []),
        (f"{ANNE}; m. {SPOUSE}. He {died(5)}", []),
        (f"{NORA}, {died(5)} (husband)", []),
        (f"{NORA}, moved {{Death.Date:{NOW - 5}}}", []),
        (f"{NORA}, {died(80)}", []),
        (f"{{Name:Nora Lee}}, widow of Eli Ash, {born(115)}", []),
        (f"{NORA}, at {{Birth.Place:St. Paul}}; a teacher; {died(5)}; m. {SPOUSE}", ["Nora Lee"]),
        (f"{{Name:Nora Lee}} ({{Birth.Date:{NOW - 70}}}-{{Death.Date:{NOW - 5}}})", ["Nora Lee"]),
        (f"{{Name:Nora Lee}}, geb. {{Birth.Date:{NOW - 70}}}, overl. {{Death.Date:{NOW - 5}}}", ["Nora Lee"]),
        (f"{ANNE}; m. {SPOUSE}. She {died(5)}", ["Anne Lee"]),
        (f"{NORA}; m. {SPOUSE} ({SPOUSE_DIED})", ["Eli Ash"]),
        (f"{NORA}; m. {SPOUSE}, who {SPOUSE_DIED}", ["Eli Ash"]),
        (
            f"{{Name:Nora Lee}}, dau. of {{Parent.Name:Kim}} and {{Parent[2].Name:Jo}}, {born(70)}, {died(5)}",
            ["Nora Lee"],
        ),
    ],
)
def test_only_a_death_that_is_beyond_doubt_theirs_counts(library, marked, shown):
    library.load(marked)
    assert library.gedcom().names == shown


def test_a_check_settles_whose_death_it_is(library):
    graph = library.load(f"{NORA}; m. {SPOUSE}; {died(5)}")
    library.kg.correct("check", library.record(graph, "Nora").iri)
    assert library.gedcom().names == ["Nora Lee"]


OLD_BOOK = "{Name:Ann Lee}\n" + "".join(f"{{Name:Eli Ash}}, b. {{Birth.Date:{1700 + n}}}\n" for n in range(120))


@pytest.mark.parametrize("year", [1876, None])
@pytest.mark.parametrize(
    "supplement",
    [
        f"\nAdded in {NOW - 20}.\n{{Name:Kim Oakes}}\n{{Name:Jo Oakes}}",
        f"\nSUPPLEMENT, {NOW - 20}\n{{Name:Asa Ash}}, b. {{Birth.Date:1790}}\n{{Name:Kim Oakes}}, of the line of 1750",
        "\nAddenda\n  {Name:Kim}\n  {Name:Jo}",
        f"{{Name:Kim Oakes}}\n{{Name:Vera Pike}}, {born(40)}\n{{Name:Jo Oakes}}",
    ],
)
def test_an_old_books_year_does_not_cover_its_supplement(library, supplement, year):
    library.load(OLD_BOOK + supplement, year=year)
    tree = library.gedcom()
    assert "Ann Lee" in tree.names and "Kim" not in tree.text and "Jo " not in tree.text


def test_one_misread_year_or_an_old_supplement_hides_few(library):
    book = OLD_BOOK.replace("1750", "1950") + "\nSUPPLEMENT\n{Name:Kim Oakes}\n{Name:Asa Ash}, b. {Birth.Date:1880}"
    library.load(book, year=1876)
    assert {"Ann Lee", "Kim Oakes"} < set(library.gedcom().names)


@pytest.mark.parametrize("format", FORMATS)
def test_every_export_says_how_many_may_be_alive(library, modern, format):
    graph = library.load(modern)
    library.exported(format, include_living=True)
    assert library.summary.living == 5 and "includes 5 people who may be alive" in str(library.summary)
    library.kg.correct("check", library.record(graph, "Vera").iri)
    library.exported(format, include_living=True, only_checked=True)
    assert library.summary.living == 1


def test_a_graph_of_links_holds_people_too(library):
    graphs = [library.load(f"{NORA}, of {book}\n{{Name:Kim {book}}}", f"{book}.txt") for book in ("Ash", "Pike")]
    library.link([library.record(graph, "Nora").iri for graph in graphs])
    library.exported("trig", "https://kgplugin.example/graph/links")
    assert library.summary.living == 1
    library.exported("csv")
    assert library.summary.living == 3
