import csv
import io

import pytest
from pyarrow import parquet

from kgplugin import Shape
from kgplugin.exports.table import LONGEST_CELL


def csv_rows(data, delimiter=","):
    csv.field_size_limit(10**6)
    return [*csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter)]


def parquet_rows(data):
    return parquet.read_table(io.BytesIO(data)).to_pylist()


def test_a_row_for_each_record_of_a_family(library, reeds):
    library.load(reeds, title="The Reeds")
    ezra, child, hannah, _, head = rows = parquet_rows(library.exported("parquet"))
    assert str(library.summary) == "5 records"
    assert [*ezra][:8] == [
        "record",
        "kind",
        "listed_under",
        "number",
        "child_number",
        "name",
        "birth_date",
        "birth_date_iso",
    ]
    assert (
        ezra.items()
        >= {
            "birth_date": "11 Feb. 1743/4",
            "birth_date_iso": "1744-02-11",
            "birth_date_year": 1744,
            "marriage_2_spouse_parent_2_name": "Lydia Oakes",
            "source": "The Reeds",
            "checked": False,
        }.items()
    )
    assert (child["listed_under"], child["death_date_qualifier"]) == (ezra["record"], "about")
    assert child["person"] == head["person"] and child["record"] != head["record"]
    parts = ("given_name", "surname", "sex", "father", "mother")
    assert [hannah[f"person_{part}"] for part in parts] == ["Hannah", "Reed", "Female", "Ezra Reed", "Mary Ash"]
    assert hannah["text"] == "ii. Hannah, bapt. May 3, 1769."

    def as_text(cell):
        return "" if cell is None else "false" if cell is False else str(cell)

    assert csv_rows(library.exported("csv")) == [{name: as_text(cell) for name, cell in row.items()} for row in rows]


def test_shapes_share_a_table_and_linked_people_are_named(library, reeds):
    graph = library.load(reeds, "a.txt")
    entry = "{Name:Reed}, {Activity:cooper}, {Activity[2]:carter}, {Address.Street:Mill Lane}; {Address[2].Street:Quay}"
    library.load(entry, "b.txt", shape="directory", kinds=["Entry"])
    library.link([library.record(graph, "Ezra").iri])
    ezra, *_, reed = parquet_rows(library.exported("parquet"))
    assert (ezra["linked_person"], ezra["activity"]) == ("urn:person:0", None)
    assert [reed[column] for column in ("name", "activity", "address_2_street")] == ["Reed", "cooper | carter", "Quay"]
    assert "birth_date" not in csv_rows(library.exported("csv", "b.txt"))[0]


def test_a_publication_is_one_row_and_a_long_one_loses_nothing(library):
    body = "Intime-se a parte. " * 2000
    library.load(f"{{Title:VARA CÍVEL}}|{{Body:{body}}}|12|{{Body:Cumpra-se.}}", shape="journal", kinds=["Publication"])
    [row], [whole] = csv_rows(library.exported("csv")), parquet_rows(library.exported("parquet"))
    assert row["body"] + row["body_continued_1"] == whole["body"] == f"{body}Cumpra-se."
    assert (len(row["body"]), row["title"]) == (LONGEST_CELL, "VARA CÍVEL")


def test_a_shape_of_ones_own_keeps_its_types_and_names(library):
    shape = Shape.empty("ships").with_kind("Ship").with_blank("Ship", "Tons", datatype="integer")
    shape = shape.with_blank("Ship", "Page").with_blank("Ship", "HomePort").with_blank("Ship", "Crew[2].Name")
    crew = ", ".join(f"{{Crew[{number}].Name:Hand {number}}}" for number in range(1, 23))
    library.load(f"{{Tons:1,250}} tons, {{Page:7}}, of {{HomePort:Hull}}: {crew}", shape=shape, kinds=["Ship"])
    [row] = parquet_rows(library.exported("parquet"))
    assert (row["tons"], row["page_field"], row["page"], row["home_port"]) == (1250, "7", None, "Hull")
    assert (row["crew_19_name"], row["crew_20_name"]) == ("Hand 19", "Hand 20 | Hand 21 | Hand 22")


@pytest.mark.parametrize("value", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "＝1+1", "x;=1+1;y", 'x;"=1+1";y'])
def test_no_cell_is_a_formula(library, value):
    library.load(f"{{Name:{value}}}", name="\t=2+2\r=3.txt", shape="directory", kinds=["Entry"])
    data = library.exported("csv")
    assert data.startswith(b"\xef\xbb\xbf") and data.count(b"\r") == 2
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(data.decode()), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip(' \t"').startswith(("=", "+", "-", "@", "＝"))]
    assert csv_rows(data)[0]["name"].replace("'", "") == parquet_rows(library.exported("parquet"))[0]["name"] == value


def test_no_records_give_an_empty_table(library):
    assert csv_rows(library.exported("csv")) == parquet_rows(library.exported("parquet")) == []
    assert library.exported("csv").startswith(b"\xef\xbb\xbfrecord,kind,")
