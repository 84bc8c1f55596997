import gzip
import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError, KnowledgeGraph, load_shape
from kgplugin.exports import export
from kgplugin.exports.gedcom.lines import Lines


def test_one_record_a_person_and_children_under_the_right_marriage(library, reeds, version):
    library.load(reeds)
    tree = library.gedcom(version)
    assert tree.families == [
        ("Amos Hale", "Lydia Oakes", ["Ruth Hale"]),
        ("Ezra Reed", "Mary Ash", ["Samuel Holden Reed", "Hannah Reed"]),
        ("Ezra Reed", "Ruth Hale", ["Caleb Reed"]),
        ("Samuel Holden Reed", "Patience Quill", []),
    ]
    assert len(set(tree.names)) == len(tree.names) == 9
    assert str(tree.summary) == "9 people in 4 families"
    assert tree.person("Samuel Holden Reed")["NAME"] == ["Samuel Holden /Reed/"]


def test_only_a_marriage_that_the_book_asserts_is_written(library, reeds):
    library.load(reeds)
    tree = library.gedcom()
    first, second = (tree.ids[id] for id in tree.person("Ezra Reed")["FAMS"])
    assert (first["MARR"], first["MARR.DATE"]) == ([""], ["1766"])
    assert (second["MARR"], second["MARR.SOUR.DATA.TEXT"]) == (["Y"], ["Ezra Reed ... Ruth Hale"])
    assert tree.ids[tree.person("Amos Hale")["FAMS"][0]]["MARR"] == []


def test_children_of_an_unknown_mother_are_not_put_under_a_marriage(library):
    library.load("{Name:Ezra Reed} m. {Marriage.Date:1760}; m. {Marriage[2].Spouse.Name:Mary Ash}.\n  {Name:Caleb}")
    tree = library.gedcom()
    assert tree.families == [("Ezra Reed", "", []), ("Ezra Reed", "", ["Caleb Reed"]), ("Ezra Reed", "Mary Ash", [])]


def test_each_fact_cites_its_source_place_and_words(library, reeds, version):
    library.load(reeds, title="The Reeds", author="Ann Reed", year=1890, url="https://example.org/reeds")
    tree = library.gedcom(version)
    [source] = tree.all("SOUR")
    assert [line.value for line in source.under] == ["Ann Reed", "The Reeds", "1890, https://example.org/reeds"]
    tags = ("NAME", "BIRT", "BAPM", "DEAT", "RESI", "OCCU", "MARR")
    facts = [
        fact for record in tree.under if record.tag in ("INDI", "FAM") for fact in record.under if fact.tag in tags
    ]
    assert len(facts) == 19
    assert all(fact["SOUR"][0] == source.id and fact["SOUR.PAGE"] and fact["SOUR.DATA.TEXT"] for fact in facts)
    samuel = tree.person("Samuel Holden Reed")
    assert (samuel["BIRT.DATE"], samuel["BIRT.NOTE"]) == (["9 APR 1767"], [])
    assert samuel["BIRT.SOUR.PAGE"] == ["line 3", "line 7"]
    assert samuel["BIRT.SOUR.DATA.TEXT"] == ["1767", "Apr. 9, 1767"]
    assert "i. Samuel Holden, b. 1767, d. abt. 1830." in samuel["SOUR.DATA.TEXT"]


@pytest.mark.parametrize(
    ("printed", "five", "seven", "phrase"),
    [
        ("Feb. 1801", "FEB 1801", "FEB 1801", None),
        ("abt. 1745", "ABT 1745", "ABT 1745", None),
        ("bef. 4 May 1745", "BEF 4 MAY 1745", "BEF 4 MAY 1745", None),
        ("1745?", "EST 1745", "EST 1745", None),
        ("between 1740 and 1745", "BET 1740 AND 1745", "BET 1740 AND 1745", None),
        ("3 Jan. 1699/1700", "3 JAN 1699/00", "3 JAN 1700", "3 JAN 1699/00"),
        ("30 June, 171", "(30 June, 171)", "", "30 June, 171"),
    ],
)
def test_dates(library, printed, five, seven, phrase):
    library.load(f"{{Name:Ezra Reed}}, d. {{Death.Date:{printed}}}.", year=1850)
    assert library.gedcom()["INDI.DEAT.DATE"] == [five]
    tree = library.gedcom("gedcom7")
    assert (tree["INDI.DEAT.DATE"], tree["INDI.DEAT.DATE.PHRASE"]) == ([seven], [phrase] if phrase else [])


def test_hedges_inferences_and_corrections_are_marked(library, reeds, version):
    def hedged(records):
        hannah, caleb = records[2:4]
        fields = tuple(
            field._replace(hedge="probably") if field.path == "Baptism.Date" else field for field in hannah.fields
        )
        return [*records[:2], hannah._replace(fields=fields), caleb._replace(hedge="adopted"), *records[4:]]

    graph = library.load(reeds, revise=hedged)
    library.kg.correct("value", library.record(graph, "Caleb").iri, path="Birth.Date", value="July 1786", by="Ann")
    tree = library.gedcom(version)
    hannah, caleb = tree.person("Hannah Reed"), tree.person("Caleb")
    assert (hannah["BAPM.NOTE"], hannah["BAPM.SOUR.QUAY"]) == (['Of the date, the source says "probably".'], ["1"])
    assert hannah["NAME.SOUR.DATA.TEXT"] == ["Hannah", "Ezra Reed"]
    assert hannah["NAME.SOUR.NOTE"] == ["The surname is inferred from this passage."]
    assert (hannah["SEX"], hannah["SOUR.NOTE"]) == (["F"], ["The sex is inferred from this passage."])
    assert caleb["FAMC.PEDI"] == ["ADOPTED" if version == "gedcom7" else "adopted"]
    assert (caleb["BIRT.DATE"], caleb["BIRT.SOUR.DATA.TEXT"]) == (["JUL 1786"], ["July 1780"])
    assert (caleb["BIRT.SOUR.NOTE"], caleb["BIRT.NOTE"]) == (["The date was corrected by Ann."], [])


