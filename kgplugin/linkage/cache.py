"""What a run of linkage keeps for the next: each book's observations, and the levels of the pairs between books.

Both follow from the books alone. All that depends on the whole store, from the rarity of a name to who is joined, is
worked out again in each run. So the links are the same with the cache as without it.

A book's stamp stands for its catalogue entry and for the installed code. What has another stamp is not used.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from zipfile import BadZipFile

import numpy as np

from kgplugin.atomic_files import written_whole
from kgplugin.errors import StoreError
from kgplugin.linkage.columns import columns_of, from_columns
from kgplugin.linkage.levels import Levels
from kgplugin.linkage.observations import Observation
from kgplugin.resources import release_digest
from kgplugin.store import Entry
from kgplugin.store.backends.backend import Backend
from kgplugin.store.catalogue.link_cache import LEVELS, book_file, cache_folder
from kgplugin.store.catalogue.nodes import digest

FORMAT = 1
_UNREADABLE = (OSError, EOFError, ValueError, LookupError, TypeError, BadZipFile)


class Cache:
    """Make it before anything is read from the store."""

    def __init__(self, backend: Backend) -> None:
        self._backend, self._folder, self._version = backend, cache_folder(backend), backend.version
        self._books: dict[str, Sequence[Observation]] = {}
        """The books of this run, by stamp."""
        self._unsaved: list[Entry] = []

    def book(self, entry: Entry, part: int) -> list[Observation] | None:
        if self._folder:
            with suppress(*_UNREADABLE):
                kept = json.loads(book_file(self._folder, entry.graph).read_bytes())
                if (kept["format"], kept["stamp"]) == (FORMAT, _stamp(entry)):
                    people = self._books[_stamp(entry)] = from_columns(kept["columns"], part)
                    return people
        return None

    def add_book(self, entry: Entry, people: Sequence[Observation]) -> None:
        self._books[_stamp(entry)] = people
        self._unsaved.append(entry)

    def levels(self) -> Levels:
        """Of the pairs between the books that `book` has given. Their observations must have their indexes."""
        if self._folder:
            with suppress(*_UNREADABLE), np.load(self._folder / LEVELS) as kept:
                if kept["format"] == FORMAT:
                    stamps, books = kept["stamps"].tolist(), kept["books"]
                    indexes = np.full(len(books), -1)
                    for stamp in self._books.keys() - map(_stamp, self._unsaved):
                        if stamp in stamps:
                            indexes[books == stamps.index(stamp)] = self._indexes(stamp)
                    return Levels(kept["keys"], kept["levels"]).renumbered(indexes)
        return Levels()

    def save(self, levels: Levels, observations: int) -> None:
        """Unless the store has changed meanwhile: a book that was read may have been dropped."""
        if not (self._folder and self._books):
            return
        books = np.zeros(observations, np.int32)
        for number, stamp in enumerate(self._books, 1):
            books[self._indexes(stamp)] = number
        levels = levels.renumbered(np.where(books, np.arange(observations), -1))
        with suppress(StoreError), self._backend.writing():
            if self._backend.version != self._version:
                return
            for entry in self._unsaved:
                kept = {"format": FORMAT, "stamp": _stamp(entry), "columns": columns_of(self._books[_stamp(entry)])}
                with written_whole(book_file(self._folder, entry.graph), parents=True) as file:
                    file.write(json.dumps(kept, separators=(",", ":")).encode())
            with written_whole(self._folder / LEVELS) as file:
                stamps = ["", *self._books]
                np.savez(file, format=FORMAT, stamps=stamps, books=books, keys=levels.keys, levels=levels.levels)

    def _indexes(self, stamp: str) -> list[int]:
        return sorted(person.index for person in self._books[stamp] if person.index >= 0)


def _stamp(entry: Entry) -> str:
    return digest(release_digest(), *vars(entry).values())
