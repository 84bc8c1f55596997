"""The teaching loop: questions, answers, and a history in which any step can be undone and redone."""

import random
from contextlib import suppress
from pathlib import Path

import pyoxigraph as ox
import pytest

from kgplugin import Field, InputError, KnowledgeGraph, Record, Shape, open_document
from kgplugin.examples import Example
from kgplugin.records import Question

FERRYMAN = "\nOf the ferryman nothing is known but that they called him Old Tobit.\n"
CREW = """\
CREW OF THE PETREL
1. Amos Hale, aged 24, of Eastwick.
2. Caleb Oakes, aged 31, of Millbrook; d. 1802.
3. Silas Dunmore, aged 19, of Eastwick.
4. Josiah Ash, aged 44, of Ashby; d. 1799.
"""
DEATHS = ("1802", "1799")


class Book:
    """A loaded document, in which a test names things by their words."""

    def __init__(self, kg, file, shape="family"):
        self.kg, self.graph = kg, kg.load(file, shape).graph
        self.session, self.text = kg.session(self.graph), kg.document(self.graph).text

    def span(self, words, after=""):
        start = self.text.index(words, self.text.index(after))
        return start, start + len(words)

    def stored(self, words):
        start = self.text.index(words)
        for stored in self.kg.records(self.graph, doubtful=True):
            if stored.record.start <= start < stored.record.end:
                return stored
        raise InputError(f"no record has {words}")

    def label(self, kind, path, words, after="", whole=False, grow=False):
        span = self.span(words, after)
        example = Example.of(self.text, [Record(*span, kind, (Field(path, *span),))], None if whole else span)
        return self.session.teach(example, grow=grow).step.id

    def put_mercy_under(self, parent):
        """As the page does, which gives the whole record with its parent."""
        values = {"ChildNumber": "iii", "Name": "Mercy Ann", "Birth.Date": "Sept. 8, 1803"}
        fields = tuple(Field(path, *self.span(words, "iii. Mercy")) for path, words in values.items())
        told = Record(fields[0].start, fields[-1].end, "Child", fields, self.text.index(parent))
        return self.session.teach(Example.of(self.text, [told])).step.id

    def correct(self, kind, *records, **value):
        return self.kg.correct(kind, *(self.stored(words).iri for words in records), **value).id

    def facts(self):
        return set(self.kg.triples(self.graph))

    def checked(self):
        return {stored.record.start for stored in self.kg.records(self.graph) if stored.checked}

    def history(self):
        return [step.words for step in self.session.history() if not step.undone]

    def parents(self, name):
        return {row["parentName"] for row in self.kg.query("children", childName=name)}


@pytest.fixture
def thornbury(memory, book):
    book.write_text(book.read_text() + FERRYMAN)
    return Book(memory, book)


@pytest.fixture
def crew(memory, tmp_path):
    """A new kind of list, taught before it is loaded."""
    (file := tmp_path / "crew.txt").write_text(CREW)
    values = {"No": "1", "Sailor": "Amos Hale", "Age": "24", "Home": "Eastwick"}
    fields = tuple(Field(path, at := CREW.index(words), at + len(words)) for path, words in values.items())
    first = Example.of(CREW, [Record(fields[0].start, fields[-1].end + 1, "Hand", fields)])
    memory.session(open_document(file), Shape.empty("crew")).teach(first, grow=True)
    return Book(memory, file, "crew")


def death_question(crew):
    return next(question for question in crew.kg.questions() if CREW[question.start : question.end] in DEATHS)


def test_an_answer_is_previewed_and_then_its_facts_follow_at_once(crew, everything):
    kg, question = crew.kg, death_question(crew)
    assert (question.kind, question.graph) == ("label", crew.graph)
    assert kg.questions("crew.txt") == kg.questions()
    answer = [question.guess._replace(fields=(Field("Died", question.start, question.end),))]
    before = everything(kg)
    with pytest.raises(InputError, match="no blank Died"):
        kg.answer(question, answer)
    foreseen = crew.session.preview(question, answer, grow=True)
    assert everything(kg) == before

    outcome = kg.answer(question, answer, grow=True)
    year = CREW[question.start : question.end]
    assert outcome.changed == foreseen != []
    assert outcome.step.words == crew.history()[0] == f"gave “{year}” as Died, and added Died"
    assert year in {row["value"] for row in kg.query("provenance")}
    assert question.spans not in [asked.spans for asked in kg.questions()]
    crew.session.undo()
    assert kg.find_shape("crew").blank("Hand", "Died") is None


