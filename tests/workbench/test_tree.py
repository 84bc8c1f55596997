"""A tree in the browser: how it stands, yes or no to two passages, and people named."""

from fixtures.books import NAMESAKES, QUILLS
from playwright.sync_api import expect


def parents(user, name):
    return {row["parentName"] for row in user.rows("children", childName=name)}


def relate(user, one, tie, other):
    user.press("p")
    dialog = user.page.get_by_role("dialog", name="Join, part or move people")
    dialog.get_by_label("The tie").select_option(label=tie)
    for side, name in (("This person", one), ("That person", other)):
        dialog.get_by_label(f"{side}’s name").fill(name)
        dialog.get_by_role("group", name=side).get_by_role("radio").first.check()
    user.click("Save", dialog)
    return dialog


def test_two_passages_stand_side_by_side(user, write):
    user.open(write(NAMESAKES))
    question, before = user.kg.questions()[0], set(user.kg.triples(user.graph))
    expect(user.page.locator("#prompt h2")).to_have_text(question.wording.partition("?")[0] + "?")
    left, right = (user.page.locator(f"#{side} .screen .asked") for side in ("viewer", "beside"))
    assert ["".join(side.all_text_contents()) for side in (left, right)] == [NAMESAKES[a:b] for a, b in question.spans]
    assert left.first.bounding_box()["x"] < user.page.locator("#beside").bounding_box()["x"]

    user.click("Yes" if "would connect" in question.wording else "No")
    expect(user.page.locator(".effect")).to_contain_text("You ")
    assert set(user.kg.triples(user.graph)) != before
    user.follow("History")
    user.click("Undo: ")
    assert set(user.kg.triples(user.graph)) == before


def test_a_date_is_typed_in(user, write):
    user.open(write(QUILLS.replace("4 Oct. 1772.", "4 Oct. 1772; d. 1727.")))
    expect(user.page.locator("#prompt")).to_contain_text("born in 1772 and died in 1727")
    user.page.get_by_label("Or the right date").fill("1827")
    user.click("Save the date")
    assert user.rows("people", name="Huldah")[0]["death"] == "1827"


def test_a_move_by_name_changes_the_standing_and_an_impossible_one_is_queried(user, write):
    user.open(write(QUILLS))
    expect(user.page.locator(".standing")).to_contain_text("12 people in 2 separate trees, 66% in the largest.")
    expect(relate(user, "Nancy", "is a child of", "Enoch")).to_be_hidden()
    expect(user.page.locator(".standing")).to_contain_text("75% in the largest")

    asked = []
    user.page.once("dialog", lambda query: (asked.append(query.message), query.dismiss()))
    dialog = relate(user, "Eli", "is a child of", "Asa")
    expect(dialog.get_by_role("alert")).to_have_text("Nothing was changed.")
    assert "born in 1771 to Asa Quill, born in 1770" in asked[0] and "Abel Penrose" in parents(user, "Eli")
    user.page.once("dialog", lambda query: query.accept())
    user.click("Save", dialog)
    assert "Asa Quill" in parents(user, "Eli")


def test_a_hedge_stands_beside_the_child(user, write):
    user.open(write(QUILLS.replace("ii. Huldah,", "ii. Huldah (adopted),")))
    user.visit("explore?words=Enoch")
    user.follow("Enoch Quill")
    expect(user.page.locator(".chart .kin").filter(has_text="Huldah")).to_contain_text("adopted")
