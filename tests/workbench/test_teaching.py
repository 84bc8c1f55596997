import re

from playwright.sync_api import expect

from kgplugin import Shape
from kgplugin.store import KnowledgeGraph
from kgplugin.store.catalogue.examples import quotation
from kgplugin.web.server import Server

GRAVES = """\
𝔗𝔥𝔢 𝔜𝔞𝔯𝔡 🪦🪦 <img src=x onerror="document.title='ran'"> </script><b>

Row 1: 𐐔𐐯𐑅 Ames, aged 61, stone.
Row 2: Lucy Bell, aged 7, slate.
Row 3: Owen Carr, aged 45, stone.
Row 4: Edith Dale, aged 80, wood.
"""
JOURNAL = """\
PREFEITURA MUNICIPAL DE VILA SERENA

SECRETARIA MUNICIPAL DE OBRAS
AVISO DE LICITAÇÃO
O Município torna público que fará pregão para a compra de tijolos,
no dia 12 de maio de 2021, na sala de reuniões da Prefeitura.

EXTRATO DE CONTRATO
Contrato nº 7/2021. Objeto: conserto da ponte do Riacho Manso.
Vigência de doze meses a contar da assinatura.
"""


def taught(user, shape):
    return {field.path: user.text[field.start : field.end] for field in user.kg.examples(shape)[-1].records[0].fields}


def test_the_keyboard_is_enough_and_offsets_count_code_points(user, write):
    user.add(write(GRAVES, "<i>yard.txt"), "Another list", entry="Grave")
    assert user.page.locator(".screen").text_content() == GRAVES
    for name in ("Name", "Age"):
        user.press("b")
        user.page.keyboard.type(f"{name}\n")
        expect(user.page.get_by_role("button", name=f"{name}: empty")).to_be_visible()
    user.press("ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight", "Shift+ArrowRight", " ")
    user.press("ArrowRight", "ArrowRight", "f", "Enter", "Enter")
    assert taught(user, "grave") == {"Name": "𐐔𐐯𐑅 Ames", "Age": "61"}
    assert quotation(user.kg.examples("grave")[0]) == "Row 1: 𐐔𐐯𐑅 Ames, aged 61, stone."
    expect(user.word(GRAVES.index("Edith"))).to_have_attribute("title", re.compile("^Name"))

    user.follow("Explore")
    user.follow(re.compile("𐐔𐐯𐑅 Ames"))
    user.follow("Where Age is printed")
    assert user.page.locator(".screen .asked").text_content() == "61"

    user.visit()
    user.follow("Teach")
    user.press("z")
    expect(user.page.locator(".effect")).to_contain_text("Undone: filled in “Row 1")
    user.press("z")
    assert (user.kg.examples("grave"), user.kg.find_shape("grave").paths("Grave")) == ([], ("Name",))


def test_a_form_grows_with_nesting_and_roles(user, sample):
    user.open(sample)
    user.follow("Form")
    user.click("Add a blank to Head")
    user.add_blank("Will", "Other blanks: a thing such as a marriage", several=True)
    user.click("Add a blank to Will")
    user.add_blank("Witness", "Other blanks: a thing such as a marriage")
    user.click("Add a blank to Will › Witness")
    user.add_blank("Standing", "A role, such as child or widow", choices="Kin, Neighbour", several=True)
    user.click("Remove Occupation")
    shape = user.kg.find_shape("family")
    assert [*shape.blank("Child", "Will[2].Witness.Standing").choices] == ["Kin", "Neighbour"]
    assert shape.blank("Head", "Occupation") is None

    user.follow("Teach")
    user.select("Amos", after="iii.")
    user.page.get_by_role("checkbox", name="Neighbour").check()
    user.page.get_by_role("radio", name="Male", exact=True).check()
    user.click("Save")
    chosen = {field.path: field.value for field in user.kg.examples("family")[-1].records[0].fields if field.value}
    assert chosen == {"Will.Witness.Standing": "Neighbour", "Sex": "Male"}


def test_a_half_filled_form_is_not_left_unasked(user, sample):
    user.open(sample)
    user.select("Amos", after="iii.")
    user.click("Burial › Date")
    user.select("1773")
    with user.page.expect_event("dialog") as asked:
        user.page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_a_journal_is_taught_line_by_line(user, write):
    user.open(write(JOURNAL), "journal")
    user.select("Vigência")
    user.press("5")
    expect(user.page.locator(".effect")).to_contain_text("That answer changed")
    expect(user.word(JOURNAL.index("Vigência"))).to_have_attribute("data-class", "Publication")
    user.follow("History")
    expect(user.page.get_by_role("table")).to_contain_text("da assinatura.”: first line of a publication")
    user.visit("explore?words=vigencia")
    user.follow(re.compile("^Vigência de doze meses"))
    expect(user.page.get_by_role("article")).to_have_text("Vigência de doze meses a contar da assinatura.")


