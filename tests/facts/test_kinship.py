import pytest

from kgplugin import Field, ListReader, facts, open_document

JOSIAH = """
{Number:1}. {Name:Josiah Thorn}, b. {Birth.Date:1741}; m. {Marriage.Date:1766} {Marriage.Spouse.Name:Abigail Penrose}.
  {Number:2}. {Name:Caleb}, b. {Birth.Date:1767}; m. {Marriage.Spouse.Name:H. Whitlock}.
  {Number:3}. {Name:Amos Penrose}, b. {Birth.Date:May 2, 1772}.
"""
CALEB = """
{Number:2}. {Name:Caleb Thorn}, b. {Birth.Date:Apr. 9, 1767}, son of {Parent.Name:Josiah Thorn} and \
{Parent[2].Name:Abigail Thorn}; m. {Marriage.Date:1791} {Marriage.Spouse.Name:Hannah Whitlock}.
  {Name:Ruth}, b. {Birth.Date:1792}.
"""
TWICE = """
{Name:Caleb Thorn} m. {Marriage.Date:1791} {Marriage.Spouse.Name:Hannah Whitlock}, who d. \
{Marriage.Spouse.Death.Date:1799}; m. {Marriage[2].Date:1801} {Marriage[2].Spouse.Name:Mercy Dunmore}.
"""


def test_a_child_and_the_head_that_continues_it_are_one_person(graph):
    book = graph(JOSIAH + CALEB)
    [caleb] = book.about("Caleb Thorn")
    assert (caleb["birthDate"], caleb["birthYear"]) == ("1767-04-09", 1767)
    assert book.column("ancestors", "ancestorName", descendantName="Ruth") == [
        "Abigail Penrose",
        "Caleb Thorn",
        "Hannah Whitlock",
        "Josiah Thorn",
    ]
    assert [(row["spouseName"], row["date"]) for row in book.query("spouses", name="Caleb Thorn")] == [
        ("Hannah Whitlock", "1791")
    ]
    [person] = book.column("people", "person", name="Caleb Thorn")
    assert {"Caleb", "Caleb Thorn", "1767", "Apr. 9, 1767"} < set(book.column("provenance", "value", subject=person))
    assert book.violations() == []


def test_a_misprinted_number_neither_joins_nor_parts(graph):
    book = graph(JOSIAH + CALEB.replace("{Number:2}", "{Number:3}"))
    assert book.column("siblings", "siblingName", name="Caleb Thorn") == ["Amos Penrose"]
    assert len(book.query("people", surname="Thorn")) == 4


def test_a_number_alone_is_not_enough(graph):
    assert graph(JOSIAH + "{Number:3}. {Name:Silas Oakes}.").parents("Silas Oakes") == []


def test_two_children_that_fit_equally_are_left_apart(graph):
    cousins = (
        "{Name:Amos Thorn}\n  {Name:Silas}, {Birth.Date:1770}\n{Name:Levi Thorn}\n  {Name:Silas}, {Birth.Date:1770}\n"
    )
    head = "{Name:Silas Thorn}, b. {Birth.Date:1770}"
    assert graph(cousins + head).made.same == {}
    assert graph(cousins + head + ", son of {Parent.Name:Levi}").column("descendants", "descendantName") == [
        "Silas",
        "Silas Thorn",
    ]


def test_a_child_named_after_one_who_died_is_the_one_continued(graph):
    book = graph("""
{Name:Amos Thorn}
  {Name:Silas}, d. {Death.Date:1771}
  {Name:Silas}
{Name:Silas Thorn}, son of {Parent.Name:Amos Thorn}, m. {Marriage.Spouse.Name:Ann Oakes}
""")
    assert {row["name"]: row["death"] for row in book.query("people", surname="Thorn")} == {
        "Amos Thorn": None,
        "Silas": "1771",
        "Silas Thorn": None,
    }


