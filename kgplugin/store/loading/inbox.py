"""The inbox: documents that wait to be loaded, and what became of each, as triples.

A node of the inbox waits for as long as it has a `kg:text` or a `kg:upload`. That goes when its outcome is written, so
a restart finishes what was pending. Loading a document twice changes nothing, so it is finished once.
"""

import hashlib
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kgplugin.atomic_files import written_whole
from kgplugin.documents import Document, Source, decode
from kgplugin.errors import InputError
from kgplugin.store.backends.backend import KG, OWN, Backend, Node
from kgplugin.store.backends.changes import Change
from kgplugin.store.catalogue.nodes import INBOX, from_node, node_of, now
from kgplugin.store.errors import NotFound, Refused, StoreError
from kgplugin.store.loading.reports import Report
from kgplugin.store.querying.named_queries import internal_query
from kgplugin.store.querying.terms import rows_of

JOB = f"{OWN}job:"
MOST_ATTEMPTS = 3
_WAITING = ("text", "upload")
_OUTCOME = ("state", "error", "graph", "records", "facts", "time", "attempts", "failedText", "failedUpload")
_FINDINGS = ("outcome", "notes", "conflict")


@dataclass(frozen=True)
class Job:
    iri: str
    name: str = ""
    state: str = "pending"
    """"pending", "done" or "failed"."""
    error: str = ""
    graph: str = ""
    records: int = 0
    facts: int = 0
    time: str = ""
    outcome: str = ""
    """When it is done, "new", "replaced" or "unchanged"."""
    notes: str = ""
    """What else the loader has to say, a line for each."""
    conflict: str = ""
    """If it failed for overlapping a stored text, what was found. `KnowledgeGraph.resubmit` settles that."""

    @property
    def id(self) -> str:
        return self.iri.removeprefix(JOB)

    def __str__(self) -> str:
        return self.error or str(Report(self.name or self.id, self.state, self.graph, self.records, self.facts))


class Inbox:
    def __init__(self, backend: Backend, uploads: Path) -> None:
        self._backend, self._uploads = backend, uploads

    def submit(self, name: str, data: bytes, **options: object) -> Job:
        """The file is kept, since its page images are read from it."""
        name, upload = _file_name(name), hashlib.sha256(data).hexdigest()[:32]
        with self._backend.writing(), written_whole(self._uploads / upload / name, parents=True) as file:
            file.write(data)
        iri = JOB + uuid.uuid4().hex
        self._write(iri, node_of(file_name=name, upload=upload, state="pending", time=now(), **options))
        return self.job(iri)

    def resubmit(self, name: str, overlap: str) -> Job:
        with self._backend.writing():
            job = self.job(name)
            node = dict(self._backend.node(INBOX, job.iri))
            waiting = {key: node.get(f"failed{key.title()}") for key in _WAITING}
            if not (job.conflict and any(waiting.values())):
                raise InputError(f"{job.name or job.id}: there is no conflict to settle")
            self._write(job.iri, {**_asked(node), **node_of(**waiting, overlap=overlap, state="pending", time=now())})
        return self.job(job.iri)

    def job(self, name: str) -> Job:
        try:
            iri = name if ":" in name else JOB + name
            node = self._backend.node(INBOX, iri)
        except ValueError:
            node = {}
        if not node:
            raise NotFound(f"{name}: no such job")
        return _job(iri, node)

    def jobs(self) -> list[Job]:
        """Oldest first."""
        return sorted(
            (_job(*named) for named in self._backend.nodes(INBOX).items()), key=lambda job: str(job.time or "~")
        )

    def pending(self) -> list[str]:
        def waiting() -> list[str]:
            return [row["job"] for row in rows_of(self._backend.select("pending", INBOX))]

        if any(job.startswith("_:") for job in waiting()):
            self._backend.update(internal_query("name-jobs"))
        return [job for job in waiting() if not job.startswith("_:")]

    def run(self, iri: str, load: Callable[[str, Node], Report], given: Node | None = None) -> Job | None:
        """Count the attempt first: a document that kills this process must not hold up the others for ever."""
        with self._backend.writing():
            node = dict(self._backend.node(INBOX, iri) or given or {})
            if not (node.get("state", "pending") == "pending" if given else any(key in node for key in _WAITING)):
                return None
            attempts = node["attempts"] if node.get("state") == "pending" and type(node.get("attempts")) is int else 0
            asked = _asked(node)
            self._write(iri, {**asked, **node_of(state="pending", attempts=attempts + 1, time=now())})
        name = str(asked.get("fileName", iri))
        try:
            if attempts >= MOST_ATTEMPTS:
                raise InputError(f"stopped the reader {attempts} times")
            report = load(iri, asked)
        except Exception as error:
            if isinstance(error, StoreError) and not (isinstance(error, Refused) and error.status in (400, 413)):
                self._write(iri, {**asked, **node_of(state="pending", attempts=attempts, time=now())})
                raise  # no fault of the document's
            report = Report.of_failure(name, error)
        failed = report.state in ("failed", "empty")
        for key in _WAITING:
            waited = asked.pop(key, None)
            asked[f"failed{key.title()}"] = waited if failed else None
        if failed:
            outcome = node_of(state="failed", error=str(report), conflict=report.conflict, time=now())
        else:
            stranded = (f"kept, but not found in the new text: {quotation}" for quotation in report.stranded)
            notes = "\n".join([*(note.removeprefix(f"{report.name}: ") for note in report.notes), *stranded])
            outcome = node_of(state="done", records=report.records, facts=report.facts, time=now())
            outcome = {**outcome, **node_of(outcome=report.state, notes=notes)}
        with self._backend.writing():
            texts = self._backend.select("triples", INBOX, node=ox.NamedNode(iri), property=ox.NamedNode(f"{KG}text"))
            newer = next((row["value"] for row in rows_of(texts) if row["value"] != node.get("text")), None)
            graph = ox.NamedNode(report.graph) if report.graph else None
            self._write(iri, {**asked, **outcome, "graph": graph, "text": newer})  # a text sent meanwhile waits
        return self.job(iri)

    def file(self, node: Node) -> Path | Document:
        name = _file_name(str(node.get("fileName", "")))
        if "text" in node:
            return Document(decode(str(node["text"]).encode(), name), name if "fileName" in node else "")
        if not re.fullmatch(r"[0-9a-f]{32}", str(node["upload"])):
            raise InputError("kg:upload names no file that was uploaded")
        return self._uploads / str(node["upload"]) / name

    def _write(self, iri: str, node: Node) -> None:
        ours = {key: value for key, value in node.items() if ":" not in key}
        self._backend.commit(Change({(INBOX, iri): ours}))


def source_of(node: Node) -> Source:
    title, author, year, url = (str(node[key]) if key in node else None for key in ("title", "author", "year", "url"))
    if year and not re.fullmatch(r"\d{1,4}", year):
        raise InputError(f"the year must be a number, not {year[:20]}")
    return Source(title, author, int(year) if year else None, url)


def _asked(node: Node) -> dict[str, Any]:
    """A job as it was given, without what came of an earlier run."""
    return {key: value for key, value in node.items() if key not in _OUTCOME + _FINDINGS}


def _job(iri: str, node: Node) -> Job:
    job = {"name": str(node.get("fileName", ""))}
    if any(key in node for key in _WAITING):
        job |= {"state": "pending", "error": ""}
    return from_node(Job, node, iri=iri, **job)


def _file_name(name: str) -> str:
    """A client's name for its file, without any folder, and fit for any file system."""
    name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", name)[-1]).strip(". ")
    return name.encode(errors="replace")[-200:].decode(errors="ignore") or "document"
