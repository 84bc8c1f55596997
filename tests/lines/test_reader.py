import codecs
import random
from itertools import pairwise
from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin import InputError, Record
from kgplugin.documents import Document
from kgplugin.lines import JournalReader, read_examples, reader_for
from kgplugin.lines.assembly import bodies
from kgplugin.lines.evaluation import read_journals
from kgplugin.lines.values import find_values


def text_of(lines):
    return "\n".join(lines) + "\n"


def values(text, record):
    return {field.path: text[field.start : field.end] for field in record.fields}


def asserted(reader, text, labels):
    """For each publication that is sure enough to be written, whether it is cut rightly."""
    wanted = bodies(labels)
    return [(text.count("\n", 0, r.start), text.count("\n", 0, r.end) + 1) in wanted for r in reader.read(text).sure()]


def test_a_publication_has_its_headings_its_values_and_no_running_head(shape, page, saved):
    text = text_of(page[0])
    first, second, third = JournalReader(shape, read_examples(saved(*page), shape)).read(text).records
    assert values(text, first) == {
        "Notebook": "Caderno do Interior",
        "City": "Comarca de Itapiruna",
        "Title": "Vara de Família\ne Sucessões",
        "Subtitle": "Intimação",
        "Body": "\n".join(page[0][6:11]),
        "Body[2]": "documentos até 04/03/2031.",
        "CaseNumber": "0001234-56.2031.8.26.0100",
        "Date": "3 de março\nde 2031",
        "Date[2]": "04/03/2031",
        "Registration": "OAB/SC 12.345",
    }
    assert values(text, second)["Subtitle"] == "Intimação"
    assert list(values(text, third)) == ["Notebook", "City", "Title", "Body"]
    assert shape.check(first) == []


def test_stacked_headings_are_all_kept_and_a_city_may_stand_below_its_title(shape, saved):
    lines = ["Tribunal", "Lagoa Funda", "Diretoria", "Setor de Compras", "Aviso 1", "Jacutiara", "Aviso 2"]
    labels = ["ititle", "city", "isubtitle", "isubtitle", "iprocess", "city", "iprocess"]
    text = text_of(lines)
    first, second = JournalReader(shape, read_examples(saved(lines, labels), shape)).read(text).records
    assert values(text, first) == {
        "Title": "Tribunal",
        "City": "Lagoa Funda",
        "Subtitle": "Setor de Compras",
        "Heading": "Diretoria",
        "Body": "Aviso 1",
    }
    assert values(text, second) == {"Title": "Tribunal", "City": "Jacutiara", "Body": "Aviso 2"}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Nr: 914-35.2029.811.0001 e 914-35.2029.811.0001", ["914-35.2029.811.0001"]),
        ("Processo SEI nº 00012-\n00034567/2031-89.", ["00012-\n00034567/2031-89"]),
        ("autos n. 77/2031, Lei 8.666/1993, CNPJ 11.222.333/0001-44", ["77/2031"]),
        ("Processo 00012-00034567/2031-", []),
        ("Processo 0001234-56.2031.8.", []),
        ("Processo 0001234-56.2031.8.\n26.0100 (OAB: 12/ \nAC)", ["0001234-56.2031.8.\n26.0100", "OAB: 12/ \nAC"]),
        ("Processo 0001234- \n56.2031.8.26.0100", ["0001234- \n56.2031.8.26.0100"]),
        (
            "Processo 00012\n34-56.2031.8.26.01\n00, fls. 12\n914-35.2029.811.0001",
            ["00012\n34-56.2031.8.26.01\n00", "914-35.2029.811.0001"],
        ),
        (
            "Autos 0001234–56.2031.8.26.0100 e 00077771120308260100",
            ["0001234–56.2031.8.26.0100", "00077771120308260100"],
        ),
        ("Processo 00012.\n00034567/2031-89 e Processo 77/2031.\n12 dias", ["00012.\n00034567/2031-89", "77/2031"]),
        ("CAUSE NO. 77/2031, dated 3rd March, 2031", ["77/2031", "3rd March, 2031"]),
        ("SP012345 - NESTOR LOUZEDO, BELMIRA CALVEDO (4321/SC), REsp 4321/SP", ["SP012345", "4321/SC"]),
        ("em 1º de MAIO de 2031, 32/01/2031 e 05.06.2031.", ["1º de MAIO de 2031", "05.06.2031"]),
        ("OAB - SC1234-O (ADVOGADO), OAB:9.876-A/PR, OAB: Autor", ["OAB - SC1234-O", "OAB:9.876-A/PR"]),
        ("(OAB 4321/SP) A parte; OAB/RS nº 55.555 A ré", ["OAB 4321/SP", "OAB/RS nº 55.555"]),
    ],
)
def test_values_are_found_as_journals_print_them(text, wanted):
    assert [text[field.start : field.end] for field in find_values(text, [(0, len(text))])] == wanted


