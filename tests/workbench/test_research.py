import re

import pypdfium2
from playwright.sync_api import expect


def test_from_a_half_remembered_name_to_a_printed_report(visitor, sample):
    page = visitor.page
    visitor.kg.load(sample)
    visitor.visit()
    visitor.follow("Explore")
    page.get_by_label("Search").fill("thornberry, josia")
    with visitor.leaving():
        page.keyboard.press("Enter")
    namesakes = page.get_by_role("list", name="Found").get_by_role("listitem")
    expect(namesakes.filter(has_text="b. 1792")).to_contain_text("child of Caleb Thornbury and Hannah Whitlock")
    visitor.follow("Josiah Thornbury", within=namesakes.filter(has_text="1741–1812"))

    born = page.locator(".life > div").first
    expect(born).to_contain_text(re.compile(r"Born\s+4 March 1741 in Millbrook"))
    expect(born.locator("mark")).to_have_text("Mar. 4, 1741, at Millbrook")

    visitor.follow("Descendants")
    second_wife = page.locator(".chart li:has(> .partner)").filter(has_text=re.compile(r"^\s*m\. Mercy Dunmore"))
    expect(second_wife.get_by_role("link")).to_have_text(["Mercy Dunmore", "Mercy Ann Thornbury"])
    page.get_by_role("button", name="The line of Caleb Thornbury").click()
    expect(second_wife).to_be_hidden()
    visitor.click("Unfold all")
    expect(second_wife).to_be_visible()

    visitor.follow("Married in")
    expect(visitor.row("Silas Underhill")).to_contain_text("Ruth Thornbury")

    visitor.follow("Relationship")
    page.get_by_label("related to").fill("pacience oaks")
    with visitor.leaving():
        page.keyboard.press("Enter")
    visitor.follow("Patience Oakes")
    expect(page.locator(".verdict")).to_contain_text("Patience Oakes is Josiah Thornbury’s grandson’s wife")
    expect(page.get_by_role("list", name="The path").locator("blockquote")).to_have_count(3)

    visitor.follow("Export")
    page.get_by_role("radio", name="GEDCOM 5.5.1").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "Josiah Thornbury.ged"
    branch = download.value.path().read_text("utf-8")
    assert "1 NAME Mercy Ann /Thornbury/" in branch
    assert "1 NAME Ruth /Ashby/" not in branch

    visitor.follow("Report")
    title, body, *_, index = (leaf.get_textpage().get_text_range() for leaf in pypdfium2.PdfDocument(page.pdf()))
    assert "Josiah Thornbury" in title
    assert "was born 4 March 1741 in Millbrook" in " ".join(body.split())
    assert "Underhill" in index


def test_the_pages_about_a_person_fit_a_phone(visitor, sample):
    visitor.kg.load(sample)
    visitor.page.set_viewport_size({"width": 360, "height": 700})
    visitor.visit("explore?words=caleb+1767")
    for link in ("Caleb Thornbury", "Descendants", "Ancestors", "Married in", "Relationship", "Export", "Report"):
        assert visitor.page.evaluate("document.documentElement.scrollWidth <= innerWidth"), visitor.page.url
        visitor.follow(link)
