"""The first page: what the store holds, and the way to add to it. A file goes through `/jobs`."""

from functools import lru_cache

from flask import Blueprint, Response, jsonify, render_template, request

from kgplugin.documents import Source
from kgplugin.plurals import counted
from kgplugin.resources import ONTOLOGIES
from kgplugin.shapes import bundled_shapes
from kgplugin.store import Entry, KnowledgeGraph
from kgplugin.store.loading.inbox import source_of
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import address, address_of, entry_of
from kgplugin.web.workbench.wording import BUNDLED_FORMS, name_of

SAMPLE = ONTOLOGIES / "sample.txt"
FOLLOWED = "workbench: jobs"
"""The jobs that were sent from this page. It shows what came of each until that is dismissed."""

views = Blueprint("documents", __name__)


@views.get("/")
def page() -> str:
    kg = site().kg
    followed = kg.state(FOLLOWED, []) if site().access.may_write() else []
    entries = sorted((entry for entry in kg.graphs() if entry.document), key=lambda entry: entry.time, reverse=True)
    return render_template(
        "workbench/documents.html",
        entries=entries,
        stale=kg.stale(entries),
        user_shapes=[name for name in kg.shapes() if name not in bundled_shapes()],
        bundled=BUNDLED_FORMS,
        jobs=[job for job in kg.jobs() if job.state == "pending" or job.id in followed],
        fitting_shape=lambda entry: _fitting_shape(kg, entry, *kg.shapes()),
    )


@lru_cache(maxsize=16)
def _fitting_shape(kg: KnowledgeGraph, entry: Entry, *_cache_key: str) -> str | None:
    return kg.fitting_shape(entry.graph)


@views.get("/documents/jobs/<path:job_id>")
def progress(job_id: str) -> Response:
    job = site().kg.job(job_id)
    return jsonify(state=job.state, needsWords=job.outcome != "new" or bool(job.notes))


@views.post("/documents/jobs/<any(follow, dismiss, open):action>")
def follow(action: str) -> Response:
    kg = site().kg
    job = kg.job(request.values["job"])
    with kg.backend.writing():
        others = [other for other in kg.state(FOLLOWED, []) if other != job.id]
        kg.remember(FOLLOWED, [*others, job.id] if action == "follow" else others or None)
    return jsonify(go=address_of("teaching.page", kg.entry(job.graph)) if action == "open" else None)


@views.post("/documents/jobs/settle")
def settle() -> Response:
    site().kg.resubmit(request.values["job"], replace="replace" in request.values)
    site().inbox.wake()
    return jsonify({})


@views.post("/documents/sample")
def sample() -> Response:
    kg = site().kg
    return jsonify(
        go=address_of("teaching.page", kg.entry(kg.load(SAMPLE, source=Source("The Thornbury Family")).graph))
    )


@views.post("/documents/<key>/read")
def read_again(key: str) -> Response:
    entry = entry_of(key)
    site().kg.reread(entry.graph)
    return jsonify(message=f"{name_of(entry)} has been read again.")


@views.post("/documents/<key>/source")
def describe(key: str) -> Response:
    entry, given = entry_of(key), {name: " ".join(value.split()) for name, value in request.values.items()}
    site().kg.describe(entry.graph, source_of({name: value for name, value in given.items() if value}))
    verb = "Redo" if given.get("verb") == "Undo" else "Undo"
    reverse = {"label": verb, "url": address_of("documents.describe", entry, verb=verb, **vars(entry.source))}
    return jsonify(message=f"It is now cited as {name_of(entry_of(key))}.", reverse=reverse)


@views.post("/documents/<key>/shape")
def reshape(key: str) -> Response:
    kg = site().kg
    report = kg.reshape(entry_of(key).graph, request.values["shape"], files=False)
    entry = kg.entry(report.graph)
    return jsonify(go=address("documents.page") if entry.unlike else address_of("teaching.page", entry))


@views.post("/documents/read")
def read_all_again() -> Response:
    kg = site().kg
    reports = [kg.reread(entry.graph) for entry in kg.stale(kg.graphs())]
    return jsonify(message=f"{counted(len(reports), 'document')} read again.")


@views.post("/documents/<key>/remove")
def remove(key: str) -> Response:
    return jsonify(message=f"{name_of(site().kg.drop(entry_of(key).graph))} has been removed.")
