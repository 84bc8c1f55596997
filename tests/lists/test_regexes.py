import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import Field, ListReader, Record
from kgplugin.lists.labels.inline import parse_labelled
from kgplugin.lists.regexes import regexes_of
from kgplugin.lists.regexes.record_types import group_names

CHILDREN = """\
<C><No>1</No>. <Name>Ann</Name>, b. <Birth.Date>1772</Birth.Date>.</C>
<C><No>2</No>. <Name>Caleb Hale</Name>. b. <Birth.Date>1774</Birth.Date>.</C>
<C><No>3</No>. <Name>Ruth</Name>, b. <Birth.Date>1775</Birth.Date>.</C>
<C><No>4</No>. <Name>Amos</Name>, b. <Birth.Date>1777</Birth.Date>.</C>
<C><No>5</No>. <Name>Lydia</Name>, h. <Birth.Date>1779</Birth.Date>.</C>
<C><No>6</No>. <Name>Silas</Name>, who went west in the year of the flood, m. <Wife[2].Name>Mercy</Wife[2].Name>.</C>
"""


def printed(record):
    return sorted((field.path, field.start, field.end) for field in record.fields if not field.inferred)


def covered(text, records):
    """Run the regexes as a user would, both ways. No match may differ from the reader."""
    wanted, spans = {record[:2]: record for record in records}, []
    for made in regexes_of(text, records):
        compiled, found = regex.compile(made.pattern), set()
        assert made.pattern.isprintable()

        def fields(match, offset=0, made=made):
            return sorted((path, *(at + offset for at in match.span(name))) for name, path in made.groups.items())

        for match in compiled.finditer(text):
            assert (made.kind, fields(match)) == (wanted[match.span()].kind, printed(wanted[match.span()]))
            found.add(match.span())
        for span, record in wanted.items():
            match = compiled.fullmatch(text[slice(*span)])
            assert fields(match, record.start) == printed(record) if match else span not in made.records
        assert set(made.records) <= found
        spans += made.records
    assert len(spans) == len(set(spans))
    return len(spans)


def test_a_type_has_one_regex_with_the_ocr_variants_that_were_seen():
    text, records = parse_labelled(CHILDREN, ["C"])
    born, married = regexes_of(text, records)
    assert (len(born.records), len(married.records)) == (5, 1)
    assert r"[,.] [bh]\. " in born.pattern
    assert regex.fullmatch(born.pattern, "9. Zeb Ward. h. 1801.")["Name"] == "Zeb Ward"
    assert not regex.fullmatch(born.pattern, "9. Zeb, b. 801.")
    assert married.groups == {"No": "No", "Name": "Name", "Wife_2_Name": "Wife[2].Name"}
    assert "west" not in married.pattern
    assert covered(text, records) == 6


def test_what_only_looks_like_a_record_is_not_matched():
    alike = (
        "Errata\n7. Abel, b. 1780.\n<C><No>8</No>. <Name>Abel</Name>, b. <Birth.Date>1781</Birth.Date>.\nHe left.</C>\n"
    )
    assert covered(*parse_labelled(CHILDREN + alike, ["C"])) == 7


def test_the_same_words_read_in_two_ways_are_not_covered():
    assert covered(*parse_labelled("<C><Born>1772</Born></C>\n<C><Died>1772</Died></C>\n", ["C"])) == 0


def test_group_names_are_distinct():
    paths = ["Marriage[2].Spouse.Name", "Residence", "Residence", "Given name", "2nd"]
    assert [*group_names(paths)] == ["Marriage_2_Spouse_Name", "Residence", "Residence__2", "Given_name", "_2nd"]


def test_a_near_miss_with_many_loose_fields_fails_at_once():
    rows = (" ".join(f"<F{at}>{' '.join(['ab'] * size)}</F{at}>" for at in range(40)) for size in (1, 5))
    text, records = parse_labelled("".join(f"<C>{row}.</C>\n" for row in rows), ["C"])
    for made in regexes_of(text, records):
        assert not regex.search(made.pattern, "ab " * 120 + "!", timeout=20)


PIECES = st.text("Aaé1 .,-]^\\|(*#{&~\n\t\f\u00ad中", max_size=6)


@given(st.lists(st.lists(st.tuples(PIECES, PIECES), min_size=1, max_size=3), max_size=8))
def test_no_characters_give_a_wrong_field(rows):
    text, records = "", []
    for row in rows:
        start, fields = len(text), []
        for path, (value, delimiter) in zip("ABC", row, strict=False):
            fields.append(Field(path, len(text), len(text) + len(value.strip() or "x")))
            text += (value.strip() or "x") + delimiter
        records.append(Record(start, len(text), "Entry", tuple(fields)))
        text += "\n"
    assert covered(text, records) or len(records) != 1


@pytest.mark.parametrize(
    ("shape", "name"),
    [("family", "families/horton-ocr"), ("family", "books/stephens"), ("directory", "directories/bottin1-1820")],
)
def test_real_books_are_covered(corpus, shape, name):
    text = (corpus / f"{name}.txt").read_text(encoding="utf-8")
    records = ListReader.bundled(shape).read(text).records
    assert records
    assert covered(text, records) > 0.98 * len(records)
