"""What made each graph. A graph that is not in the catalogue is someone else's."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from kgplugin.documents import Source
from kgplugin.errors import InputError
from kgplugin.facts import Standing, document_of
from kgplugin.store.backends.backend import OWN, Backend
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.files import checksum_of, places_of
from kgplugin.store.catalogue.nodes import CATALOGUE, READINGS, TEXTS, from_node, node_of, readable
from kgplugin.store.errors import NotFound
from kgplugin.store.querying.terms import checked_iri

SETTINGS = f"{OWN}store"
LOADER = "load"


@dataclass(frozen=True)
class Entry:
    graph: str
    made_by: str = LOADER
    """Or the job that wrote the graph with `put_graph`. Such a graph has no document."""
    version: str = ""
    time: str = ""
    quads: int = 0
    file_name: str = ""
    document: str = ""
    """The hash of the text."""
    shape: str = ""
    records: int = 0
    facts: int = 0
    doubtful: int = 0
    """Values that were read and not asserted."""
    refused: int = 0
    source_id: str = ""
    title: str | None = None
    author: str | None = None
    year: int | None = None
    url: str | None = None
    unlike: bool = False
    """Whether the text is so unlike the lists of its shape that nothing was asserted."""
    whole_text: bool = True
    """If not, the store has only the cited passages."""
    shape_hash: str = field(default="", repr=False)
    shape_from: str = field(default="", repr=False)
    """The bundled name, file or graph that the shape was read from."""
    wrapper: str = field(default="", repr=False)
    """A digest of what the reader was made from: code, weights, shape, examples and plug-ins."""
    stem: str = field(default="", repr=False)
    place: str = field(default="", repr=False)
    """A digest of the file's path."""
    checksum: str = field(default="", repr=False)
    """A digest of the file's bytes."""
    content: str = field(default="", repr=False)
    """A digest of the file's place and bytes, and of the code and options that opened it."""
    pages: str = field(default="", repr=False)
    """A digest of the document's pages and boxes."""
    sketch: str = field(default="", repr=False)
    tree: str = field(default="", repr=False)
    """The numbers of its `standing`, with spaces between them."""

    @property
    def standing(self) -> Standing | None:
        """How near its people are to being one tree. None if it has no people, or was written in store format 1."""
        return Standing(*map(int, self.tree.split())) if self.tree else None

    @property
    def source(self) -> Source:
        return Source(self.title, self.author, self.year, self.url)

    @property
    def edition(self) -> tuple[str, datetime]:
        """Tells this writing of the graph from every other."""
        return self.graph, datetime.fromisoformat(self.time)

    @property
    def of_document(self) -> "Entry":
        """Only what changes when the graph's document does. Its cited passages may do so at any writing."""
        names = ("graph", "file_name", "document", "whole_text", "pages", *vars(self.source))
        return Entry(**{name: getattr(self, name) for name in names}) if self.whole_text else self

    @property
    def clues(self) -> set[str]:
        """What another text of the same source may share with this one."""
        clues = (self.document, self.source_id, self.place, self.file_name, self.stem, self.title, self.url)
        return {clue for clue in clues if clue}

    def written(self) -> Change:
        return Change({(CATALOGUE, self.graph): node_of(**vars(self) | {"graph": None})})

    def removed(self) -> Change:
        return Change({(graph, self.graph): {} for graph in (CATALOGUE, TEXTS, READINGS)}, {self.graph: b""})


class Catalogue:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def base(self) -> str | None:
        return readable(self._backend.node(CATALOGUE, SETTINGS)).get("base")

    def settled(self, base: str) -> Change:
        """What makes this the store's base, if it has none yet."""
        if (kept := self.base()) not in (None, base):
            raise InputError(f"the store's base is {kept}, and cannot become {base}: leave --base out")
        return Change({} if kept else {(CATALOGUE, SETTINGS): node_of(base=base)})

    def entries(self, *having: str) -> list[Entry]:
        """All, or those with one of these values."""
        nodes = self._backend.nodes(CATALOGUE, [*having] or None)
        entries = (from_node(Entry, node, graph=graph) for graph, node in nodes.items() if "madeBy" in node)
        return sorted(entries, key=lambda entry: (entry.file_name, entry.graph))

    def entry(self, graph: str) -> Entry | None:
        node = self._backend.node(CATALOGUE, graph)
        return from_node(Entry, node, graph=graph) if "madeBy" in node else None

    def find(self, name: str) -> Entry:
        """By the IRI of the graph, of its document or of a span or thing in it, or by its file's path or name."""
        try:
            if entry := self.entry(name):
                return entry
        except ValueError as error:  # not an IRI
            if isinstance(error, InputError):
                raise
        if document := document_of(name):
            found = [entry for entry in self.entries(document) if entry.document == document]
            found = ([entry for entry in found if f"/{document}/{entry.shape}/" in name] or found)[:1]
        else:
            found = self._of_file(name)
        if not found:
            raise NotFound(f"{name}: no such graph or document in the store: `kgplugin graphs` lists them")
        if len(found) > 1:
            raise InputError(f"{name} has several graphs: name one of {', '.join(entry.graph for entry in found)}")
        return found[0]

    def _of_file(self, name: str) -> list[Entry]:
        """A path means that path. A bare name means the file of that name here, if there is one, and else any."""
        path = Path(name)
        places = places_of(path)
        entries = self.entries(*places, path.name) if name else []
        if here := [entry for entry in entries if entry.place in places]:
            return here
        named = [entry for entry in entries if entry.file_name == path.name != ""]
        found = named if path.name == name else []
        if found and path.is_file():
            checksum = checksum_of(path)
            found = [entry for entry in named if entry.checksum in ("", checksum)]
        if named and not found:
            graphs = ", ".join(entry.graph for entry in named)
            raise NotFound(f"{name}: was not loaded. Another file called {path.name} was, as {graphs}")
        return found

    def claim(self, graph: str) -> Entry | None:
        """The entry of a graph that we may write, if it has one."""
        entry = self.entry(checked_iri(graph).value)
        if graph.startswith(OWN) or (not entry and self._backend.has_triples(graph)):
            raise InputError(f"{graph}: not a graph that was loaded here, so it is left alone: choose another name")
        return entry