def test_yes_accepts_the_guess_and_no_leaves_it_out(thornbury):
    span, asked = thornbury.span("1773"), thornbury.kg.questions
    question = Question(*span, Record(*span, "Child", (Field("Burial.Date", *span),)), graph=thornbury.graph)
    for answer, events in ((True, ["burial"]), (False, [])):
        thornbury.kg.answer(question, answer)
        assert [row["event"] for row in thornbury.kg.query("people-by-year", year=1773)] == events
    with pytest.raises(InputError, match="no is not enough"):
        thornbury.kg.answer(question._replace(guess=None), False)
    with pytest.raises(InputError, match="list of records"):
        thornbury.kg.answer(question, question.guess)
    with pytest.raises(InputError, match="another text"):
        thornbury.kg.answer(question._replace(document="0" * 32), True)
    assert span not in [question.spans[0] for question in asked()]


def test_questions_are_of_every_document_or_of_one(crew, thornbury):
    each = [crew.kg.questions(graph) for graph in (crew.graph, thornbury.graph)]
    assert each[0]
    for graph, questions in zip((crew.graph, thornbury.graph), each, strict=True):
        assert [question for question in crew.kg.questions() if question.graph == graph] == questions


def test_a_corrected_value_and_an_added_person_are_undone_from_under_a_check(thornbury):
    before = thornbury.facts()
    steps = [
        thornbury.correct("value", "iii. Amos", path="Birth.Date", value="1771"),
        thornbury.correct("value", "iii. Amos", path="Death.Date", value=""),
        thornbury.label("Head", "Name", "Old Tobit", whole=True),
    ]
    thornbury.correct("check", "iii. Amos")
    thornbury.correct("check", "Old Tobit")
    after = thornbury.facts()
    for step in steps:
        assert thornbury.session.undo(step).changed
    assert thornbury.facts() == before
    assert thornbury.checked() == {thornbury.text.index("iii. Amos")}
    for _ in steps:
        thornbury.session.redo()
    assert (thornbury.facts(), len(thornbury.checked())) == (after, 2)


def test_a_check_does_not_hide_an_earlier_answer_that_is_redone(thornbury):
    thornbury.session.undo(thornbury.label("Child", "Burial.Date", "1773"))
    thornbury.correct("check", "iii. Amos")
    thornbury.session.redo()
    assert [row["event"] for row in thornbury.kg.query("people-by-year", year=1773)] == ["burial"]


def test_what_was_done_to_an_added_person_goes_with_them(thornbury):
    before, added = thornbury.facts(), thornbury.label("Head", "Name", "Old Tobit", whole=True)
    thornbury.correct("value", "Old Tobit", path="Name", value="Tobias")
    thornbury.correct("move", "iii. Amos", "Old Tobit")
    thornbury.session.undo(added)
    assert thornbury.facts() == before


def test_nothing_is_asked_about_a_deleted_record(crew):
    for words in ("2. Caleb", "4. Josiah"):
        crew.correct("delete", words)
    assert {CREW[question.start : question.end] for question in crew.kg.questions()}.isdisjoint(
        [*DEATHS, "1802", "1799"]
    )


def test_the_history_of_store_format_1_is_undone_and_redone():
    """The workbench of 0.1.0 wrote this store, and was killed before it wrote the facts of the last answer."""
    store = ox.Store()
    store.load(path=Path(__file__).with_name("format-1-workbench.nq"))
    kg = KnowledgeGraph(store)
    kg.catch_up()
    session = kg.session("crew.txt")

    def values():
        return {row["corrected"] or row["value"] for row in kg.query("provenance")}

    died, check, age, blank, first, *earlier_blanks = session.history()
    verbs = [step.words.split()[0] for step in (died, check, age, blank, first)]
    assert verbs == ["gave", "checked", "set", "added", "filled"]
    assert {"1802", "42"} <= values()
    session.undo(age.id)
    assert ("42" in values(), "24" in values()) == (False, True)
    session.undo(died.id)
    session.undo(blank.id)
    assert session.shape().paths("Hand") == ("Sailor", "Age")
    session.redo(blank.id)
    session.redo()
    assert "1802" in values()
    with pytest.raises(InputError, match="you later added Age"):
        session.undo(earlier_blanks[-1].id)


