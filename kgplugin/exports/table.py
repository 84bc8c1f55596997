"""Rows as CSV or Parquet.

The columns are known only when every row has been seen. Rows wait in a temporary file until then, so memory is bounded
by the largest document.
"""

import csv
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO, BinaryIO

from kgplugin.exports.rows import ALWAYS, SEPARATOR, Cell, Column

LONGEST_CELL = 32_000
"""Characters. Excel holds 32,767 in a cell, and spills the rest into the rows below."""

_FORMULA = re.compile(r"""(?:^\s*|;"*)(?=[-+=@－＋＝＠])""")
"""Where a formula may begin. In much of Europe, Excel starts a new cell at each semicolon, quoted or not."""
_CONTROL = re.compile(r"[\x00-\x1f\x7f\x85\u2028\u2029]")


class Table:
    """Columns of one name are one column, though their shapes or kinds differ."""

    def __init__(self, documents: Iterable[Iterable[dict[Column, Cell]]], always: Iterable[Column] = ALWAYS) -> None:
        self._waiting, self._batches = TemporaryFile(), 0  # noqa: SIM115
        places = {column.name: column.place for column in always}
        self._types: dict[str, set[type]] = {name: set() for name in places}
        self._longest = dict.fromkeys(places, 0)
        for rows in documents:
            batch = [self._named(row, places) for row in rows]
            if batch:
                pickle.dump(batch, self._waiting)
                self._batches += 1
        self.names = sorted(places, key=lambda name: (places[name], name))

    def _named(self, row: dict[Column, Cell], places: dict[str, tuple[int, ...]]) -> dict[str, Cell]:
        named: dict[str, Cell] = {}
        for (place, name), cell in row.items():
            if name not in places:
                places[name], self._types[name], self._longest[name] = place, set(), 0
            if name in named:  # two blanks whose names differ only in case or punctuation
                cell = f"{named[name]}{SEPARATOR}{cell}"
            named[name] = cell
            self._types[name].add(type(cell))
            if isinstance(cell, str) and len(cell) > self._longest[name]:
                self._longest[name] = len(cell)
        return named

    def _rows(self) -> Iterator[list[dict[str, Cell]]]:
        with self._waiting as file:
            file.seek(0)
            for _ in range(self._batches):
                yield pickle.load(file)

    def write_csv(self, output: IO[bytes]) -> None:
        """With a byte order mark, without which Excel does not take it for UTF-8."""
        pieces = [(name, at) for name in self.names for at in range(0, self._longest[name] or 1, LONGEST_CELL)]
        header = [f"{name}_continued_{at // LONGEST_CELL}" if at else name for name, at in pieces]
        output.write(_csv([header], "utf-8-sig"))
        for batch in self._rows():
            output.write(
                _csv([_harmless(row[name], at) if name in row else "" for name, at in pieces] for row in batch)
            )

    def write_parquet(self, output: BinaryIO) -> None:
        """A row group for each document."""
        import pyarrow as pa
        from pyarrow import parquet

        arrow = {int: pa.int64(), float: pa.float64(), bool: pa.bool_(), str: pa.string()}
        types = {name: self._types[name].pop() if len(self._types[name]) == 1 else str for name in self.names}
        types |= {"scan": int, "start": int, "end": int, "checked": bool}
        schema = pa.schema([(name, arrow[kind]) for name, kind in types.items()])
        with parquet.ParquetWriter(output, schema, compression="zstd") as writer:
            for batch in self._rows():
                columns = [[kind(row[name]) if name in row else None for row in batch] for name, kind in types.items()]
                writer.write_table(pa.table(columns, schema=schema))


def _csv(rows: Iterable[Iterable[str]], encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(encoding, errors="replace")


def _harmless(cell: Cell, at: int) -> str:
    """The piece of a cell that starts there, as text that no spreadsheet will run."""
    if not isinstance(cell, str):
        return "" if at else str(cell).lower()
    return _FORMULA.sub(r"\g<0>'", _CONTROL.sub(" ", cell[at : at + LONGEST_CELL]))