def test_linked_observations_are_one_person(library, reeds, version):
    first = library.load(reeds, "a.txt")
    second = library.load(
        "{Name:Ezrah Reed}, b. {Birth.Date:1745}, d. {Death.Date:1801}; m. {Marriage.Spouse.Name:Mary Ash} at "
        "{Marriage.Place:Kent}.\n  {Name:Hannah}, d. {Death.Date:1850}.\n  {Name:Tabitha}, b. {Birth.Date:1771}.",
        "b.txt",
    )
    ezras, hannahs = ([library.record(graph, words).iri for graph in (first, second)] for words in ("Ezra", "Hannah"))
    library.link(ezras, hannahs, [f"{ezra}/Marriage/Spouse" for ezra in ezras])
    tree = library.gedcom(version)
    assert len(tree.names) == 10
    assert ("Ezra Reed", "Mary Ash", ["Samuel Holden Reed", "Hannah Reed", "Tabitha Reed"]) in tree.families
    ezra = tree.person("Ezra Reed")
    assert (ezra["NAME"], ezra["DEAT.DATE"]) == (["Ezra /Reed/", "Ezrah /Reed/"], ["1801"])
    assert (ezra["BIRT.SOUR"], ezra["BIRT.NOTE"]) == (["@S1@", "@S2@"], ['The date is also given as "1745".'])
    assert [line.value for line in tree.ids[ezra["FAMS"][0]].all("MARR")[0].under[:2]] == ["1766", "Kent"]
    assert len(library.gedcom(version, "b.txt").names) == 4


def test_a_blank_that_the_user_added_is_a_fact(library, version):
    shape = load_shape("family").with_blank("Head", "Religion").with_blank("Head", "Will.Witness")
    marked = "{Name:Ezra Reed}, a {Religion:Quaker}, d. {Death.Date:1801}; will seen by {Will.Witness:Amos Hale}."
    library.load(marked, shape=shape)
    ezra = library.gedcom(version).person("Ezra Reed")
    assert dict(zip(ezra["FACT.TYPE"], ezra["FACT"], strict=True)) == {
        "Religion": "Quaker",
        "Will Witness": "Amos Hale",
    }


def test_awkward_values_stay_values(library, version):
    place, given = "@I1@ Long" + " Acre" * 60, " ".join(["Ezra"] * 40)
    library.load(
        f"{{Name:{given}}} {{Surname:Re/ed}}, of {{Residence:{place}}}, "
        f"a {{Occupation:cooper|0 TRLR\x07}}, d. {{Death.Date:1801}}",
        title="me@example.org\n0 TRLR",
    )
    tree = library.gedcom(version)
    assert tree["INDI.NAME"][0].count("/") == 2
    assert tree["INDI.RESI.SOUR.DATA.TEXT"] == [place]
    assert (tree["INDI.OCCU"], tree["SOUR.TITL"]) == (["cooper 0 TRLR"], ["me@example.org 0 TRLR"])


@given(st.lists(st.text("ab@é𝔸", min_size=1, max_size=300), min_size=1, max_size=200).map(" ".join))
def test_a_long_text_comes_back_whole(text):
    (lines := Lines(seven=False)).add(1, "NOTE", text)
    values = [line[7:] for line in lines.take().decode().splitlines()]
    assert "".join(value.replace("@@", "@") for value in values) == text
    assert all(len(value) <= 247 and not value.endswith(" ") for value in values)


def test_a_store_with_no_people_is_refused_and_leaves_no_file(library, tmp_path):
    library.load("{Name:Reed}, {Activity:cooper}", shape="directory", kinds=["Entry"])
    with pytest.raises(InputError, match="no people"):
        export(library.kg, tmp_path / "tree.ged")
    assert not [*tmp_path.iterdir()]


def test_gramps_imports_a_real_book_and_counts_the_same(corpus, kgplugin, program, read_gedcom, tmp_path):
    with KnowledgeGraph(store := tmp_path / "family.kg") as kg:
        kg.load(corpus / "scans" / "stephens.hocr")
        kg.load(corpus / "families" / "franssen-ocr.txt")
        people = len(kg.query("people"))
    done = kgplugin("export", "--store", store, "--include-living", "-o", tmp_path / "tree.ged")
    tree = read_gedcom((tmp_path / "tree.ged").read_bytes())
    families = len(tree.families)
    assert done.stderr.startswith(f"Wrote {people} people in {families} families; includes ")
    assert families > 30 and any("scan 2" in page for page in tree["INDI.NAME.SOUR.PAGE"])

    environment = {"GRAMPSHOME": str(tmp_path), "HOME": str(tmp_path), "LANG": "C.UTF-8", "PATH": os.defpath}
    command = [program("gramps"), "-q", "-i", "tree.ged", "-e", "tree.gramps"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=True)
    assert "No errors detected" in done.stdout + done.stderr
    imported = gzip.decompress((tmp_path / "tree.gramps").read_bytes()).decode()
    assert (imported.count("<person "), imported.count("<family ")) == (people, families)