def test_dropping_a_document_discards_its_undone_steps(thornbury):
    thornbury.session.undo(thornbury.correct("delete", "iii. Amos"))
    thornbury.session.undo(thornbury.label("Head", "Name", "Old Tobit", whole=True))
    thornbury.kg.drop(thornbury.graph)
    assert not thornbury.kg.query('ASK { ?node ?property ?value FILTER(REGEX(STR(?value), "Tobit|Amos")) }')


def test_a_session_ends_when_its_text_is_replaced(thornbury, book):
    book.write_text("PREFACE\n\n" + book.read_text())
    thornbury.kg.load(book)
    with pytest.raises(InputError, match="loaded meanwhile"):
        thornbury.label("Child", "Burial.Date", "1773")
    assert thornbury.kg.examples() == []


def test_a_step_is_undone_once(thornbury):
    first = thornbury.correct("delete", "iii. Amos")
    thornbury.correct("delete", "iv. Lydia")
    assert thornbury.session.undo(first).step.words.startswith("deleted “iii. Amos")
    with pytest.raises(InputError, match="no such step to undo"):
        thornbury.session.undo(first)
    assert [words[:18] for words in thornbury.history()] == ["deleted “iv. Lydia"]


def test_undoing_a_repeated_answer_leaves_the_first(thornbury):
    thornbury.label("Child", "Burial.Date", "1773")
    once = thornbury.facts()
    thornbury.label("Child", "Burial.Date", "1773")
    assert thornbury.session.undo().changed == []
    assert (thornbury.facts(), len(thornbury.history())) == (once, 1)


def test_the_later_of_a_move_and_an_answer_gives_the_parent(thornbury):
    thornbury.correct("move", "iii. Mercy Ann", "1. Josiah")
    thornbury.put_mercy_under("2. Caleb")
    assert "Caleb Thornbury" in thornbury.parents("Mercy Ann")
    thornbury.session.undo()
    assert "Caleb Thornbury" not in thornbury.parents("Mercy Ann")


def test_other_words_chosen_later_overrule_a_corrected_value(thornbury):
    thornbury.correct("value", "iii. Amos", path="Death.Date", value="1774")
    thornbury.label("Child", "Burial.Date", "1773")
    assert thornbury.kg.query("people", name="Amos")[0]["death"] is None
    thornbury.session.undo()
    assert thornbury.kg.query("people", name="Amos")[0]["death"] == "1774"


def test_undoing_a_move_leaves_no_circle(thornbury):
    before = thornbury.facts()
    freed = thornbury.correct("move", "iii. Amos")
    thornbury.correct("move", "1. Josiah", "iii. Amos")
    thornbury.session.undo(freed)
    assert thornbury.facts() == before


def test_undo_stays_within_its_document(thornbury, invent):
    other = Book(thornbury.kg, invent("other.txt", 1))
    thornbury.session.add("Child", "Ship")
    with pytest.raises(InputError, match="nothing to undo"):
        other.session.undo()
    other.session.add("Child", "Port")
    untouched = other.facts()
    assert thornbury.session.undo().step.words == "added Ship"
    assert {"Ship", "Port"} & set(thornbury.session.shape().paths("Child")) == {"Port"}
    assert (other.facts(), other.history()) == (untouched, ["added Port"])


def test_an_undo_that_a_later_step_rests_on_is_refused(thornbury, everything):
    will = thornbury.session.add("Child", "Will", nested=True).step.id
    witness = thornbury.session.add("Child", "Will.Witness").step.id
    thornbury.label("Child", "Will.Witness", "Silas Underhill")
    before = everything(thornbury.kg)
    with pytest.raises(InputError, match="you later added Will › Witness"):
        thornbury.session.undo(will)
    with pytest.raises(InputError, match="“Silas Underhill” uses this blank"):
        thornbury.session.undo(witness)
    assert everything(thornbury.kg) == before


