"""Bytes become the text that offsets count in. Stored spans depend on every step here."""

import logging
import unicodedata
from pathlib import Path

from kgplugin.documents import limits
from kgplugin.documents.files import File
from kgplugin.errors import InputError

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of "undecoded characters" in an empty file


def decode(data: bytes, name: str) -> str:
    """The decoded content in NFC, with `\\n` for line ends and no byte order mark."""
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    # When the byte order mark and both encodings fail, the library guesses. A guess would misspell names in silence.
    guessed = decoded.detector.chardet_encoding or decoded.contains_replacement_characters
    if "\0" in text or (text and guessed):
        raise InputError(f"{name}: a binary file, or text that is not UTF-8, Windows-1252, or UTF-16 with a BOM")
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def read_text(path: str | Path) -> str:
    return decode(File(Path(path)).read(limits.TEXT), str(path))