@given(st.lists(st.sampled_from(["PORTARIA Nº 1", "Vara Única", "texto 𝔞.", " ", "\n", "\n", "\f", "\u200b"])))
def test_lines_and_publications_point_at_their_characters(shape, parts):
    text, reader = "".join(parts), JournalReader(shape)
    printed = [text[line.start : line.end] for line in reader.lines(text)]
    assert printed == [line.strip() for line in text.split("\n") if line.replace("\u200b", "").strip()]
    ends = [offset for record in reader.read(text).records for offset in (record.start, record.end)]
    assert ends == sorted(set(ends))


def test_an_answer_holds_settles_its_like_and_serves_the_next_issue(shape, days):
    today, tomorrow = (text_of(lines) for lines, _ in days[:2])
    reader = JournalReader(shape)
    asked = next(line for line in reader.lines(today) if line.kind == "notebook")
    reader.teach(today, [Record(asked.start, asked.end, "ititle")], within=(asked.start, asked.end))
    assert asked._replace(kind="ititle", confidence=1.0) in reader.lines(today)
    copy = today.replace("2031", "2032")
    assert asked.start in [line.start for line in reader.lines(copy) if line.kind == "ititle"]
    assert len(reader.read(tomorrow).records) == len(JournalReader(shape).read(tomorrow).records)


def test_a_whole_publication_teaches_its_lines(shape, page, saved):
    text = text_of(page[0])
    publications = JournalReader(shape, read_examples(saved(*page), shape)).read(text).records
    reader = JournalReader(shape)
    reader.teach(text, publications, within=(0, len(text)))
    assert [line.kind for line in reader.lines(text)] == [label for label in page[1] if label != "blank"]
    with pytest.raises(InputError, match="unknown class 'Head'"):
        reader.teach(text, [Record(0, 5, "Head")])
    with pytest.raises(InputError, match="not a stretch of the text"):
        reader.teach(text, [Record(5, 5000, "city")])


def test_after_a_few_answers_most_publications_are_asserted_and_right(shape, corpus):
    """In a cipher, since the bundled model has learned from these issues."""
    issues = read_journals([corpus / "journals" / "tjmt"])["tjmt"]
    cipher = str.maketrans(ascii_letters, codecs.encode(ascii_letters, "rot13"))
    before = after = wanted = 0
    for lines, labels in issues:
        text, reader, asked = text_of(lines).translate(cipher), JournalReader(shape), set()
        before += sum(asserted(reader, text, labels))
        while len(asked) < 10 and (questions := reader.read(text).questions):
            start, end, guess, *_ = questions[0]
            assert start not in asked
            assert "\n" not in text[start:end]
            asked.add(start)
            reader.teach(text, [guess._replace(kind=labels[text.count("\n", 0, start)])], within=(start, end))
        after, wanted = after + sum(asserted(reader, text, labels)), wanted + labels.count("iprocess")
    assert wanted - after < (wanted - before) / 2


def test_with_no_labels_what_is_asserted_is_nearly_all_right(shape, corpus):
    for issues in read_journals([corpus / "journals"]).values():
        right = [cut for lines, labels in issues for cut in asserted(JournalReader(shape), text_of(lines), labels)]
        assert len(right) > 50
        assert sum(right) > 0.99 * len(right)


def test_the_labels_of_one_journal_leave_another_as_it_was(shape, corpus, caplog):
    text = (corpus / "journals" / "tjmt" / "2019-12-18.txt").read_text(encoding="utf-8")
    other = read_examples(corpus / "journals" / "dodf" / "2020-01-03.labels", shape)
    assert reader_for(Document(text), shape, other).read(text) == JournalReader(shape).read(text)
    assert "of another journal" in caplog.text


