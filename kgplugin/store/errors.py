"""What can go wrong with a store, as opposed to a user's file."""

from kgplugin.errors import InputError
from kgplugin.errors import StoreError as StoreError


class NotFound(InputError):
    """The store has no such graph, document, job, example or correction."""


class Conflict(InputError):
    """A text overlaps a stored one, and only the user can say whether it is to take its place."""

    def __init__(self, finding: str) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return f"{self.finding}: --replace puts it in place of that, and --graph with a new name keeps both"


class Refused(StoreError):
    """A server has answered with this HTTP status."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def disk_fault(error: Exception) -> str:
    """The database's own words name one of its inner files, which is of no use on a full disk."""
    return "the disk is full" if "No space left" in str(error) else str(error)
