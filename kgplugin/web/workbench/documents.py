"""The first page: what the store holds, and the way to add to it. A file goes through `/jobs`."""

from flask import Blueprint, Response, jsonify, render_template

from kgplugin.documents import Source
from kgplugin.plurals import counted
from kgplugin.resources import ONTOLOGIES
from kgplugin.shapes import bundled_shapes
from kgplugin.web.site import site
from kgplugin.web.workbench.addresses import address_of, entry_of
from kgplugin.web.workbench.wording import name_of

SAMPLE = ONTOLOGIES / "sample.txt"

views = Blueprint("documents", __name__)


@views.get("/")
def page() -> str:
    kg = site().kg
    entries = sorted((entry for entry in kg.graphs() if entry.document), key=lambda entry: entry.time, reverse=True)
    return render_template(
        "workbench/documents.html",
        entries=entries,
        stale=kg.stale(entries),
        user_shapes=[name for name in kg.shapes() if name not in bundled_shapes()],
        pending=[job for job in kg.jobs() if job.state == "pending"],
    )


@views.get("/documents/jobs/<path:job_id>")
def progress(job_id: str) -> Response:
    job = site().kg.job(job_id)
    go = address_of("teaching.page", site().kg.entry(job.graph)) if job.state == "done" else None
    return jsonify(state=job.state, error=job.error, go=go)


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


@views.post("/documents/read")
def read_all_again() -> Response:
    kg = site().kg
    reports = [kg.reread(entry.graph) for entry in kg.stale(kg.graphs())]
    return jsonify(message=f"{counted(len(reports), 'document')} read again.")


@views.post("/documents/<key>/remove")
def remove(key: str) -> Response:
    return jsonify(message=f"{name_of(site().kg.drop(entry_of(key).graph))} has been removed.")