def test_dates_that_disagree_are_both_cited_and_flagged(graph):
    book = graph(JOSIAH + "{Number:3}. {Name:Amos Penrose Thorn}, b. {Birth.Date:May 2, 1779}")
    assert book.column("people", "birth", name="Amos Penrose Thorn") == ["1779-05-02"]
    assert book.column("implausible", "printed") == ["May 2, 1772"]
    assert book.violations() == []


@pytest.mark.parametrize(("year", "couples"), [(1775, 1), (1840, 2)])
def test_a_couple_named_again_is_one_couple_within_a_generation(graph, year, couples):
    line = "{{Name:{}}}, b. {{Birth.Date:{}}}, of {{Parent.Name:John}} and {{Parent[2].Name:Mary Hale}}\n"
    book = graph(line.format("Ann Hale", 1770) + line.format("Levi Hale", year))
    assert [person["familyName"] for person in book.about("John")] == ["Hale"] * couples


@pytest.mark.parametrize(
    ("name", "namesake", "joined"),
    [("Amos P. Thorn", "Amos Levi", True), ("Amos Thorn", "Levi", False), ("Amos P. Thorn", "Amos Paul", False)],
)
def test_a_parent_named_alone_is_joined_by_a_name_that_only_one_bears(graph, name, namesake, joined):
    heads = "".join(
        f"{{Name:{given} Thorn}} m. {{Marriage.Spouse.Name:{wife}}}\n"
        for given, wife in (("Amos Penrose", "Ann Ash"), (namesake, "Lois Bell"))
    )
    book = graph(
        heads
        + f"{{Name:Silas Oakes}} m. {{Marriage.Spouse.Name:Ruth Thorn}}, dau. of {{Marriage.Spouse.Parent.Name:{name}}}"
    )
    assert book.parents("Ruth Thorn") == ["Amos Penrose Thorn" if joined else name]


def test_a_user_can_part_and_join_people(graph):
    book = graph(JOSIAH + CALEB)
    _, child, amos, head, _ = (facts.Naming().record_iri(book.document.hash, "family", r.start) for r in book.records)
    assert book.made.same[head] == child
    assert head not in graph(JOSIAH + CALEB, decisions=[(head, child, False)]).made.same
    assert graph(JOSIAH + CALEB, decisions=[(head, child, False), (head, amos, True)]).made.same[head] == amos


@pytest.mark.parametrize(
    ("entry", "mother"),
    [
        ("Children by Mercy Dunmore:\n  {Name:Ann}", "Mercy Dunmore"),
        ("By his first wife:\n  {Name:Ann}", "Hannah Whitlock"),
        ("Children of the 2d marriage:\n  {Name:Ann}", "Mercy Dunmore"),
        ("Uit het tweede huwelijk:\n  {Name:Ann}", "Mercy Dunmore"),
        ("Children by Lois Oakes:\n  {Name:Ann}, b. {Birth.Date:1803}", None),
        ("Children:\n  {Name:Ann}, b. {Birth.Date:1795}", "Hannah Whitlock"),
        ("  {Name:Ann}, b. {Birth.Date:1803}", "Mercy Dunmore"),
        ("  {Name:Ann}, by {Parent.Name:Mercy}", "Mercy Dunmore"),
        ("Children:\n  {Name:Ann}", None),
    ],
)
def test_a_child_belongs_to_the_right_marriage_or_to_none(graph, entry, mother):
    assert graph(TWICE + entry).parents("Ann") == ["Caleb Thorn", *filter(None, [mother])]


@pytest.mark.parametrize(
    ("more", "mother"),
    [
        (". He built a mill in {Marriage[2].Date:1794}.", ["Lois Oakes"]),
        ("; m. again in {Marriage[2].Date:1794}.", []),
        ("; (2) {Marriage[2].Date:1794}.", []),
    ],
)
def test_a_marriage_with_neither_spouse_nor_cue_takes_no_child(graph, more, mother):
    head = "{Name:Caleb Thorn} m. {Marriage.Date:1791} {Marriage.Spouse.Name:Lois Oakes}"
    assert graph(head + more + "\n  {Name:Ann}, {Birth.Date:1796}").parents("Ann") == ["Caleb Thorn", *mother]


