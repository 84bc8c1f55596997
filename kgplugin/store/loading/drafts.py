"""The draft of the graph that was written last, so that the next edit of it costs only what it changes."""

from datetime import datetime

from kgplugin.facts import Draft
from kgplugin.store.backends.backend import Backend
from kgplugin.store.catalogue.entries import Entry
from kgplugin.store.loading.building import Built


class Drafts:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._kept: dict[tuple[str, datetime], Draft] = {}

    def take(self, entry: Entry) -> Draft | None:
        """None if anyone has written or dropped the graph since. It is the caller's alone, until it is kept again."""
        draft = self._kept.pop(entry.edition, None)
        return draft if draft and self._backend.has_triples(entry.graph) else None

    def fits(self, built: Built) -> bool:
        """Not if the graph lacks what a patch removes, since SPARQL has changed it."""
        return all(self._backend.has_quads(patch.removed) for patch in built.change.patches.values())

    def forget(self) -> None:
        self._kept = {}

    def keep(self, entry: Entry, draft: Draft | None) -> None:
        """The store must have the graph just as the draft has it."""
        if draft and self._backend.takes_patches:
            self._kept = {entry.edition: draft}

    def keep_undone(self, entry: Entry, unwritten: Built, undone: Built) -> None:
        """After a change that was not written, and the one that takes it back."""
        patch, reverse = (built.change.patches.get(entry.graph) for built in (unwritten, undone))
        if patch and reverse == (patch.added, patch.removed):
            self.keep(entry, undone.draft)