def answer_about_amos(user):
    user.select("Amos", after="iii.")
    user.select("1773")
    user.click("Burial › Date")
    user.press("Enter")


def test_no_client_sees_facts_from_before_an_answer(user, sample):
    user.open(sample)
    answer_about_amos(user)
    assert [row["event"] for row in user.rows("people-by-year", year="1773")] == ["burial"]
    user.press("z")
    assert [row["event"] for row in user.rows("people-by-year", year="1773")] == ["death"]


def burials(store):
    return [row["name"] for row in KnowledgeGraph(store).query("people-by-year", event="burial")]


def test_facts_are_written_when_the_server_stops_or_else_by_the_next(user, sample, tmp_path):
    user.open(sample)
    answer_about_amos(user)
    user.kg.backup(copy := tmp_path / "as it was left")
    user.server.__exit__()
    assert "Amos" in burials(user.kg.where)
    with Server(str(copy)) as second:
        assert second.app.test_client().get("/graphs").status_code == 200
        assert "Amos" in burials(copy)


def blank(user, name):
    return user.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}:")).first


def test_unsaved_work_is_dropped_only_when_the_user_says_so(user, sample):
    user.open(sample)
    user.kg.correct("check", user.kg.records(user.graph)[0].iri)
    user.select("Amos", after="iii.")
    user.click("Burial › Date")
    user.select("1773")
    for key in ("Escape", "n", "z", "y", "s", "p"):
        asked = user.confirming(False)
        user.press(key)
        assert "not saved" in asked[0], key
        expect(blank(user, "Burial › Date")).to_have_text("1773")
    assert len(user.kg.corrections()) == 1
    user.confirming()
    user.press("n")
    expect(blank(user, "Burial › Date")).to_have_accessible_name("Burial › Date: empty")


def test_words_of_another_record_do_not_go_into_the_open_one_unless_the_two_are_one(user, sample):
    user.open(sample)
    user.select("Amos", after="iii.")
    user.click("Burial › Place")
    user.select("Mercy Ann")
    expect(user.page.locator("#prompt")).to_contain_text("not in this record")
    expect(user.page.get_by_role("button", name="The two are one")).to_have_count(0)
    expect(blank(user, "Burial › Place")).to_have_accessible_name("Burial › Place: empty")
    user.click("Go to that record")
    expect(blank(user, "Name")).to_have_text("Mercy Ann")

    user.select("Amos", after="iii.")
    user.click("Burial › Place")
    user.select("Lydia", after="iv.")
    user.click("The two are one")
    user.press("Enter")
    assert {"Name": "Amos", "Burial.Place": "Lydia"}.items() <= taught(user, "family").items()


def test_a_value_that_does_not_fit_is_counted_apart_until_its_blank_is_changed(user, write):
    page = user.page
    user.open(write(GRAVES.replace("aged 7,", "aged 6 mos,")), Shape.empty("grave").with_kind("Grave"))
    for name, takes in (("No.", "Words"), ("Age (years)", "A whole number")):
        user.add_blank(name, takes)
        user.select("2" if name == "No." else "6 mos", after="Row 2")
    user.press("Enter")
    expect(page.locator(".misfits")).to_contain_text("1 value does not fit")
    user.click("Show", page.locator(".misfits"))
    expect(page.locator("#panel .problem")).to_contain_text("Age (years): '6 mos'")

    user.follow("Form")
    user.click("Change Age (years)")
    page.get_by_role("dialog").get_by_label("Name").fill("Age")
    page.get_by_label("It takes").select_option(label="Words")
    user.click("Save")
    user.follow("Teach")
    expect(page.locator(".misfits")).to_be_hidden()
    assert taught(user, "grave") == {"No": "2", "Age": "6 mos"}


def test_a_record_is_saved_after_one_of_its_blanks_was_removed(user, sample):
    user.open(sample)
    answer_about_amos(user)
    user.follow("Form")
    expect(user.page.get_by_role("button", name="Remove Child", exact=True)).to_have_count(0)
    for name in ("Burial", "Birth"):
        user.page.get_by_role("button", name=f"Remove {name}", exact=True).first.click()
        user.wait()
    user.follow("Teach")
    user.select("Amos", after="iii.")
    user.click("Save")
    expect(user.page.locator(".effect")).to_contain_text("That answer changed")
    assert taught(user, "family").keys() <= {"ChildNumber", "Name", "Surname", "Sex"}