def test_a_marriage_that_was_read_in_two_halves_gives_the_mother(graph):
    head = "{Name:Caleb Thorn} m. {Marriage.Date:1791}, to {Marriage[2].Spouse.Name:Lois Oakes}"
    assert graph(head + "\n  {Name:Ann}").parents("Ann") == ["Caleb Thorn", "Lois Oakes"]


def test_a_head_that_names_no_spouse_has_the_one_of_its_line_in_the_list(graph):
    book = graph(JOSIAH + "{Number:2}. {Name:Caleb Thorn}, m. {Marriage.Date:1791}\n  {Name:Ruth}")
    assert book.parents("Ruth") == ["Caleb Thorn", "H. Whitlock"]
    assert book.column("spouses", "date", name="Caleb Thorn") == ["1791"]


def test_a_sex_that_two_partners_dispute_is_left_out(graph):
    book = graph("{Name:Zoa Thorn} m. {Marriage.Spouse.Name:Ann Ash}; m. {Marriage[2].Spouse.Name:Levi Bell}")
    assert "gender" not in book.about("Zoa Thorn")[0]


def test_a_wife_who_had_died_is_not_the_mother(graph):
    head = "{Name:Caleb Thorn} m. {Marriage.Spouse.Name:Lois Oakes}, who d. {Marriage.Spouse.Death.Date:1799}\n"
    book = graph(head + "  {Name:Ann}, {Birth.Date:1795}\n  {Name:Levi}, {Birth.Date:1804}")
    assert (book.parents("Ann"), book.parents("Levi")) == (["Caleb Thorn", "Lois Oakes"], ["Caleb Thorn"])


def test_surname_and_sex_are_inferred_and_cite_their_grounds(graph):
    book = graph(
        "{Name:Ruth Thorn} m. {Marriage.Spouse.Name:Zabdiel McCOY}\n  {Name:Amos Hale Penrose}\n  {Name:Marion}"
    )
    [amos], [marion] = book.about("Amos Hale Penrose"), book.about("Marion")
    assert (amos["givenName"], amos["familyName"], amos["gender"]) == ("Amos Hale Penrose", "McCoy", "Male")
    assert "gender" not in marion
    assert {
        (row["value"].rpartition("/")[2], book.document.text[row["start"] : row["end"]])
        for row in book.query("inferences")
    } == {
        ("Female", "Ruth Thorn"),
        ("Male", "Ruth Thorn"),
        ("Male", "Amos Hale Penrose"),
        ("McCoy", "Zabdiel McCOY"),
    }


def test_a_middle_name_taken_for_a_surname_gives_way_to_the_father_s(graph):
    book = graph("""
{Name:Levi Thorn} m. {Marriage.Spouse.Name:Lois Hale}
{Name:AMOS HALE}, b. {Birth.Date:May 2, 1772}, m. {Marriage.Spouse.Name:Ann Oakes}
{Name:AMOS HALE}, b. {Birth.Date:May 2, 1772}, son of {Parent.Name:Levi Thorn}, m. {Marriage.Spouse.Name:Ann Oakes}
  {Name:Ruth}
""")
    assert [person["familyName"] for name in ("AMOS HALE", "Ruth") for person in book.about(name)] == ["Thorn", "Thorn"]


def test_in_a_book_that_prints_surnames_a_second_given_name_is_not_one(graph):
    book = graph("{Name:Amos Thorn}\n  {Name:Ann Thorn}\n  {Name:Lois Thorn}\n  {Name:Levi Thorn}\n  {Name:John Henry}")
    assert set(book.column("people", "surname")) == {"Thorn"}


def test_a_cue_outweighs_a_name(graph):
    def with_cue(records):
        return [records[0]._replace(fields=(*records[0].fields, Field("Sex", 7, 11, inferred=True, value="Female")))]

    assert graph("{Name:Frank}, dau.", change=with_cue).about("Frank")[0]["gender"] == "Female"


