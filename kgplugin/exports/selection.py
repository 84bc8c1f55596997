"""What is to be exported: some graphs of a store, whole or only as far as they are checked."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from kgplugin.exports.checked import checked_part
from kgplugin.exports.summary import Summary
from kgplugin.facts.things import Assembly
from kgplugin.store import Entry, KnowledgeGraph, StoredRecord
from kgplugin.store.links import LINKER, current_links, links_are_outdated


class Selection:
    def __init__(self, kg: KnowledgeGraph, graphs: Iterable[str] | str | None, only_checked: bool) -> None:
        self.kg, self.only_checked = kg, only_checked
        self.entries = kg.graphs(graphs)
        self._checked: dict[Entry, int] = {}

    @property
    def documents(self) -> list[Entry]:
        """The graphs that were read from a text, and not made by a job."""
        return [entry for entry in self.entries if entry.document]

    def records(self, entry: Entry) -> list[StoredRecord]:
        records = self.kg.records(entry.graph)
        if self.only_checked:
            records = [stored for stored in records if stored.checked]
            self._checked[entry] = len(records)
        return records

    def assembly(self, entry: Entry) -> Assembly:
        """The typed values of every record, checked or not, before any mentions are joined."""
        records = (stored.record for stored in self.kg.records(entry.graph))
        return Assembly(self.kg.document(entry.graph).text, self.kg.shape(entry.graph), records)

    def nquads(self, entry: Entry) -> bytes:
        if entry.made_by == LINKER:
            return current_links(self.kg.backend, entry).nquads()
        if not self.only_checked:
            return self.kg.backend.nquads(entry.graph)
        checked = {stored.record.start for stored in self.records(entry)}
        return checked_part(self.kg.backend.nquads(entry.graph), self.assembly(entry), checked) if checked else b""

    def graphs(self) -> Iterator[bytes]:
        """The N-Quads of each graph in turn. Nobody has checked what a job made."""
        return map(self.nquads, self.documents if self.only_checked else self.entries)

    @cached_property
    def links(self) -> Entry | None:
        """A graph of links that was chosen, or else the newest."""
        links = [entry for entry in self.entries if entry.made_by == LINKER]
        links = links or [entry for entry in self.kg.graphs() if entry.made_by == LINKER]
        return max(links, key=lambda entry: entry.time, default=None)

    @cached_property
    def reconstructions(self) -> dict[str, str]:
        """For each linked observation, its person."""
        return current_links(self.kg.backend, self.links).person_of if self.links else {}

    def has_outdated_links(self) -> bool:
        return self.links is not None and links_are_outdated(self.kg.backend, self.links)

    def summary(self) -> Summary:
        """Counts the records that have been taken so far."""
        if not self.only_checked:
            return Summary(sum(entry.records for entry in self.documents))
        checked = sum(self._checked.values())
        return Summary(checked, sum(entry.records for entry in self._checked) - checked)
