import pytest
from fixtures.library import Library

from kgplugin import kin
from kgplugin.errors import InputError
from kgplugin.kin.evidence import quotation
from kgplugin.store import NotFound


def adopting_lydia(records):
    return [*records[:4], records[4]._replace(hedge="adopted"), *records[5:]]


@pytest.fixture
def kg(library, marshes):
    library.load(marshes, revise=adopting_lydia, title="The Marshes", year=1890)
    return library.kg


def outline(rows):
    words = ([row.sign, row.person and row.person.name, row.remark, "…" * row.goes_on] for row in rows)
    return ["  " * row.depth + " ".join(filter(None, parts)) for row, parts in zip(rows, words, strict=True)]


def test_children_stand_under_their_own_mother_in_any_store(any_library, marshes):
    any_library.load(marshes, revise=adopting_lydia)
    assert outline(kin.descendants(any_library.kg, "Ezra Marsh 1744", 2)) == [
        "Ezra Marsh",
        "  m. Mehetabel Ash",
        "    Samuel Marsh",
        "      m. Patience Van Tassel",
        "        Ezra Marsh …",
        "          m. Zoë Quill",
        "      other parent not established",
        "        Lydia (adopted)",
        "    Hannah Marsh",
        "      m. Silas Oakes",
        "        Jonas Oakes",
        "  m. Ruth Hale",
        "    Caleb Marsh",
    ]


def test_ancestors_go_to_any_depth(kg):
    assert outline(kin.ancestors(kg, "Wm. Marsh")) == [
        "William Marsh",
        "  Ezra Marsh",
        "    Samuel Marsh",
        "      Ezra Marsh",
        "      Mehetabel Ash",
        "    Patience Van Tassel",
        "  Zoë Quill",
    ]
    assert outline(kin.ancestors(kg, "Wm. Marsh", 1)) == ["William Marsh", "  Ezra Marsh …", "  Zoë Quill"]


@pytest.mark.parametrize(
    ("first", "second", "term"),
    [
        ("William", "Ezra 1744", "great-grandfather"),
        ("Mehitable Ash", "Jonas", "grandson"),
        ("Samuel", "Hannah", "sister"),
        ("Samuel", "Caleb", "half-brother"),
        ("William", "Hannah", "grandaunt"),
        ("Hannah", "Ezra 1792", "nephew"),
        ("Ezra 1792", "Jonas", "first cousin"),
        ("Jonas", "William", "first cousin once removed"),
        ("Samuel", "Ruth Hale", "stepmother"),
        ("Samuel", "Silas Oakes", "brother-in-law"),
        ("Ezra 1744", "Amos Hale", "father-in-law"),
        ("Zoe Quill", "Jonas", "husband’s first cousin"),
    ],
)
def test_a_relationship_has_its_english_name(kg, first, second, term):
    assert [found.term for found in kin.relationships(kg, first, second)] == [term]


def test_a_relationship_has_its_path_its_evidence_and_its_doubts(kg):
    [found] = kin.relationships(kg, "Lydia", "Jonas Oakes")
    assert str(found) == "Jonas Oakes is Lydia’s first cousin."
    assert [one.name for one in found.ancestors] == ["Ezra Marsh", "Mehetabel Ash"]
    assert [step.term for step in found.steps] == ["father", "father", "daughter", "son"]
    assert [quotation(step.citation).words for step in found.steps] == ["Lydia", "Samuel", "Hannah", "Jonas"]
    assert found.doubts == ["Of the tie between Lydia and the parents, the source says “adopted”."]
    assert kin.relationships(kg, "Lydia", "Tobias Fenn") == []


def test_a_marriage_of_cousins_is_two_relationships_and_one_line(library):
    library.load("""
{Name:Asa Lee}, b. {Birth.Date:1700}.
    {Name:Eli}, b. {Birth.Date:1725}.
        {Name:Ira}, b. {Birth.Date:1750}; m. {Marriage.Spouse.Name:Thankful Lee}.
            {Name:Noah}, b. {Birth.Date:1780}.
    {Name:Job}, b. {Birth.Date:1727}.
        {Name:Thankful}, b. {Birth.Date:1755}; m. {Marriage.Spouse.Name:Ira Lee}.
""")
    assert [found.term for found in kin.relationships(library.kg, "Ira", "Thankful")] == ["wife", "first cousin"]
    noahs = [line.strip() for line in outline(kin.descendants(library.kg, "Asa")) if "Noah" in line]
    assert noahs == ["Noah Lee", "Noah Lee (see above)"]
    assert kin.married_in(library.kg, "Asa") == []


def test_those_who_married_in_are_listed_by_surname(kg):
    assert [(spouse.name, one.name) for spouse, one, _ in kin.married_in(kg, "Samuel Marsh")] == [
        ("Zoë Quill", "Ezra Marsh"),
        ("Patience Van Tassel", "Samuel Marsh"),
    ]


def test_a_name_must_fit_one_person(kg):
    with pytest.raises(InputError, match=r"(?s)fits 2 people.*1744–1820.*child of Samuel"):
        kin.person(kg, "Ezra Marsh")
    for nobody in ("Zebulon Pike", "", "urn:nobody", "urn:no<body"):
        with pytest.raises(NotFound):
            kin.person(kg, nobody)
    with pytest.raises(InputError, match="one person"):
        kin.relationships(kg, "Caleb", "Caleb Marsh 1780")


@pytest.mark.parametrize("order", [1, -1])
def test_linked_books_are_one_tree_in_which_the_best_attested_spelling_leads(library, order):
    books = [
        "{Name:Asa Lee}, b. {Birth.Date:1800}.\n    {Name:Exuna}, b. {Birth.Date:1830}.",
        "{Name:Emma Lee}, b. {Birth.Date:1830}.\n    {Name:Ira Ash}, b. {Birth.Date:1855}.",
    ]
    for number, book in enumerate(books[::order]):
        library.load(book, f"{number}.txt")
    library.link([row["person"] for row in library.kg.query("people") if str(row["birth"]) == "1830"])
    assert outline(kin.descendants(library.kg, "Asa Lee")) == ["Asa Lee", "  Emma Lee", "    Ira Ash"]
    assert kin.person(library.kg, "Lee 1830").name == "Emma Lee"
    assert library.gedcom().person("Emma Lee")["NAME"] == ["Emma /Lee/", "Exuna /Lee/"]


def test_the_commands(kgplugin, marshes, tmp_path):
    with (library := Library(tmp_path / "store")).kg:
        library.load(marshes, title="The Marshes", year=1890)

    def run(*words, **options):
        return kgplugin(*words, "--store", tmp_path / "store", **options)

    assert "1. Hannah [Marsh]  b. 1769  (similar)" in run("search", "marsh,", "hanna").stdout
    assert run("chart", "Hannah Marsh").stdout.splitlines()[2] == "    Jonas Oakes (1794–1850)"
    assert "The Marshes, line 10: “Jonas, b. 1794" in run("relate", "Caleb", "Jonas").stdout
    assert "Amos Hale" in run("spouses", "Ezra 1744").stdout
    assert "<h1>Hannah Marsh</h1>" in run("report", "Hannah Marsh").stdout
    assert run("export", "--branch", "Hannah Marsh", "--format", "gedcom").stdout.count(" INDI\n") == 3
    assert "fits 2 people" in run("chart", "Ezra Marsh", status=1).stderr
