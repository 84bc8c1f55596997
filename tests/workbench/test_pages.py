import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from kgplugin.exports import FORMATS
from kgplugin.linkage import link
from kgplugin.store import KnowledgeGraph
from kgplugin.web.server import Server

UNNAMED = """() => [...document.querySelectorAll("a, button, input, select, textarea")]
  .filter(element => element.checkVisibility())
  .filter(element => !(element.ariaLabel || element.labels?.length || element.textContent.trim()))
  .map(element => element.outerHTML)"""


def test_a_person_has_a_tree_and_each_fact_its_place(user, sample):
    user.kg.load(sample)
    user.visit("explore")
    user.page.get_by_label("Search").fill("THORNBURY ruth")
    with user.leaving():
        user.page.get_by_role("button", name="Search").click()
    user.follow("Ruth [Thornbury]")
    expect(user.page.get_by_role("figure", name="Parents and grandparents")).to_contain_text("Lydia Hale")
    expect(user.page.get_by_role("figure", name="Marriages and children")).to_contain_text("Silas Underhill")
    user.follow("Where Married is printed")
    assert user.text[slice(*user.asked)] == "1790, Silas Underhill"


def test_a_query_has_an_address_links_and_an_error_on_its_line(user, sample):
    page = user.page
    user.kg.load(sample)
    user.visit("query?example=children")
    page.get_by_label("The parent's name").fill("Hannah Whitlock")
    user.click("Run")
    expect(page.locator("#count")).to_have_text("2 rows")
    page.goto(page.url)
    expect(page.locator("#count")).to_have_text("2 rows")
    user.follow("Josiah")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Josiah")

    user.visit("query")
    page.get_by_label("The query").fill(
        "SELECT ?span ?text {\n  ?span <https://w3id.org/kgplugin#printed> ?text\n  FILTER(?text == 1)\n}"
    )
    user.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("line 3")
    expect(page.locator("#gutter .wrong")).to_have_text("3")
    page.keyboard.type('FILTER(?text = "July 1795")')
    user.press("Control+Enter")
    page.goto(page.url)
    user.follow(re.compile("^characters"))
    assert user.text[slice(*user.asked)] == "July 1795"


def test_an_edited_query_keeps_its_parameters_and_the_download_is_of_the_rows_shown(visitor, sample):
    page = visitor.page
    visitor.kg.load(sample)
    visitor.visit("query?example=people")
    page.get_by_label("The surname").fill("Thornbury ")
    visitor.click("Run")
    expect(page.locator("#count")).to_have_text(f"{len(visitor.kg.query('people', surname='Thornbury'))} rows")
    editor = page.get_by_label("The query")
    editor.fill(editor.input_value() + "ORDER BY ?name LIMIT 3")
    visitor.click("Run")
    page.goto(page.url)
    expect(page.get_by_role("cell", name="Thornbury", exact=True)).to_have_count(3)

    editor.fill("SELECT * { ?s ?p ?o }")
    expect(page.locator("#old")).to_be_visible()
    with page.expect_download() as download:
        visitor.click("Download as CSV")
    assert [line.split(",")[2] for line in download.value.path().read_text().splitlines()[1:]] == ["Thornbury"] * 3


def test_each_kind_of_error_marks_its_line(visitor):
    visitor.visit("query")
    for query, line in (
        ("SELECT * {\n  ?s ?p ?o .\n  ?s foaf:name ?name\n}", "3"),
        ("# everyone\nSELEKT * {\n  ?s ?p ?o\n}", "2"),
        ("SELECT ?s (COUNT(*) AS ?n) {\n  ?s ?p ?o\n}", "1"),
        ("PREFIX my: <urn:my:>\nSELECT * {\n  BIND(my:twice(1) AS ?two)\n}", "3"),
        ("SELECT * {\n  SERVICE <urn:elsewhere> { ?s ?p ?o }\n}", "2"),
    ):
        visitor.page.get_by_label("The query").fill(query)
        visitor.press("Control+Enter")
        expect(visitor.page.locator("#gutter .wrong")).to_have_text(line)


def test_the_advice_on_signing_in_names_the_store_and_the_running_server(visitor, tmp_path):
    visitor.visit()
    visitor.click("Read-only")
    advice = re.compile(f"stop this server.*kgplugin serve --open --store {tmp_path}/store.kg --port", re.S)
    expect(visitor.page.locator("#signing-in:visible")).to_contain_text(advice)
    client = visitor.server.app.test_client()
    assert advice.search(client.get("/sign-in?code=used").text) and advice.search(client.post("/jobs").text)
    assert "store.kg" not in client.get("/", environ_base={"REMOTE_ADDR": "192.0.2.7"}).text


def test_every_page_can_be_read_on_a_phone(user, sample, write):
    """Nothing needs scrolling sideways, and what is to be read has most of the width."""
    user.open(sample)
    user.kg.load(write("1. Josiah Thornbury, b. Mar. 4, 1741, d. Nov. 19, 1812; m. 1766, Abigail Penrose.\n"))
    link(user.kg)
    document, span = user.page.url.removeprefix(user.url).removesuffix("teach"), user.rows("provenance")[0]["span"]
    user.page.set_viewport_size({"width": 390, "height": 800})
    for path, read in (
        ("", ".list tbody th"),
        (f"{document}teach", ".screen"),
        (f"{document}review", ".review .evidence"),
        (f"{document}form", ".node"),
        ("links?show=joined", ".pair table"),
        (f"places?span={quote(span)}", ".screen"),
        ("query", ".editor"),
    ):
        user.visit(path)
        assert user.page.locator(read).first.bounding_box()["width"] > 320, path
        assert user.page.evaluate("document.documentElement.scrollWidth") == 390, path


