import re

import pytest
from playwright.sync_api import expect

from kgplugin.linkage import link


@pytest.fixture
def book(sample, write):
    return write(sample.read_text().replace("d. 1773", "d. 1713"))


def parents_of(user, name):
    return {row["parentName"] for row in user.kg.query("children", childName=name)}


def test_an_implausible_value_comes_first_and_its_correction_survives(user, book, write):
    page = user.page
    user.open(book, tab="Review")
    first = page.locator(".review tbody tr").first
    expect(first).to_contain_text("born in 1772 and died in 1713")
    user.click("Death › Date", first)
    page.get_by_label("It should say").fill("1773")
    page.get_by_label("Your name").fill("<Ann>")
    user.click("Save")
    expect(user.row("iii. Amos")).to_contain_text("Corrected by <Ann>; the text has “1713”")
    expect(page.locator(".problem")).to_have_count(0)

    user.kg.load(write("A better scan.\n\n" + book.read_text()))
    user.visit("explore?words=amos+thornbury")
    user.follow("Amos [Thornbury]")
    expect(page.locator(".life > div").filter(has_text="Died")).to_contain_text(
        re.compile("1773.*corrected by <Ann>.*1713", re.S)
    )


def test_records_are_moved_deleted_joined_and_split_and_all_is_undone(user, sample):
    page = user.page
    user.open(sample, tab="Review")
    before = set(user.kg.triples(user.graph))

    user.row("iv. Lydia").click()
    user.press("m")
    page.once("dialog", lambda query: query.accept())  # he was eight at her birth
    user.click("2. Caleb", page.get_by_role("dialog"))
    assert "Caleb Thornbury" in parents_of(user, "Lydia")

    user.row("ii. Hannah").click()
    user.press("d")
    assert "Hannah" not in {row["name"] for row in user.kg.query("people")}

    people = len(user.kg.query("people"))
    user.click("Split", user.row("i. Caleb"))
    assert len(user.kg.query("people")) > people
    user.row("i. Caleb").click()
    user.press("s")
    page.get_by_label("Search by name").fill("caleb whitlock")
    user.click("2. Caleb", page.get_by_role("dialog"))
    expect(user.row("i. Caleb")).to_contain_text("Same person as 2. Caleb")

    user.press("z")
    user.follow("History")
    for left in (2, 1, 0):
        user.click("Undo:")
        expect(page.get_by_role("button", name="Undo:")).to_have_count(left)
    assert set(user.kg.triples(user.graph)) == before


def test_the_undo_in_a_message_takes_back_its_own_step_once_and_can_be_redone(user, sample):
    def names():
        return {row["name"] for row in user.kg.query("people")} & {"Amos", "Lydia", "Hannah"}

    user.open(sample, tab="Review")
    for words in ("iii. Amos", "ii. Hannah"):
        user.row(words).click()
        user.press("d")
    [lydia] = user.kg.query("people", name="Lydia")
    user.kg.correct("delete", lydia["person"])
    message = user.page.locator("#toast")
    message.get_by_role("button", name="Undo").dblclick()
    user.wait()
    expect(message).to_contain_text("Undone: deleted “ii. Hannah")
    assert names() == {"Hannah"}
    user.click("Redo", message)
    assert names() == set()

    user.follow("History")
    user.page.get_by_role("button", name="Undo: deleted “iii. Amos").dblclick()
    user.wait()
    expect(user.page.get_by_role("button", name="Redo: deleted “iii. Amos")).to_be_visible()
    assert names() == {"Amos"}


def test_a_parent_chosen_on_the_page_overrules_a_move_and_saving_alone_does_not_repeat_it(user, sample):
    def save_mercy(parent=None):
        user.follow("Teach")
        user.select("Mercy Ann")
        if parent:
            user.page.get_by_label("Listed under").select_option(str(user.text.index(parent)))
        user.click("Save")
        return {row["parentName"] for row in user.rows("children", childName="Mercy Ann")}

    user.open(sample)
    records = {user.text[stored.record.start :][:9]: stored.iri for stored in user.kg.records(user.graph)}
    move = user.kg.correct("move", records["iii. Merc"], records["1. Josiah"])
    assert "Josiah Thornbury" in save_mercy()
    assert "Caleb Thornbury" in save_mercy("2. Caleb")
    user.press("z")
    assert "Josiah Thornbury" in {row["parentName"] for row in user.rows("children", childName="Mercy Ann")}
    user.kg.forget(move.id)
    assert "Caleb Thornbury" in parents_of(user, "Mercy Ann")


def test_checking_runs_ahead_of_the_store_and_resumes_where_it_stopped(user, sample):
    user.open(sample, tab="Review")
    for _ in range(3):
        user.page.keyboard.press("c")
    user.wait()
    assert sum(stored.checked for stored in user.kg.records(user.graph)) == 3
    expect(user.page.get_by_role("link", name="To check")).to_contain_text("6")

    rows = user.page.locator(".review tbody tr")
    place = rows.last.get_attribute("data-start")
    assert user.page.locator("tr[aria-current]").get_attribute("data-start") != place
    with user.page.expect_response(
        lambda reply: reply.url.endswith("/place") and f"at={place}" in reply.request.post_data
    ):
        user.press(*["ArrowDown"] * rows.count())
    user.visit()
    user.follow("Review")
    expect(user.page.locator("tr[aria-current]")).to_have_attribute("data-start", place)


