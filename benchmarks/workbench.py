"""Time the workbench in Chromium, with one large book open: its pages, and the way from an answer to the next question.

    python benchmarks/workbench.py ../shared/corpus/books/horton.txt

Each time runs, by the browser's clock, from a key press or a navigation to the frame that shows the result.
"""

import argparse
import os
import shutil
import statistics
import tempfile
import time

from playwright.sync_api import Page, sync_playwright

from kgplugin.web.server import Server

PAGE, ANSWER = 0.3, 0.5
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
WATCH = f"""() => {{ window.timed = new Promise(done => addEventListener("keydown", event => {{
  const look = async () => document.body.classList.contains("busy") || done(await ({PAINTED})() - event.timeStamp);
  new MutationObserver(look).observe(document.body, {{attributeFilter: ["class"]}});
}}, {{once: true}})) }}"""
LOADED = f'addEventListener("DOMContentLoaded", () => window.timed = ({PAINTED})())'


def pressed(page: Page, key: str) -> float:
    page.evaluate(WATCH)
    page.keyboard.press(key)
    return page.evaluate("window.timed") / 1000


def visited(page: Page, url: str) -> float:
    page.goto(url)
    return page.evaluate("window.timed") / 1000


def show(what: str, times: list[float], target: float | None = None) -> None:
    median = statistics.median(times)
    verdict = "" if target is None else f"target {target}: {'met' if median < target else 'MISSED'}"
    print(f"{what:44} median {median:5.2f} s   worst {max(times):5.2f} s   of {len(times):2}   {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book")
    parser.add_argument("--shape", default="family")
    parser.add_argument("--times", type=int, default=10)
    options = parser.parse_args()
    times = range(options.times)
    with tempfile.TemporaryDirectory() as store, Server(store) as server, sync_playwright() as playwright:
        server.start()
        kg, url = server.site.kg, server.site.url
        entry = kg.entry(kg.load(options.book, options.shape).graph)
        print(f"{entry.file_name}: {entry.records:,} records; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_init_script(LOADED)
        page.goto(server.site.access.sign_in_link())
        document = f"{url}documents/{entry.document}-{entry.shape}/"

        show("open Teach", [visited(page, f"{document}teach") for _ in times], PAGE)
        page.goto(f"{document}teach?screen=0")
        show("turn a page", [pressed(page, "]") for _ in times], PAGE)
        page.goto(f"{document}teach")
        began = time.process_time()
        answers = []
        for _ in times:
            while not page.locator(".screen .asked").count() or page.get_by_role("button", name="Yes").count():
                pressed(page, "s")  # a yes or no rewrites the facts, which is not timed here
            answers.append(pressed(page, "Enter"))
        show("answer, to the next question", answers, ANSWER)
        print(f"{'  of which the server computes':44} mean   {(time.process_time() - began) / len(answers):5.2f} s")
        show("undo, to the question", [pressed(page, "z")], ANSWER)
        show("first Review after teaching (writes facts)", [visited(page, f"{document}review")])
        show("open Review", [visited(page, f"{document}review") for _ in times], PAGE)
        show("check a record, until it is stored", [pressed(page, "c") for _ in times])
        records = kg.records(entry.graph)
        some = [records[len(records) * at // len(times)] for at in times]
        show("a person's page", [visited(page, f"{url}things?iri={stored.subject}") for stored in some], PAGE)
        spans = (f"{kg.base}document/{entry.document}%23char={record.start},{record.end}" for _, record, *_ in some)
        show("a fact's place", [visited(page, f"{url}places?span={span}") for span in spans], PAGE)
        show("search", [visited(page, f"{url}explore?words=mar") for _ in times], PAGE)
        show("Documents", [visited(page, url) for _ in times], PAGE)


if __name__ == "__main__":
    main()
