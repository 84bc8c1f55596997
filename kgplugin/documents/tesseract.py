"""Read pages that have no text with Tesseract, a page on each core."""

import io
import logging
import os
import re
import shutil
import subprocess
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

from kgplugin.documents import limits
from kgplugin.documents.formats import tsv
from kgplugin.documents.sheets import Picture, Sheet, around
from kgplugin.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

INSTALL = "install it with `apt install tesseract-ocr` or `brew install tesseract`"
CODES = {"en": "eng", "nl": "nld", "de": "deu", "fr": "fra", "pt": "por", "es": "spa", "it": "ita", "la": "lat"}
"""Tesseract's names for the two-letter codes that people type."""
PLATES = 10
"""Without Tesseract, a book is still read if no more than this many of its pages, or a tenth, are pictures."""
GAIN = 1.25
"""OCR takes the place of a page's text if it finds more than this many times the words."""
SURE, POOR, CLEARLY = 75, 40, 10
"""Confidence: of a page that is surely upright, of one that is not read at all, and the gain that turns one over."""
SAMPLE, MARGIN = 40, 20
"""The words that are tried turned, and the pixels around them."""

_SCORED_WORD = re.compile(r"^5\t.*\t([\d.]+)\t(\S+)", re.MULTILINE)


class Tesseract:
    def __init__(self, name: str, language: str | None) -> None:
        self._name = name
        self._languages = [CODES.get(code.lower(), code) for code in re.split(r"[+, ]+", (language or "eng").strip())]

    def read(self, pages: Iterable[tuple[int, Sheet | Picture | str]]) -> Iterator[tuple[int, Sheet | str]]:
        """The same pages in the same order, each with its text."""
        if not shutil.which("tesseract"):
            yield from self._without(pages)
            return
        cores = os.cpu_count() or 1
        waiting: deque[tuple[int, Future[Sheet] | Sheet | str]] = deque()
        with ThreadPoolExecutor(cores) as pool:
            for number, page in pages:
                waiting.append(
                    (number, pool.submit(self._recognise, number, page) if isinstance(page, Picture) else page)
                )
                while waiting and (len(waiting) > cores or not isinstance(waiting[0][1], Future)):
                    yield _finished(*waiting.popleft())
            yield from (_finished(*page) for page in waiting)

    def _without(self, pages: Iterable[tuple[int, Sheet | Picture | str]]) -> Iterator[tuple[int, Sheet | str]]:
        unread, read = [], 0
        for number, page in pages:
            if isinstance(page, Picture):
                unread.append(number)
                page = page.sheet
            else:
                read += 1
            if len(unread) > max(PLATES, read // 10):
                break
            yield number, page
        if unread:
            which = f"page {unread[0]}" + (f" and {len(unread) - 1} more" if unread[1:] else "")
            message = f"{self._name}: no text on {which}, and Tesseract is not there to read it; {INSTALL}"
            if len(unread) >= read or len(unread) > max(PLATES, read // 10):
                raise InputError(message)
            logging.getLogger("kgplugin").warning(message)

    @cached_property
    def _language(self) -> str:
        installed = self._run(["--list-langs"], b"").splitlines()[1:]
        if missing := [code for code in self._languages if code not in installed]:
            raise InputError(
                f"{self._name}: Tesseract has no language {missing[0]!r}, only {', '.join(installed)}; "
                f"add one with `apt install tesseract-ocr-CODE` or `brew install tesseract-lang`"
            )
        return "+".join(self._languages)

    def _recognise(self, number: int, picture: Picture) -> Sheet:
        image, sheet = picture.image, picture.sheet
        read, confidence = self._words(number, image, picture.dpi)
        if turn := self._turn(number, picture, read, confidence):
            read, _ = self._words(number, image.rotate(-90 * turn, expand=True), picture.dpi)
        if len(read.words) > GAIN * sum(len(part.words) for part in (sheet, *sheet.asides)):
            return replace(sheet, words=read.words, corners=read.corners, starts=read.starts, turn=turn, asides=[])
        return sheet

    def _turn(self, number: int, picture: Picture, read: Sheet, confidence: float) -> int:
        """The quarter turns clockwise that bring a page upright. After a doubtful reading, a sample is tried turned."""
        if not read.words:
            return 0
        sideways = _is_sideways(read)
        if confidence >= SURE and not sideways:
            return 0
        first = max(0, len(read.words) - SAMPLE) // 2
        left, top, right, bottom = around(read.corners[first : first + SAMPLE].tolist())
        width, height = picture.image.size
        frame = max(0, left - MARGIN), max(0, top - MARGIN), min(width, right + MARGIN), min(height, bottom + MARGIN)
        sample = picture.image.crop(frame)
        # Tesseract reads some sideways text as it lies, but its lines and boxes are then sideways too.
        best, to_beat = 0, 0 if sideways else confidence + CLEARLY
        for turn in (1, 3) if sideways else (2, 1, 3) if confidence < POOR else (2,):
            turned, score = self._words(number, sample.rotate(-90 * turn, expand=True), picture.dpi)
            if score > to_beat and not _is_sideways(turned):
                best, to_beat = turn, score
            if to_beat >= SURE:
                break
        return best

    def _words(self, number: int, image: "Image", dpi: int | None) -> tuple[Sheet, float]:
        """What Tesseract reads, and its mean confidence in a character, from 0 to 100."""
        grey = io.BytesIO()
        image.save(grey, "PPM")
        options = ["-l", self._language, "-c", "tessedit_create_tsv=1", *(["--dpi", str(dpi)] if dpi else [])]
        table = self._run(["stdin", "stdout", *options], grey.getvalue())
        sheets = (leaf() for leaf in tsv.leaves_in(table, f"{self._name}, page {number}"))
        scores = [float(score) for score, word in _SCORED_WORD.findall(table) for _ in word]
        return next((sheet for sheet in sheets if isinstance(sheet, Sheet)), Sheet.of([])), fmean(scores or [0])

    def _run(self, arguments: list[str], given: bytes) -> str:
        # Its own threads gain little, and lose much beside other work.
        alone = os.environ | {"OMP_THREAD_LIMIT": "1"}
        try:
            done = subprocess.run(
                ["tesseract", *arguments], input=given, capture_output=True, env=alone, timeout=limits.OCR_SECONDS
            )
        except subprocess.TimeoutExpired as error:
            raise InputError(f"{self._name}: Tesseract took over {limits.OCR_SECONDS} seconds for a page") from error
        if done.returncode:
            raise InputError(
                f"{self._name}: Tesseract failed: {' '.join(done.stderr.decode(errors='replace').split())[-200:]}"
            )
        return done.stdout.decode(errors="replace")


def _is_sideways(sheet: Sheet) -> bool:
    """Long words have the most say, since a letter or a speck is tall either way."""
    boxed = zip(sheet.words, sheet.corners.tolist(), strict=True)
    return sum((len(word) - 1) * (1 if y1 - y0 > x1 - x0 else -1) for word, (x0, y0, x1, y1) in boxed) > 0


def _finished(number: int, page: Future[Sheet] | Sheet | str) -> tuple[int, Sheet | str]:
    return number, page.result() if isinstance(page, Future) else page
