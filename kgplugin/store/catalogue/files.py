"""How the catalogue knows a file again. It keeps digests, since a store may be public."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from kgplugin.store.catalogue.nodes import digest


def stem_of(name: str) -> str:
    """A file's name without its endings, so that book.txt, Book.hocr.gz and an archive's book_djvu.xml agree."""
    stem = re.sub(r"\.(alto|page|hocr|abbyy|djvu)$", "", Path(name.casefold().removesuffix(".gz")).stem)
    return re.sub(r"(?<=.)(_(c?hocr|djvu|abbyy|bw|text|searchtext))+$", "", stem)


def places_of(path: Path) -> list[str]:
    """Where a file is: with `..` and links followed, which is what a load keeps, and as it was written."""
    try:
        return [digest(os.path.realpath(path)), digest(path.absolute())]
    except ValueError:  # no file can have this name
        return [digest(path)]


def checksum_of(path: Path) -> str:
    """Of a file's bytes, or the names, sizes and times of a folder's files. Opening it reports any fault."""
    with suppress(OSError):
        if path.is_dir():
            return digest(sorted((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in path.rglob("*")))
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return os.urandom(8).hex()