def test_a_missed_person_is_added(user, sample, write):
    user.open(
        write(sample.read_text() + "\nOf the ferryman nothing is known but that they called him Old Tobit.\n"),
        tab="Review",
    )
    user.follow("Add a missed person")
    user.page.get_by_role("radio", name="Head").check()
    user.select("Old Tobit")
    user.click("Name:")
    user.press("Enter")
    assert len(user.rows("people", name="Old Tobit")) == 1


def test_a_rejected_link_is_gone_from_the_next_download(user, sample, write):
    other = "1. Josiah Thornbury, b. Mar. 4, 1741, d. Nov. 19, 1812; m. 1766, Abigail Penrose. He kept bees.\n"
    user.kg.load(sample)
    user.kg.load(write(other))
    user.visit("links")
    user.click("Look for links")
    user.follow(re.compile("^Linked"))
    pair = user.page.get_by_role("region", name="Josiah Thornbury and Josiah Thornbury")
    josiahs = re.compile(r"NAME Josiah /Thornbury/")
    user.click("Different", pair)
    expect(pair).to_have_count(0)
    apart = len(josiahs.findall(user.download("GEDCOM 7").path().read_text("utf-8-sig")))
    user.visit("links?show=decided")
    user.click("Undo")
    assert len(josiahs.findall(user.download("GEDCOM 7").path().read_text("utf-8-sig"))) == apart - 1


def test_links_that_a_command_made_are_not_replaced_and_are_shown_to_be_old(user, sample, write):
    user.kg.load(sample)
    user.kg.load(write("1. Josiah Thornbury, b. Mar. 4, 1741, d. Nov. 19, 1812; m. 1766, Abigail Penrose.\n"))
    made = user.kg.entry(link(user.kg, threshold=0.6).graph)
    user.visit("links?show=joined")
    expect(user.page.locator(".notice")).to_have_count(0)
    user.click("Different")
    expect(user.page.locator(".notice")).to_contain_text("made with kgplugin link")
    user.visit("downloads")
    expect(user.page.locator(".notice")).to_contain_text("older than your last changes")
    assert user.kg.entry(made.graph).time == made.time


def test_a_download_offers_to_read_again_what_was_taught_elsewhere(user, sample):
    graph = user.kg.load(sample).graph
    user.kg.teach(user.kg.find_shape("family").without_blank("Head", "Occupation"))
    user.visit("downloads")
    user.click("Read again")
    expect(user.page.locator(".notice")).to_have_count(0)
    assert user.kg.shape(graph).blank("Head", "Occupation") is None
    user.click("Download")
    expect(user.page.locator("#summary")).to_contain_text("people")


def test_a_person_who_is_only_named_is_split_and_joined_on_their_page(user, sample):
    user.kg.load(sample)
    user.visit("explore?words=abigail")
    user.follow("Abigail Penrose")
    with user.leaving():
        user.page.get_by_role("button", name="This is someone else").click()
    assert len(user.kg.query("people", name="Abigail Penrose")) == 2
    user.click("Same person as")
    with user.leaving():
        user.page.get_by_role("dialog").get_by_role("button", name="Abigail Penrose").click()
    expect(user.page.get_by_role("listitem").filter(has_text="as Parent 2")).to_be_visible()
    assert len(user.kg.query("people", name="Abigail Penrose")) == 1


def test_a_typed_date_is_said_back_and_what_is_no_date_is_refused(user, book):
    page = user.page
    user.open(book, tab="Review")
    user.click("Death › Date", user.row("iii. Amos"))
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("It should say").fill("banana")
    user.click("Save")
    expect(page.get_by_role("alert")).to_contain_text("“banana” is not a date")
    assert user.kg.corrections() == []
    page.get_by_label("It should say").fill("31 feb 1773")
    expect(page.locator("#understood")).to_have_text("Understood as February 1773.")
    user.click("Save")
    expect(page.locator("#toast")).to_contain_text("understood as February 1773")
    expect(user.row("iii. Amos")).to_contain_text("Understood as February 1773")


def test_a_check_that_was_not_stored_says_so_and_can_be_made_again(user, sample):
    user.open(sample, tab="Review")
    first = user.page.locator(".review tbody tr").first
    user.page.route("**/*", lambda request: request.abort())
    user.press("c")
    expect(first).to_contain_text("Not saved: The server does not answer")
    expect(first).to_have_css("opacity", "1")
    user.page.unroute("**/*")
    user.press("c")
    assert sum(stored.checked for stored in user.kg.records(user.graph)) == 1
    expect(user.page.locator(".unsaved")).to_have_count(0)


def test_a_pair_shows_both_lives_and_goes_with_its_book(user, sample, write):
    user.kg.load(sample)
    other = user.kg.load(write("1. Josiah Thornbury, b. Mar. 4, 1741; m. 1766, Abigail Penrose. He kept bees.\n"))
    link(user.kg)
    user.visit("links?show=joined")
    pair = user.page.get_by_role("region", name="Josiah Thornbury and Josiah Thornbury")
    expect(pair.get_by_role("row", name="Spouses").get_by_role("cell")).to_have_text(["Abigail Penrose"] * 2)
    expect(pair.get_by_role("row", name="Children")).to_contain_text("Caleb")
    expect(pair.get_by_role("row", name="As printed")).to_contain_text("b. Mar. 4, 1741; m. 1766")
    user.click("Same person", pair)
    expect(user.page.get_by_role("link", name="Decided by you")).to_contain_text("1")
    user.kg.drop(other.graph)
    user.visit("links?show=decided")
    expect(user.page.get_by_role("main")).to_contain_text("There are none")