def test_a_query_replaces_one_that_is_still_running(visitor, sample):
    visitor.kg.load(sample)
    visitor.page.route("**/query/rows?*", lambda never_answered: None, times=1)
    with visitor.page.expect_request("**/query/rows?*"):
        visitor.visit("query?example=children")
    visitor.page.get_by_label("Start from an example").select_option("links")
    expect(visitor.page.locator("#count")).to_have_text("0 rows")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_the_results_of_a_query_are_safe_in_a_spreadsheet(visitor):
    visitor.visit("query")
    visitor.page.get_by_label("The query").fill("""SELECT ?b ?a ?none { BIND('=1+"𠮷"' AS ?b) BIND(-2 AS ?a) }""")
    with visitor.page.expect_download() as download:
        visitor.click("Download as CSV")
    assert download.value.path().read_text("utf-8").splitlines() == ["\ufeffb,a,none", '''"'=1+""𠮷""",-2,''']


def test_a_visitor_sees_every_page_and_can_change_nothing(visitor, sample, write):
    """The book's own markup is in names, so that every page shows it."""
    page, markup = visitor.page, "<img src=x onerror=alert(1)>"
    visitor.open(write(sample.read_text().replace("He was", f"{markup} He was")), tab="Open")
    visitor.kg.correct("value", visitor.kg.records(visitor.graph)[0].iri, path="Name", value=markup, by=markup)
    document = page.url.removeprefix(visitor.url).removesuffix("teach")
    person = f"things?iri={visitor.kg.records(visitor.graph)[0].iri}"
    tabs = [document + tab for tab in ("teach", "review", "form", "history")]
    for path in ("", *tabs, "explore", person, "links", "query?example=people", "downloads", "documents/gone/teach"):
        visitor.visit(path)
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert page.locator("img[src=x]").count() == 0
        assert page.locator("[data-post]:visible").count() == 0
        assert page.evaluate(UNNAMED) == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path
    expect(page.get_by_role("main")).to_contain_text("not in the store")

    client, version = visitor.server.app.test_client(), visitor.kg.version
    rules = [rule for rule in visitor.server.app.url_map.iter_rules() if rule.endpoint.startswith("workbench.")]
    values = {"key": document.split("/")[1], "change": "kinds", "kind": "same", "verb": "undo"}
    values["action"] = "open"
    writes = [rule.build(values, append_unknown=False)[1] for rule in rules if "POST" in rule.methods]
    assert {client.post(path).status_code for path in writes} == {403}
    assert visitor.kg.version == version


@pytest.fixture(scope="module")
def client(tmp_path_factory, sample):
    with Server(str(tmp_path_factory.mktemp("store")), token="word") as server:
        entry = server.site.kg.entry(server.site.kg.load(sample).graph)
        client = server.app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = "Bearer word"
        client.kg, client.document = server.site.kg, f"/documents/{entry.document}-family/"
        yield client


@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_every_format_can_be_downloaded(client, format):
    assert format.title in client.get("/downloads").text
    with client.get("/downloads/file", query_string={"format": format.name}) as response:
        assert (response.status_code, response.mimetype) == (200, format.media_type)
        assert b"Thornbury" in response.data


@pytest.mark.parametrize(
    "answer",
    [
        [],
        {"records": []},
        {"records": [], "within": [5, 10**6]},
        {"records": [{"kind": "Head", "fields": [{"path": "Name", "start": "1", "end": 4}]}]},
        {"records": [{"kind": "Head", "fields": [{"path": "Shoe", "start": 1, "end": 4}]}]},
        {"records": [{"kind": "Horse", "fields": [], "start": 1, "end": 4}], "within": [1, 4]},
    ],
)
def test_a_faulty_answer_is_refused_and_changes_nothing(client, answer):
    version = client.kg.version
    assert client.post(client.document + "answers", json=answer).status_code == 400
    assert client.kg.version == version


def test_a_deleted_record_is_not_taught_in_vain(client):
    last = client.kg.records("sample.txt")[-1]
    client.kg.correct("delete", last.iri)
    response = client.post(client.document + "answers", json={"records": [last.record.to_dict()]})
    assert (response.status_code, "undo that in History" in response.text) == (400, True)


def test_an_answer_that_the_reader_fails_on_is_not_kept(client, monkeypatch):
    monkeypatch.setattr(client.kg, "read", lambda *_: 1 / 0)
    assert client.post(client.document + "answers", json={"records": [], "within": [0, 3]}).status_code == 500
    assert client.kg.examples("family") == []


def test_changes_to_a_form_are_undone_by_a_later_server(tmp_path, sample):
    def post(route, **fields):
        with Server(str(tmp_path), token="word") as server:
            document = server.site.kg.entry("sample.txt").document
            response = server.app.test_client().post(
                f"/documents/{document}-family/{route}", data=fields, headers={"Authorization": "Bearer word"}
            )
        return response.status_code

    kg = KnowledgeGraph(tmp_path)
    kg.load(sample)
    paths = kg.find_shape("family").paths("Head")
    assert post("form/removals", kind="Head", path="Occupation") == 200
    assert post("form/blanks", kind="Head", name="Ship", takes="text") == 200
    assert [post("history/undo") for _ in range(3)] == [200, 200, 400]
    assert kg.find_shape("family").paths("Head") == paths

    post("form/removals", kind="Head", path="Occupation")
    kg.teach(kg.find_shape("family").with_blank("Head", "Regiment"))
    assert post("history/undo") == 400
    assert kg.find_shape("family").blank("Head", "Regiment")
