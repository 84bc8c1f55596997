import pytest
from lists.outlines import outline, taught, values

from kgplugin import Field, ListReader, Record, load_shape
from kgplugin.shapes import parse_shape

WRECKS = """\
<Entry><Ship>Petrel</Ship>, <Tons>240</Tons> tons; master <Master>Amos Hale</Master>.</Entry>
Osprey, 310 tons; master Caleb Oakes; sold 1824.
Curlew, 185 tons; master Silas Crane; sold 1830.
Gannet, 275 tons (a prize); master Levi Frome.
Plover, 420 tons; master Henry Budd; sold 1836.
Heron, 150 tons; master John Pell; sold 1841.
"""
FAMILY = """\
7. Enoch Pike, b. 1760; m. Ruth Hale. Children:
1. Enoch, b. 1785; conf. 1799.
2. Ruth, b. 1787; conf. 1801; d. 1850.
3. Aaron, b. 1790; conf. 1804.
4. Lydia, b. 1793; conf. 1808; m. John Frome.
"""


def answer(reader, text, words, path=None, kind="Entry"):
    """Say that the first place with these words is a field, or no value."""
    span = text.index(words), text.index(words) + len(words)
    reader.teach(text, [Record(*span, kind, (Field(path, *span),) if path else ())], within=span)
    return reader.read(text)


def asked(text, reading):
    return [text[question.start : question.end] for question in reading.questions]


def column(text, reading, path):
    return [values(text, record).get(path) for record in reading.sure()]


def test_the_commonest_unknown_field_is_asked_about_first_and_once():
    text, reader = taught(WRECKS)
    reading = reader.read(text)
    first, *others = asked(text, reading)
    assert first.removeprefix("sold ") in ("1824", "1830", "1836", "1841")
    assert reading.questions[0].reach == 4
    assert not any("18" in span for span in others)


def test_one_answer_names_a_new_field_everywhere_and_settles_it():
    text, reader = taught(WRECKS)
    reading = answer(reader, text, "1824", "Sold")
    assert column(text, reading, "Sold") == [None, "1824", "1830", None, "1836", "1841"]
    assert not any("18" in span for span in asked(text, reading))


def test_nothing_is_an_answer_that_settles_its_like():
    text, reader = taught(WRECKS)
    reading = answer(reader, text, "sold 1824")
    assert {field.path for record in reading.records for field in record.fields} == {"Ship", "Tons", "Master"}
    assert len(reading.sure()) == 6
    assert not any("18" in span for span in asked(text, reading))


def test_a_date_after_an_unknown_cue_is_asked_about_and_not_asserted():
    reading = ListReader.bundled("family").read(FAMILY)
    assert column(FAMILY, reading, "Death.Date") == [None, None, "1850", None, None]
    assert {"1799", "1801", "1804", "1808"} & set(asked(FAMILY, reading))


@pytest.mark.parametrize("path", ["Baptism.Date", None])
def test_an_unknown_cue_is_asked_about_once(path):
    reading = answer(ListReader.bundled("family"), FAMILY, "1799", path, "Child")
    assert not {"1799", "1801", "1804", "1808"} & set(asked(FAMILY, reading))


def test_a_known_field_is_learned_in_a_new_wording():
    reading = answer(ListReader.bundled("family"), FAMILY, "1799", "Baptism.Date", "Child")
    assert column(FAMILY, reading, "Baptism.Date") == [None, "1799", "1801", "1804", "1808"]


def test_a_new_field_grows_the_shape_which_can_be_saved():
    reader = ListReader.bundled("family")
    reading = answer(reader, FAMILY, "1799", "Confirmation.Date", "Child")
    assert column(FAMILY, reading, "Confirmation.Date") == [None, "1799", "1801", "1804", "1808"]
    assert column(FAMILY, reading, "Death.Date") == [None, None, "1850", None, None]
    assert parse_shape(reader.shape.to_turtle(), "family").blank("Child", "Confirmation.Date")
    assert not load_shape("family").blank("Child", "Confirmation.Date")


@pytest.mark.parametrize(("words", "path"), [("1850", "Burial.Date"), ("From", "Residence"), ("1850", None)])
def test_an_answer_holds_to_the_character_against_the_reader_s_own_view(words, path):
    reading = answer(ListReader.bundled("family"), FAMILY, words, path, "Child")
    start, end = FAMILY.index(words), FAMILY.index(words) + len(words)
    there = [field for record in reading.records for field in record.fields if field.start < end and start < field.end]
    assert there == ([Field(path, start, end)] if path else [])
    assert column(FAMILY, reading, "Name") == ["Enoch Pike", "Enoch", "Ruth", "Aaron", "Lydia"]
    assert not any(question.start < end and start < question.end for question in reading.questions)


def test_a_line_that_is_called_prose_gives_no_record():
    reader, start = ListReader.bundled("family"), FAMILY.index("4. Lydia")
    reader.teach(FAMILY, [], within=(start, len(FAMILY)))
    assert column(FAMILY, reader.read(FAMILY), "Name") == ["Enoch Pike", "Enoch", "Ruth", "Aaron"]


def test_an_example_can_be_taken_back():
    reader = ListReader.bundled("family")
    before = outline(FAMILY, reader.read(FAMILY).records)
    assert outline(FAMILY, answer(reader, FAMILY, "1850", "Burial.Date", "Child").records) != before
    reader.examples.pop()
    assert outline(FAMILY, reader.read(FAMILY).records) == before


def test_there_is_asked_about_when_it_has_nothing_to_refer_to():
    text = FAMILY.replace("m. John", "m. there 1815, John")
    reading = ListReader.bundled("family").read(text)
    assert "Marriage.Place" not in values(text, reading.records[-1])
    assert "there" in asked(text, reading)


def test_questions_are_short_are_not_repeated_and_run_out(corpus):
    text, reader = (corpus / "families" / "ely-ocr.txt").read_text("utf-8"), ListReader.bundled("family")
    text, seen = f"{text}\n\n{FAMILY}", []
    while questions := reader.read(text).questions:
        start, end, guess, *_ = questions[0]
        assert len(text[start:end].split()) <= 12
        assert not any(start < other_end and other_start < end for other_start, other_end in seen)
        assert len(seen) < 20
        seen.append((start, end))
        reader.teach(text, [guess] if guess else [], within=(start, end))
    assert seen
