"""A backup is a store folder of its own, whatever kind of store it was taken from.

It is written anew from the quads. A database's own files still hold the strings of what was deleted.
"""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pyoxigraph as ox

from kgplugin.errors import InputError
from kgplugin.examples import Example
from kgplugin.store.backends.backend import KG, OWN, Backend, Node
from kgplugin.store.backends.changes import Change, data_block
from kgplugin.store.backends.folder import Folder
from kgplugin.store.catalogue.corrections import Corrected, kept_corrections
from kgplugin.store.catalogue.entries import SETTINGS, Catalogue, Entry
from kgplugin.store.catalogue.examples import kept_lessons
from kgplugin.store.catalogue.nodes import CATALOGUE, INBOX, OWN_GRAPHS, READINGS, TEXTS, digest, stored
from kgplugin.store.catalogue.texts import basis_written, cited_only, kept_basis, kept_document, text_written
from kgplugin.store.errors import StoreError, disk_fault

_FAILED_TEXT = ox.NamedNode(f"{KG}failedText")
"""What a failed job leaves in the inbox. The same text may have been loaded since, and dropped."""


def back_up(backend: Backend, uploads: Path, target: Path) -> None:
    """The target appears whole or not at all."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target}: is there already: a backup goes to a new folder")
    partial = target.absolute().with_name(f".kgplugin-{os.urandom(6).hex()}.part")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        copy = Folder(partial, create=True)
        if isinstance(backend, Folder):
            store, _lease = backend.reader(), backend.lease()
            copy.fill((quad for quad in store if quad.predicate != _FAILED_TEXT), store.named_graphs())
        else:
            _copy(backend, copy, keep_text=True)
            copy.commit(Change())
        _copy_uploads(copy, uploads, partial / "uploads")
        copy.close()
        if target.exists():
            target.rmdir()
        partial.rename(target)
    except OSError as error:
        raise StoreError(f"{target}: cannot be written: {error.strerror or disk_fault(error)}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def restore(backup: Path, backend: Backend, uploads: Path, keep_text: bool) -> None:
    source = Folder(backup, create=False)
    with backend.writing():
        if backend.node(CATALOGUE, SETTINGS):
            raise InputError("the store is in use already: restore into a new one, so that nothing is overwritten")
        _copy(source, backend, keep_text)
    _copy_uploads(source, backup / "uploads", uploads)


def _copy_uploads(backend: Backend, source: Path, target: Path) -> None:
    """Only the files that a job waits for, or that a stored document was read from."""
    if not source.is_dir():
        return
    jobs = backend.nodes(INBOX)
    wanted = {job.get("upload") for job in jobs.values()}
    for entry in Catalogue(backend).entries():
        wanted.add(entry.checksum)
        if entry.document:
            scans = (page.scan.path for page in kept_document(backend, entry).pages if page.scan)
            wanted.update(part for path in scans for part in Path(path).parts)
        if not entry.checksum:  # of an earlier release: the name tells, if only one upload has it
            names = {job.get("fileName") for iri, job in jobs.items() if digest(iri) == entry.place}
            namesakes = [file.parent.name for file in source.glob("*/*") if file.name in names]
            wanted.update(namesakes if len(namesakes) == 1 else ())
    for upload in source.iterdir():
        if upload.name in wanted:
            shutil.copytree(upload, target / upload.name, dirs_exist_ok=True)


def _copy(source: Backend, target: Backend, keep_text: bool) -> None:
    """Graph by graph. The settings, which mark a store as in use, go last: a copy that was cut off can be redone."""
    entries = Catalogue(source).entries()
    ours = {entry.graph for entry in entries}
    folders = isinstance(source, Folder) and isinstance(target, Folder)
    names = source.graph_names() if folders else []
    others = [graph for graph in names if graph not in ours and not graph.startswith(OWN)]
    for graph in ours:
        Catalogue(target).claim(graph)
    for graph in OWN_GRAPHS:
        if graph not in (CATALOGUE, TEXTS, READINGS) and (nodes := source.nodes(graph)):
            named: dict[tuple[str, str], Node] = {
                (graph, name): {**stored(node), "failedText": None}
                for name, node in nodes.items()
                if not name.startswith("_:")
            }
            if target.public and not keep_text:
                named = {key: _without_context(node) for key, node in named.items()}
            target.commit(Change(named))
    for entry in entries:
        target.commit(_with_document(source, entry, target.public, keep_text))
    for graph in others:
        if not target.has_triples(graph):
            target.commit(Change(graphs={graph: source.nquads(graph)}))
    if folders and (triples := list(source.triples(None))):
        target.update(data_block("INSERT", None, triples))
    if base := Catalogue(source).base():
        target.commit(Catalogue(target).settled(base))


def _without_context(node: Node) -> Node:
    if "example" not in node:
        return node
    return {**node, "example": Example.from_json(node["example"]).without_context().to_json()}


def _with_document(source: Backend, entry: Entry, public: bool, keep_text: bool) -> Change:
    change = Change(graphs={entry.graph: source.nquads(entry.graph)})
    if entry.document:
        document, basis = kept_document(source, entry), kept_basis(source, entry)
        if public and not keep_text:
            corrections, lessons = kept_corrections(source, entry.graph), kept_lessons(source, entry.shape)
            corrected = Corrected(basis.reading, entry.document, corrections, lessons)
            document, basis = cited_only(document, basis, corrected.reading)
            entry = replace(entry, whole_text=False, shape_from="")
        change.add(text_written(entry.graph, document, public)).add(basis_written(entry.graph, basis))
    change.add(entry.written())
    return change
