"""What came of loading one document."""

import logging
from dataclasses import dataclass

from kgplugin.errors import KgpluginError
from kgplugin.facts import Standing
from kgplugin.plurals import counted
from kgplugin.store.errors import Conflict


@dataclass(frozen=True)
class Report:
    name: str
    """The file as it was given."""
    state: str
    """"new", "replaced", "unchanged", "empty" (no list was found, and nothing written) or "failed"."""
    graph: str = ""
    records: int = 0
    facts: int = 0
    doubtful: int = 0
    """Values that were read and not asserted."""
    refused: tuple[str, ...] = ()
    """Each record or value that would break the shape, with the reason."""
    stranded: tuple[str, ...] = ()
    """The examples and corrections that the new text has no place for. They are kept."""
    notes: tuple[str, ...] = ()
    error: str = ""
    standing: Standing | None = None
    """For a book of people: how many, in how many trees, and what the next questions would gain."""
    conflict: str = ""
    """If it failed for overlapping a stored text, what was found."""

    @classmethod
    def of_failure(cls, name: str, error: Exception, path: object = None) -> "Report":
        """Its message begins with the name, which takes the place of the file's path."""
        if not isinstance(error, KgpluginError):
            logging.getLogger("kgplugin").info("reading %s failed", name, exc_info=error)
            return cls(name, "failed", error=f"{name}: could not be read: {error!r}")
        said = str(error).replace(str(path or name), name, 1)
        conflict = error.finding if isinstance(error, Conflict) else ""
        return cls(name, "failed", error=said if said.startswith(name) else f"{name}: {said}", conflict=conflict)

    def __str__(self) -> str:
        if self.state == "failed":
            return self.error
        if self.state == "empty":
            return f"{self.name}: no list was found"
        counts = f"{counted(self.records, 'record')}, {counted(self.facts, 'fact')}"
        return f"{self.name}: {counts} ({self.state})"