def test_labels_that_share_no_line_with_the_issue_are_used_if_they_fit(shape, saved, caplog):
    chance = random.Random(0)

    def words(count):
        return " ".join("".join(chance.choices("aeioulmnrst", k=6)) for _ in range(count))

    def issue():
        return [line for _ in range(200) for line in (f"Zaak {words(3)}", words(10), words(9))]

    examples, text = read_examples(saved(issue(), ["iprocess", "process", "process"] * 200), shape), text_of(issue())
    assert len(reader_for(Document(text), shape, examples).read(text).sure()) == 200
    assert len(reader_for(Document(text), shape).read(text).sure()) < 100
    assert not caplog.text


def test_a_publication_of_doubtful_extent_is_asked_about_and_not_asserted(shape, days):
    rng, (lines, labels) = random.Random(0), days[0]
    garbled = ["".join(rng.sample(line, len(line))) for line in lines]
    text = text_of([*lines, *(line for line, label in zip(garbled, labels, strict=True) if label != "nil")])
    reading = JournalReader(shape).read(text)
    assert 0 < len(reading.sure()) < len(reading.records)
    assert all(record.confidence >= 0.7 and "Body" in values(text, record) for record in reading.sure())
    assert reading.questions


def test_a_damaged_kept_model_is_trained_again(shape, days, saved, cache):
    lines, labels = (part * 3 for part in days[0])
    examples, text = read_examples(saved(lines, labels), shape), text_of(days[1][0])
    reading = JournalReader(shape, examples).read(text)
    (kept,) = cache.iterdir()
    kept.write_bytes(b"\x80\x04 not JSON")
    assert JournalReader(shape, examples).read(text) == reading
    assert kept.read_text().startswith('{"format":4')


@pytest.mark.parametrize(
    "write",
    [
        lambda labels: "\r\n".join(labels).encode("utf-16"),
        lambda labels: "".join(f" {label.upper()}\t\n" for label in labels).encode("utf-8-sig"),
        lambda labels: ("\n".join(labels).replace("blank", "") + "\n\n\n").encode(),
    ],
)
def test_labels_as_people_save_them_read_the_same(shape, page, saved, write):
    path = saved(*page)
    clean = read_examples(path, shape)
    path.write_bytes(write(page[1]))
    assert read_examples(path, shape) == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda labels: labels[:-2], r"issue\.labels, line 17: this line has no label \(16 labels for 18 lines\)"),
        (lambda labels: [*labels, "nil"], r"issue\.labels, line 19: this line is past the end"),
        (lambda labels: [*labels[:2], "town", *labels[3:]], r"issue\.labels, line 3: unknown class 'town'"),
    ],
)
def test_wrong_labels_are_refused_by_line(shape, page, saved, change, message):
    with pytest.raises(InputError, match=message):
        read_examples(saved(page[0], change(page[1])), shape)


@pytest.mark.parametrize(
    ("change", "way"),
    [
        (lambda labels: ["nil", *labels[:-1]], "late"),
        (lambda labels: [*labels[1:], "process"], "early"),
        (lambda labels: [*labels[:100], *labels[101:], "process"], "early"),
    ],
)
def test_labels_a_line_out_of_step_are_refused(shape, days, saved, change, way):
    for lines, labels in days:
        with pytest.raises(InputError, match=rf"issue\.labels: from about line \d+ .* one line too {way}"):
            read_examples(saved(lines, change(labels)), shape)


def test_labels_that_start_each_publication_a_line_later_by_convention_are_taken(shape, days, saved):
    lines, labels = days[0]
    later = [
        "isubtitle" if label == "iprocess" else "iprocess" if before == "iprocess" else label
        for before, label in pairwise(["nil", *labels])
    ]
    assert read_examples(saved(lines, later), shape)


def test_a_right_answer_seldom_leaves_more_lines_wrong(shape, corpus):
    worse = []
    for (lines, labels), *_ in read_journals([corpus / "journals" / "dodf", corpus / "journals" / "tjmt"]).values():
        text, right = text_of(lines), [label for line, label in zip(lines, labels, strict=True) if line.strip()]
        read = JournalReader(shape).lines(text)
        wrong = sum(line.kind != label for line, label in zip(read, right, strict=True))
        for line, label in sorted(zip(read, right, strict=True), key=lambda pair: pair[0].confidence)[:8]:
            reader = JournalReader(shape)
            reader.teach(text, [line._replace(kind=label)], within=(line.start, line.end))
            worse.append(sum(now.kind != label for now, label in zip(reader.lines(text), right, strict=True)) > wrong)
    assert sum(worse) <= 1
