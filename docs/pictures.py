"""Make the pictures in docs/pictures/ by driving the workbench over the invented sample: python docs/pictures.py

It needs Chromium and Tesseract. The pictures were made with the fonts Roboto and Charis SIL installed.
"""

import html
import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from kgplugin.resources import ONTOLOGIES
from kgplugin.web.server import Server

PICTURES = Path(__file__).with_name("pictures")
SCREEN = {"width": 1280, "height": 760}
PAPER = "margin: 0; padding: 60px 64px; background: #faf6ea; color: #2a2620; font: 22.5px/1.6 'Charis SIL', serif"
PASSENGERS = """\
PASSENGERS OF THE BRIG HALCYON

An invented list.

1. Tobias Fenn, aged 34, of Wexcombe.
2. Martha Fenn, aged 31, of Wexcombe.
3. Enoch Pell, aged 19, labourer, of Harrow Ford.
4. Dinah Cray, aged 52, midwife, of Saltby.
5. Abel Cray, aged 17, of Saltby.
6. Judith Ann Moss, aged 24, weaver, of Wexcombe.
7. Simon Oakes, aged 40, smith, of Long Marden.
8. Phoebe Oakes, aged 9, of Long Marden.
"""


def printed(browser: Browser, path: Path) -> Path:
    """The sample as a scan, with one misprint for the review to find."""
    text = (ONTOLOGIES / "sample.txt").read_text(encoding="utf-8").replace("d. 1773", "d. 1713")
    page = browser.new_page(viewport={"width": 1200, "height": 1000}, device_scale_factor=2)
    page.set_content(f'<body style="margin: 0"><pre style="{PAPER}; height: 880px">{html.escape(text)}</pre>')
    page.screenshot(path=path)
    return path


def keep(page: Page, name: str, height: int = SCREEN["height"]) -> None:
    page.wait_for_selector("body:not(.busy)")
    page.wait_for_load_state("networkidle")
    page.mouse.move(0, 0)
    image = Image.open(io.BytesIO(page.screenshot(clip={"x": 0, "y": 0, **SCREEN, "height": height}))).convert("RGB")
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2, dither=Image.Dither.NONE).save(
        PICTURES / f"{name}.png", optimize=True
    )


def follow(page: Page, name: str) -> None:
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).last.click()


def read(page: Page) -> None:
    with page.expect_navigation(url="**/teach"):
        page.get_by_role("button", name="Read it").click()


def word(page: Page, text: str) -> Locator:
    return page.locator(".screen").get_by_text(text, exact=True).first


def family(page: Page, scan: Path) -> None:
    page.get_by_label("Choose a file").set_input_files(scan)
    page.get_by_text("Title, author and pages").click()
    page.get_by_label("Title", exact=True).fill("The Thornbury Family")
    read(page)
    word(page, "Josiah").click()
    keep(page, "teach")
    follow(page, "Review")
    keep(page, "review", 600)
    follow(page, "Explore")
    follow(page, "Caleb Thornbury")
    keep(page, "person")
    follow(page, "Query")
    page.get_by_label("Start from an example").select_option("children")
    page.get_by_role("table").wait_for()
    keep(page, "query")


def own_list(page: Page, file: Path) -> None:
    follow(page, "Documents")
    page.get_by_label("Choose a file").set_input_files(file)
    page.get_by_label("Another list").check()
    page.get_by_label("What is one entry").fill("Passenger")
    read(page)
    for blank, first, last in (("Name", "Tobias", "Fenn"), ("Age", "34", "34"), ("Home", "Wexcombe", "Wexcombe")):
        page.keyboard.press("b")
        page.keyboard.type(f"{blank}\n")
        page.get_by_role("button", name=f"{blank}: empty").wait_for()
        word(page, first).drag_to(word(page, last))
    page.keyboard.press("Enter")
    keep(page, "own-form", 560)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(f"{folder}/store") as server, sync_playwright() as playwright:
        server.start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        page = browser.new_page(viewport=SCREEN)
        page.goto(server.site.access.sign_in_link())
        family(page, printed(browser, Path(folder, "thornbury.png")))
        (passengers := Path(folder, "halcyon.txt")).write_text(PASSENGERS, encoding="utf-8")
        own_list(page, passengers)


if __name__ == "__main__":
    main()
