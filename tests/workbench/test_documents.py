"""Adding books, and what the page says of each."""

import pytest
from playwright.sync_api import expect

from kgplugin import Shape


def outcome(user, name):
    return user.page.get_by_role("region", name=name)


def test_an_empty_store_offers_the_sample(user):
    with user.leaving():
        user.page.get_by_role("button", name="Try the sample").click()
    expect(user.word(user.text.index("Apr. 9"))).to_have_attribute("title", "Birth › Date")
    user.visit()
    user.confirming()
    user.click("Remove")
    expect(user.page.get_by_role("button", name="Try the sample")).to_be_visible()


def test_a_file_is_dropped_on_the_page_and_a_failed_one_leaves_it_no_title(user, sample):
    page = user.page
    user.drop("torn.pdf", "%PDF-1.4 and no more")
    page.get_by_text("Title, author and pages").click()
    page.get_by_role("dialog").get_by_label("Title").fill("The Torn Book")
    user.click("Read it")
    expect(outcome(user, "torn.pdf").get_by_role("alert")).to_contain_text("PDF")

    user.drop("thornbury.txt", sample.read_text())
    user.click("Read it")
    expect(user.word(sample.read_text().index("Apr. 9"))).to_have_attribute("title", "Birth › Date")
    assert [(entry.file_name, entry.title) for entry in user.kg.graphs()] == [("thornbury.txt", None)]

    user.visit()
    user.click("Dismiss", outcome(user, "torn.pdf"))
    expect(page.locator(".outcome")).to_have_count(0)


def test_progress_is_on_the_page_and_a_bad_file_stops_no_other(user, sample, write):
    files = [write("%PDF-1.4 and no more", "torn.pdf"), sample, write("1. Ezra Moss, b. 1801; d. 1870.\n")]
    user.server.site.inbox.close()
    user.page.get_by_label("Choose a file").set_input_files(files)
    user.click("Read them")
    expect(user.page.get_by_role("dialog")).to_have_count(0)
    expect(user.page.get_by_role("progressbar", name="Reading")).to_have_count(3)
    user.kg.run_pending()
    expect(outcome(user, "torn.pdf").get_by_role("alert")).to_be_visible()
    expect(user.page.get_by_role("rowheader").get_by_role("link")).to_have_text(["book.txt", "sample.txt"])


def test_a_book_that_is_added_again_or_in_part_is_said_to_be_and_the_user_chooses(user, sample):
    def add(text):
        user.drop("sample.txt", text)
        user.click("Read it")
        return outcome(user, "sample.txt")

    whole = sample.read_text()
    user.kg.load(sample)
    expect(card := add(whole)).to_contain_text("The store has this already")
    user.click("Dismiss", card)

    part = whole[: whole.index("2. Caleb")]
    expect(add(part)).to_contain_text("Not added yet")
    assert "--" not in card.inner_text()
    user.confirming()
    user.click("Replace the stored one")
    expect(card).to_contain_text("taken the place")
    assert user.text == part


def test_a_title_is_edited_and_that_is_undone(user, sample):
    graph = user.kg.load(sample).graph
    user.visit()
    user.click("Edit the title")
    dialog = user.page.get_by_role("dialog")
    dialog.get_by_label("Title").fill("The <Thornburys>")
    dialog.get_by_label("Year").fill("1901")
    user.click("Save")
    expect(user.page.get_by_role("rowheader")).to_contain_text("The <Thornburys>")
    assert user.kg.entry(graph).year == 1901
    user.click("Undo", user.page.locator("#toast"))
    assert user.kg.entry(graph).title is None


def test_a_form_that_no_document_has_is_removed(user, sample):
    user.kg.teach(Shape.empty("grave").with_kind("Grave"))
    user.kg.load(sample, Shape.empty("ship").with_kind("Ship"), keep_empty=True)
    user.visit()
    expect(user.page.get_by_role("button", name="Remove the form")).to_have_count(1)
    user.confirming()
    user.click("Remove the form grave")
    user.drop("book.txt", "1. Ezra Moss")
    expect(user.page.get_by_role("radio", name="A form of your own")).to_have_count(1)
    assert user.kg.shapes() == ["ship"]


@pytest.mark.parametrize("file", ["directories/bottin1-1837.txt"])
def test_a_text_that_is_no_family_history_gives_nobody_and_is_offered_another_form(user, corpus, file):
    user.add(corpus / file)
    expect(user.page.locator(".notice")).to_contain_text("does not look like a family history")
    assert user.rows("people") == []
    if "directories" in file:
        user.click("Read it as a directory")
    else:
        user.click("Build a form for it")
        user.page.keyboard.type("Work\n")
    user.page.wait_for_selector("#prompt")
    assert [entry.shape for entry in user.kg.graphs()] == ["directory" if "directories" in file else "work"]
