"""An inverted index in SQLite, in which each graph is replaced by itself. It holds nothing that cannot be made again.

A posting is one integer that has all that ranking needs, so only the items of the page shown are ever read.
"""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kgplugin.search.items import KINDS, Hit, Item

SLOT, KIND, NAME_LENGTH, PROMINENCE, ITEM, GRAPH = 0, 4, 8, 12, 16, 40
"""The lowest bit of each part of a posting."""
NIBBLE = 15
WAIT = 600
"""Seconds, for another process that is indexing."""

_TABLES = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS graphs (id INTEGER PRIMARY KEY, graph TEXT UNIQUE, stamp TEXT, words TEXT);
CREATE TABLE IF NOT EXISTS items (id INTEGER PRIMARY KEY, hit TEXT);
CREATE TABLE IF NOT EXISTS postings (graph INTEGER, word TEXT, list BLOB, PRIMARY KEY (word, graph)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS places (graph INTEGER, printed TEXT, units TEXT, PRIMARY KEY (printed, graph)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
"""
_LISTED = "(SELECT value FROM json_each(?))"

Places = dict[str, Sequence[str]]


class Index:
    """In a file, or with no path in memory. One thread uses it at a time."""

    def __init__(self, path: Path | None) -> None:
        self._db = sqlite3.connect(path or ":memory:", WAIT, isolation_level=None, check_same_thread=False)
        self._db.executescript(_TABLES)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, writes: bool = False) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
        with self._db:
            yield

    def note(self, name: str) -> str | None:
        """Notes hold for the index as it is, and go when a graph changes."""
        return next((value for (value,) in self._db.execute("SELECT value FROM notes WHERE name = ?", [name])), None)

    def write_note(self, name: str, value: str) -> None:
        self._db.execute("REPLACE INTO notes VALUES (?, ?)", [name, value])

    def stamps(self) -> dict[str, str]:
        """What each graph was indexed from."""
        return dict(self._db.execute("SELECT graph, stamp FROM graphs"))

    def numbers(self, graphs: Iterable[str]) -> list[int]:
        rows = self._db.execute(f"SELECT id FROM graphs WHERE graph IN {_LISTED}", [json.dumps([*graphs])])
        return [number for (number,) in rows]

    def put(self, graph: str, stamp: str, items: Iterable[Item], places: Places) -> None:
        self.remove(graph)
        number = self._db.execute("INSERT INTO graphs (graph) VALUES (?)", [graph]).lastrowid or 0
        postings: dict[str, array[int]] = defaultdict(lambda: array("q"))
        rows = []
        for key, item in enumerate(items, number << GRAPH - ITEM):
            rows.append((key, json.dumps(item.hit, ensure_ascii=False)))
            posting = key << ITEM | KINDS.index(item.hit.kind) << KIND
            posting |= min(item.name_length, NIBBLE) << NAME_LENGTH | min(item.prominence, NIBBLE) << PROMINENCE
            for slot, words in item.words:
                for word in set(words):
                    postings[word].append(posting | slot)
        words = sorted(postings)
        self._db.execute("UPDATE graphs SET stamp = ?, words = ? WHERE id = ?", [stamp, "\n".join(words), number])
        self._db.executemany("INSERT INTO items VALUES (?, ?)", rows)
        self._db.executemany("INSERT INTO postings VALUES (?, ?, ?)", ((number, w, postings[w]) for w in words))
        units = ((number, printed, json.dumps(units)) for printed, units in places.items())
        self._db.executemany("INSERT INTO places VALUES (?, ?, ?)", units)

    def remove(self, graph: str) -> None:
        self._db.execute("DELETE FROM notes")
        for number, words in self._db.execute("SELECT id, words FROM graphs WHERE graph = ?", [graph]).fetchall():
            self._db.execute("DELETE FROM graphs WHERE id = ?", [number])
            keys = [number << GRAPH - ITEM, number + 1 << GRAPH - ITEM]
            self._db.execute("DELETE FROM items WHERE id >= ? AND id < ?", keys)
            self._db.executemany(
                "DELETE FROM postings WHERE word = ? AND graph = ?", ((w, number) for w in words.split())
            )
            self._db.execute("DELETE FROM places WHERE graph = ?", [number])

    def compact(self) -> None:
        """Write the file anew, so that no trace is left of what was removed."""
        self._db.execute("VACUUM")

    def all_words(self) -> str:
        """Sorted, one a line."""
        return "\n".join(
            sorted({w for (words,) in self._db.execute("SELECT words FROM graphs") for w in words.split()})
        )

    def postings(self, words: Iterable[str]) -> list[tuple[str, bytes]]:
        return self._select(f"SELECT word, list FROM postings WHERE word IN {_LISTED}", words)

    def hits(self, keys: Sequence[int]) -> list[Hit]:
        found = dict(self._select(f"SELECT id, hit FROM items WHERE id IN {_LISTED}", keys))
        return [Hit(*json.loads(found[key])) for key in keys]

    def places(self) -> Places:
        """The standard form of each printed place."""
        return {printed: json.loads(units) for printed, units in self._db.execute("SELECT printed, units FROM places")}

    def _select(self, sql: str, wanted: Iterable[Any]) -> list[Any]:
        return self._db.execute(sql, [json.dumps([*wanted])]).fetchall()
