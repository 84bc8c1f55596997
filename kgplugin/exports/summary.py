"""What an export wrote, and what it left out."""

from dataclasses import dataclass

from kgplugin.plurals import counted


@dataclass(frozen=True)
class Summary:
    records: int = 0
    """In the graphs that were written, less the unchecked."""
    unchecked: int = 0
    """Records left out because only the checked ones were asked for."""
    people: int | None = None
    """None in any format but GEDCOM and a report."""
    families: int = 0
    withheld: int = 0
    """People left out because they may be alive."""
    living: int = 0
    """People who may be alive, and were written."""
    outdated_links: bool = False
    """Books or decisions have changed since the links were made."""

    def __str__(self) -> str:
        parts = [counted(self.records, "record")]
        if self.people is not None:
            parts = [f"{counted(self.people, 'person', 'people')} in {counted(self.families, 'family', 'families')}"]
        if self.withheld:
            parts.append(f"withheld {counted(self.withheld, 'person', 'people')} who may be alive")
        if self.living:
            parts.append(f"includes {counted(self.living, 'person', 'people')} who may be alive")
        if self.unchecked:
            parts.append(f"left out {counted(self.unchecked, 'record')} not marked as checked")
        if self.outdated_links:
            parts.append("the links are out of date, so a person may be there twice: run `kgplugin link` again")
        return "; ".join(parts)