def test_deferred_facts_are_written_by_whoever_catches_up(thornbury):
    before, thornbury.session = thornbury.facts(), thornbury.kg.session(thornbury.graph, defer=True)
    thornbury.label("Head", "Name", "Old Tobit", whole=True)
    assert thornbury.facts() == before
    KnowledgeGraph(thornbury.kg.backend).catch_up()
    assert thornbury.kg.query("people", name="Old Tobit")


def test_the_review_queue_has_the_implausible_first_and_the_checked_last(memory, book):
    book.write_text(book.read_text().replace("d. 1773", "d. 1713"))
    first = memory.review(memory.load(book).graph)[0]
    assert first.problems == ["Amos: born in 1772 and died in 1713"]
    memory.correct("check", first.iri)
    assert memory.review(book.name)[-1].iri == first.iri


def test_every_kind_of_store_keeps_the_history(kg, book):
    graph = kg.load(book, keep_text=True).graph
    thornbury = Book(kg, book)
    before = thornbury.facts()
    thornbury.label("Child", "Lost", "1773", grow=True)
    thornbury.correct("delete", "iv. Lydia")
    after, session = thornbury.facts(), KnowledgeGraph(kg.backend).session(graph)
    undone = [session.undo().step.id for _ in range(2)]
    assert (thornbury.facts(), kg.examples(), kg.corrections()) == (before, [], [])
    assert [session.redo().step.id for _ in range(2)] == undone[::-1]
    assert thornbury.facts() == after


STEPS = [
    lambda book: book.label("Head", "Name", "Old Tobit", whole=True),
    lambda book: book.label("Child", "Burial.Date", "1773"),
    lambda book: book.label("Child", "Baptism.Date", "1773"),
    lambda book: book.label("Child", "Ship", "Eastwick", after="iv. Lydia", grow=True),
    lambda book: book.put_mercy_under("1. Josiah"),
    lambda book: book.session.add("Head", "Regiment").step.id,
    lambda book: book.session.remove("Head", "Occupation").step.id,
    lambda book: book.correct("value", "iii. Amos", path="Birth.Date", value="1771"),
    lambda book: book.correct("value", "iii. Amos", path="Birth.Date", value=""),
    lambda book: book.correct("value", "Old Tobit", path="Name", value="Tobias"),
    lambda book: book.correct("check", "iii. Amos"),
    lambda book: book.correct("check", "Old Tobit"),
    lambda book: book.correct("move", "iii. Amos", "Old Tobit"),
    lambda book: book.correct("move", "iii. Mercy Ann"),
    lambda book: book.correct("move", "2. Caleb", "iii. Mercy Ann"),
    lambda book: book.correct("delete", "ii. Hannah"),
    lambda book: book.correct("different", "i. Caleb", "2. Caleb"),
]


@pytest.mark.parametrize("seed", [0, 1, 2, 7, 19, 39])
def test_any_steps_and_undos_leave_the_store_that_the_remaining_steps_build(thornbury, book, seed):
    pick, taken, undone = random.Random(seed), {}, set()
    for _ in range(30):
        with suppress(InputError):  # a step on a record that is not there, or one that a later step rests on
            if not taken or pick.random() < 0.6:
                take = pick.choice(STEPS)
                taken[take(thornbury)] = take
            else:
                step = pick.choice([*taken])
                (thornbury.session.redo if step in undone else thornbury.session.undo)(step)
                undone ^= {step}
    remaining = [step for step in taken if step not in undone]
    assert [step.id for step in reversed(thornbury.session.history()) if not step.undone] == remaining
    assert undone
    assert remaining

    revivable = {made.id for made in thornbury.kg.corrections() if made.kind != "check"}
    built = Book(KnowledgeGraph(ox.Store()), book)
    for step in remaining:
        try:
            taken[step](built)
        except InputError:  # a correction whose record a later answer brings back holds again, unless it is a check
            if step in revivable:
                thornbury.session.undo(step)
    assert thornbury.session.shape() == built.session.shape()
    assert thornbury.facts() == built.facts()
    assert thornbury.checked() == built.checked()
