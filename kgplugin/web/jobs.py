"""`/jobs`: send a file to be read, and follow what becomes of it."""

from functools import partial
from typing import Any

from flask import Blueprint, Response, abort, jsonify, request

from kgplugin.documents import decode
from kgplugin.store.loading.inbox import source_of
from kgplugin.web import document_tasks
from kgplugin.web.site import site

OPTIONS = ("name", "shape", "pages", "language", "title", "author", "year", "url")

jobs = Blueprint("jobs", __name__)


@jobs.get("/jobs")
def every_job() -> Response:
    return jsonify([document_tasks.described(job) for job in site().kg.jobs()])


@jobs.get("/jobs/<path:job_id>")
def one_job(job_id: str) -> Response:
    return jsonify(document_tasks.described(site().kg.job(job_id)))


@jobs.post("/jobs")
def submit() -> Response:
    site().access.require_write()
    data, options = _upload()
    if unknown := options.keys() - set(OPTIONS):
        abort(400, f"a job has no option {min(unknown)!r}; it has {', '.join(OPTIONS)}")
    reading: dict[str, Any] = {key: options[key] for key in ("shape", "pages", "language") if key in options}
    task = partial(document_tasks.submit, name=options.get("name", ""), data=data, source=source_of(options), **reading)
    job = site().write(task, site().limits.transfer_seconds)
    response = jsonify(job)
    response.status_code, response.location = 202, f"{site().url}jobs/{job['id']}"
    return response


def _upload() -> tuple[bytes, dict[str, str]]:
    """The file is the `file` of a form, or else the whole body."""
    if request.mimetype != "multipart/form-data":
        return request.get_data(), {key: value for key, value in request.args.items() if value}
    if len(request.files.getlist("file")) != 1 or request.files.keys() - {"file", "shape"}:
        abort(400, "send one document, in the form's field 'file', and no other file but a 'shape'")
    file = request.files["file"]
    options = {key: value for key, value in [("name", file.filename), *request.values.items()] if value}
    if shape := request.files.get("shape"):
        options["shape"] = decode(shape.read(), shape.filename or "the shape")
    return file.read(), options