def test_an_adopted_child_keeps_the_hedge_and_gets_no_surname(graph):
    book = graph(
        "{Name:Amos Thorn}\n  {Name:Ann}", change=lambda records: [records[0], records[1]._replace(hedge="adopted")]
    )
    assert book.column("children", "hedge") == ["adopted"]
    assert "familyName" not in book.about("Ann")[0]


def test_a_surname_heading_is_no_person(graph):
    entry = "  {{Name:{}}}, of {{Parent.Name:John}} and {{Parent[2].Name:Mary Ann}}\n"
    book = graph("{Name:THORN}.\n" + entry.format("Amos Hale") + entry.format("Lois"))
    assert {row["name"]: row["surname"] for row in book.query("people")} == {
        "Amos Hale": "Thorn",
        "Lois": "Thorn",
        "John": "Thorn",
        "Mary Ann": None,
    }


def test_among_many_headings_one_over_plain_entries_is_a_heading_too(graph):
    births = "".join(
        f"{{Name:{name}}}\n  {{Name:Ann}} of {{Parent.Name:Levi}} and {{Parent[2].Name:Lois}}\n"
        for name in ("ASH", "BELL", "COE")
    )
    book = graph(births + "{Name:DUNN or DUN}\n  {Name:Amos}, d. {Death.Date:1800}\n{Name:ELY}")
    assert (book.parents("Amos"), book.about("Amos")[0]["familyName"], book.about("ELY")) == ([], "Dunn", [])
    assert [refusal.reason for refusal in book.made.refused] == ["a surname heading with no entry under it"]


def test_a_list_nested_a_thousand_deep(graph):
    book = graph("\n".join(" " * depth + "{Name:John Thorn}" for depth in range(1000)))
    assert len(book.query("children")) == 999


def test_the_paper_s_page(excerpt):
    ely = excerpt("families/ely")
    assert ely.parents("Samuel Holden Parsons") == ["Deborah Mather", "Ezra Lee"]
    assert ely.about("Samuel Holden Parsons")[0]["familyName"] == "Lee"
    assert ely.column("siblings", "siblingName", name="Elias Mather") == ["Deborah Mather"]


def test_parents_named_in_many_heads_are_one_couple(excerpt):
    book = excerpt("families/horton")
    for name in ("Isaac S. Horton", "Hannah Elliott"):
        parents = book.column("children", "parent", parentName=name)
        assert (len(parents), len(set(parents))) == (9, 1)


def test_a_couple_is_known_through_ocr_errors(graph):
    line = "{{Name:{}}}, of {{Parent.Name:{}}} and {{Parent[2].Name:{}}}\n"
    book = graph(line.format("Ann", "Amos Thorn", "Lois Barrett") + line.format("Levi", "Amos Thom", "Lois Baren"))
    assert book.column("siblings", "siblingName", name="Ann") == ["Levi"]


@pytest.fixture(scope="module")
def whole(corpus, graph_of_records):
    def read(name):
        document = open_document(corpus / "books" / f"{name}.txt")
        return graph_of_records(document, "family", ListReader.bundled("family").read(document.text).sure())

    return read


def test_descendants_run_over_five_generations_of_a_whole_book(whole):
    book = whole("stephens")
    children = {}
    for row in book.query("children"):
        children.setdefault(row["parent"], []).append(row["child"])

    def generations(person):
        return 1 + max(map(generations, children.get(person, ())), default=0)

    founder = max(children, key=generations)
    assert generations(founder) > 5
    assert len(book.query("descendants", ancestor=founder)) > 50


def test_a_head_and_his_wife_are_the_couple_that_later_heads_name(whole):
    book = whole("horton")
    fathers, mothers = (
        book.column("children", "parent", parentName=name) for name in ("Isaac S. Horton", "Hannah Elliott")
    )
    assert len(set(fathers)) == 1
    assert len(fathers) >= 12
    assert book.column("spouses", "spouse", person=fathers[0]) == [*set(mothers)]
