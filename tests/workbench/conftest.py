import re

import pytest
from playwright.sync_api import expect, sync_playwright

from kgplugin import ListReader
from kgplugin.resources import ONTOLOGIES
from kgplugin.web.server import Server

PATIENCE = 90_000
expect.set_options(timeout=PATIENCE)


class User:
    """Someone at a browser, who finds things by their labels. Offsets are Python's."""

    def __init__(self, server, page, folder):
        self.folder = folder
        self.server, self.page, self.kg, self.url = server, page, server.site.kg, server.site.url
        self.faults = []
        page.context.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))
        page.on("response", lambda response: response.status == 500 and self.faults.append(response.url))

    def visit(self, path=""):
        self.page.goto(self.url + path)

    def leaving(self):
        """Wait for the next page. A navigation is not enough: a page also changes its own address."""
        return self.page.expect_event("load")

    def follow(self, name, within=None):
        with self.leaving():
            (within or self.page).get_by_role("link", name=name, exact=isinstance(name, str)).first.click()

    def click(self, name, within=None):
        name = re.compile(f"^{re.escape(name)}")
        (within or self.page).get_by_role("button", name=name).first.click()
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def wait(self):
        self.page.wait_for_selector("body:not(.busy)")

    def add(self, file, kind="A family history", entry=None):
        self.visit()
        self.page.get_by_label("Choose a file").set_input_files(file)
        self.page.get_by_label(kind).check()
        if entry:
            self.page.get_by_label("What is one entry").fill(entry)
        self.page.get_by_role("button", name="Read it").click()
        self.page.wait_for_selector("#prompt, .error:not(:empty), .outcome")
        assert self.page.locator(".error:not(:empty)").all_inner_texts() == []

    def drop(self, name, text):
        """As from the desktop: the browser itself drags the file over the page, and lets it go."""
        (file := self.folder / name).write_text(text, encoding="utf-8")
        browser = self.page.context.new_cdp_session(self.page)
        data = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            browser.send("Input.dispatchDragEvent", {"type": step, "x": 60, "y": 400, "data": data})

    def confirming(self, accept=True):
        """Answer the next question that the browser puts. Gives the list to which its words are added."""
        asked = []
        self.page.once("dialog", lambda box: (asked.append(box.message), box.accept() if accept else box.dismiss()))
        return asked

    def open(self, file, shape="family", tab="Teach"):
        """Load it as the command would, which is quicker."""
        self.graph = self.kg.load(file, shape, keep_empty=True).graph
        self.visit()
        self.follow(tab)

    @property
    def text(self):
        return self.kg.document(self.kg.graphs()[0].graph).text

    def word(self, start):
        return self.page.locator(f'.screen [data-start="{start}"]')

    def select(self, words, after=""):
        """Drag over the first such words that follow `after`."""
        start = self.text.index(words, self.text.index(after))
        return self.drag(start, start + len(words))

    def drag(self, start, end):
        self.word(start).hover()
        self.page.mouse.down()
        self.word(start + re.search(r"\w+$|\W$", self.text[start:end]).start()).hover()
        self.page.mouse.up()
        return start, end

    def add_blank(self, name, takes="Words", inside=None, choices=None, several=False):
        dialog = self.page.get_by_role("dialog", name="Add a blank")
        if not dialog.is_visible():
            self.press("b")
        dialog.get_by_label("Name").fill(name)
        dialog.get_by_label("It takes").select_option(label=takes)
        if inside:
            dialog.get_by_label("Inside").select_option(label=inside)
        if choices:
            dialog.get_by_label("Choices").fill(choices)
        dialog.get_by_label("several").set_checked(several)
        dialog.get_by_role("button", name="Add").click()
        expect(dialog).to_be_hidden()
        self.wait()

    @property
    def asked(self):
        """The span of the question on the page, if there is one."""
        spans = "all => all.map(element => [element.token.start, element.token.end])"
        tokens = self.page.locator(".screen .asked").evaluate_all(spans)
        return (tokens[0][0], tokens[-1][1]) if tokens else None

    def row(self, words):
        return self.page.get_by_role("row", name=re.compile(f"^{re.escape(words)}"))

    def download(self, format, *options):
        self.visit("downloads")
        self.page.get_by_role("radio", name=re.compile(f"^{format} ")).check()
        for option in options:
            self.page.get_by_label(option).check()
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download").click()
        return download.value

    def rows(self, query, **bind):
        """As an outside client sees the store."""
        answer = self.page.request.get(f"{self.url}queries/{query}", params=bind).json()
        return [{name: term["value"] for name, term in row.items()} for row in answer["results"]["bindings"]]


@pytest.fixture(scope="module")
def browser(program, sample):
    """The reader is compiled first. After an install that takes long, and no wait for a page should include it."""
    text, reader = sample.read_text("utf-8"), ListReader()
    reader.teach(text, ListReader.bundled("family").read(text).records[:2])
    reader.read(text)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visitor(browser, tmp_path):
    """Not signed in. No page may raise an error or break the content security policy."""
    with (
        Server(str(tmp_path / "store.kg")) as server,
        browser.new_context(viewport={"width": 1280, "height": 720}) as context,
    ):
        server.start()
        user = User(server, context.new_page(), tmp_path)
        yield user
        assert user.faults == []


@pytest.fixture
def user(visitor):
    visitor.page.goto(visitor.server.site.access.sign_in_link())
    return visitor


@pytest.fixture(scope="session")
def sample():
    return ONTOLOGIES / "sample.txt"


@pytest.fixture
def write(tmp_path):
    def write(text, name="book.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write
