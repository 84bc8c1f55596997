"""The hooks that a plug-in can implement. It is a module or an object, whose functions are marked `@hookimpl`."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from kgplugin.documents import Document
    from kgplugin.records import Record
    from kgplugin.shapes import Shape
    from kgplugin.store.catalogue.entries import Entry

hookspec = pluggy.HookspecMarker("kgplugin")
hookimpl = pluggy.HookimplMarker("kgplugin")


class Hooks:
    @hookspec(firstresult=True)
    def open_document(self, path: Path) -> Document | None:
        """Read a file of your own format. Return None for any other file."""

    @hookspec
    def revise_records(self, document: Document, shape: Shape, records: Sequence[Record]) -> Iterable[Record] | None:
        """Return the records to write instead, or None to leave them. Raise `InputError` to refuse the document."""

    @hookspec
    def graph_loaded(self, entry: Entry) -> None:
        """A graph has been written, for the first time or again."""

    @hookspec
    def graph_dropped(self, entry: Entry) -> None:
        """A graph has been removed."""


class Plugins:
    """Those installed under the entry point `kgplugin`, and those given."""

    def __init__(self, given: Iterable[object] = ()) -> None:
        self._given = [import_module(plugin) if isinstance(plugin, str) else plugin for plugin in given]
        self._manager = pluggy.PluginManager("kgplugin")
        self._manager.add_hookspecs(Hooks)
        for plugin in (*_installed(), *self._given):
            if not self._manager.is_registered(plugin):
                self._manager.register(plugin)
        self._manager.check_pending()

    def _readers(self) -> list[object]:
        hooks = (self._manager.hook.open_document, self._manager.hook.revise_records)
        return [implementation.plugin for hook in hooks for implementation in hook.get_hookimpls()]

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process needs only the plug-ins that take part in reading."""
        needed = [plugin for plugin in self._given if plugin in self._readers()]
        return Plugins, ([plugin.__name__ if isinstance(plugin, ModuleType) else plugin for plugin in needed],)

    def names(self) -> list[str]:
        """Of the plug-ins that can change the facts."""
        return sorted({getattr(plugin, "__name__", type(plugin).__name__) for plugin in self._readers()})

    def open_document(self, path: Path) -> Document | None:
        document: Document | None = self._manager.hook.open_document(path=path)
        return document

    def revise_records(self, document: Document, shape: Shape, records: Sequence[Record]) -> Sequence[Record]:
        """Each plug-in is given what the one before it returned."""
        for implementation in reversed(self._manager.hook.revise_records.get_hookimpls()):
            arguments = {"document": document, "shape": shape, "records": records}
            revised: Any = implementation.function(*(arguments[name] for name in implementation.argnames))
            records = records if revised is None else sorted(revised, key=lambda record: record.start)
        return records

    def tell(self, event: str, entry: Entry) -> None:
        """The graph is written whatever a listener does, so its failure is only logged."""
        try:
            getattr(self._manager.hook, event)(entry=entry)
        except Exception:
            logging.getLogger("kgplugin").exception("a plug-in failed in %s for %s", event, entry.graph)


@cache
def _installed() -> list[object]:
    from importlib.metadata import entry_points

    return [point.load() for point in entry_points(group="kgplugin")]
