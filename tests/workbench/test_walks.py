"""From a file to a download, as a user goes."""

import csv
import json
import re

from playwright.sync_api import expect

from kgplugin.shapes import load_shape

BLANKS = {"Death.Date": "Death year", "Marriage.Spouse.Name": "Spouse", "Marriage.Date": "Marriage year"}
BLANKS |= {"ChildNumber": "Child number", "Name": "Name", "Birth.Date": "Birth year"}


def labelled(path):
    return [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]


def column(blank):
    return blank.lower().replace(" ", "_")


def fill_in(user, fields):
    """Leave the form with these fields and no other, and save it."""
    while (crosses := user.page.get_by_role("button", name=re.compile("^Empty "))).count():
        crosses.first.click()
    for field in fields:
        user.drag(field["start"], field["end"])
        blank = user.page.get_by_role("button", name=re.compile(f"^{BLANKS[field['path']]}:"))
        blank.click() if blank.count() else user.add_blank(BLANKS[field["path"]])
    user.press("Enter")


def overlapping(parts, start, end):
    return [part for part in parts if part["start"] < end and start < part["end"]]


def test_the_papers_case_from_an_empty_form(user, corpus):
    """The user knows the page, and so can answer whatever the reader asks."""
    book, page = corpus / "families" / "ely.txt", user.page
    children = [record for record in labelled(book) if record["kind"] == "Child"]
    user.add(book, "Another list", entry="Child")
    expect(page.get_by_role("heading", name="Fill in the first record")).to_be_visible()

    for name, takes, words in (
        ("Child number", "A whole number", "1"),
        ("Name", "Words", "Andrew"),
        ("Birth year", "A date", "1772"),
    ):
        user.add_blank(name, takes)
        user.select(words, after="1. Andrew")
    user.press("Enter")
    expect(page.locator(".effect")).to_contain_text(re.compile(r"changed 1\d records"))
    expect(user.word(user.text.index("Margaret"))).to_have_attribute("title", "Name")

    answers = 0
    while span := user.asked:
        if records := overlapping(children, *span):
            fill_in(user, overlapping(records[0]["fields"], *span))
        else:
            user.press("x" if page.get_by_role("button", name="Not a record").count() else "Enter")
        answers += 1
        assert answers < sum(len(child["fields"]) for child in children)

    # What the reader never asked about, the user mends on the page.
    for child in children:
        shown = [user.word(field["start"]).get_attribute("title") for field in child["fields"]]
        if shown != [BLANKS[field["path"]] for field in child["fields"]]:
            user.drag(child["start"], child["start"] + 1)
            fill_in(user, child["fields"])

    user.follow("Query")
    user.click("Run")
    expect(page.get_by_role("status").filter(has_text="rows")).to_have_text("15 rows")
    expect(page.get_by_role("cell", name="Margaret Stoutenburgh")).to_be_visible()

    table = [*csv.DictReader(user.download("CSV").path().read_text("utf-8-sig").splitlines())]
    wanted = [
        {BLANKS[field["path"]]: user.text[field["start"] : field["end"]] for field in row["fields"]} for row in children
    ]
    assert [{name: cell for name in BLANKS.values() if (cell := row.get(column(name)))} for row in table] == wanted

    user.visit()
    user.follow("Teach")
    user.follow("Form")
    expect(page.get_by_role("figure")).to_contain_text("Death year")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as SHACL").click()
    download.value.save_as(saved := download.value.path().with_suffix(".ttl"))
    assert set(load_shape(saved).paths("Child")) == set(BLANKS.values())


def test_a_scan_becomes_a_checked_gedcom_file(user, corpus):
    page = user.page
    user.add(corpus / "scans" / "stephens.pdf")
    page.wait_for_function("() => document.querySelector('.scan img').naturalWidth > 0")
    while user.page.locator("#beside").is_visible():  # a question on a tie
        user.press("s")
    before = user.asked
    user.press("Enter")
    assert user.asked != before
    assert len(user.kg.examples("family")) == 1

    user.follow("Review")
    page.get_by_label("Find a record").fill("maria stephens blake")
    with user.leaving():
        user.press("Enter")
    with user.leaving():
        page.keyboard.press("e")
    user.click("Birth › Place")
    span = user.select("Ross County", after="MARIA STEPHENS, (34)")
    user.press("Enter")
    assert ("Birth.Place", *span) in [field[:3] for field in user.kg.examples("family")[-1].records[0].fields]

    user.follow("Review")
    maria = user.row("MARIA STEPHENS")
    expect(maria.get_by_role("img", name="on the scan")).to_be_visible()
    user.click("Looks right", maria)

    whole = user.download("GEDCOM 5.5.1")
    assert whole.suggested_filename == "stephens.ged"
    assert whole.path().read_text("utf-8-sig").count(" INDI") > 40
    checked = user.download("GEDCOM 5.5.1", "Only the records").path().read_text("utf-8-sig")
    assert re.search(r"NAME Maria /Stephens/", checked, re.IGNORECASE)
    assert "2 PLAC Ross County" in checked.splitlines()
    assert "oliver" not in checked.lower()
    assert checked.split()[-2:] == ["0", "TRLR"]
    expect(page.locator("#summary")).to_contain_text("not marked as checked")

    user.visit("explore?words=stephens+maria")
    user.follow(re.compile("MARIA STEPHENS", re.IGNORECASE))
    user.follow("Where Born is printed")
    expect(page.locator(".scan .asked").first).to_be_in_viewport()
    assert user.asked[0] <= span[0] < span[1] <= user.asked[1]
