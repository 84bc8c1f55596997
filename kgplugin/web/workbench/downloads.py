"""Take the facts away, in any export format."""

import threading
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request, send_file

from kgplugin.exports import FORMATS, export
from kgplugin.exports.formats import format_for
from kgplugin.web.site import site

_ONE_AT_A_TIME = threading.Lock()

views = Blueprint("downloads", __name__, url_prefix="/downloads")


@views.get("")
def page() -> str:
    kg = site().kg
    entries = [entry for entry in kg.graphs() if entry.document]
    people = any(kg.shape(graph).kinship for graph in {entry.shape_hash: entry.graph for entry in entries}.values())
    return render_template("workbench/downloads.html", entries=entries, formats=FORMATS, people=people)


@views.get("/file")
def file() -> Response:
    """The file is written whole before it is sent, so that a failure is an error and never half a file."""
    kg, graph, format = site().kg, request.args.get("graph"), format_for(request.args["format"], None)
    names = [entry.file_name for entry in kg.graphs(graph or None) if entry.document]
    only_checked, include_living = "only_checked" in request.args, "include_living" in request.args
    with _ONE_AT_A_TIME, ExitStack() as stack:
        output = stack.enter_context(TemporaryFile())
        summary = export(
            kg, output, format.name, graph or None, only_checked=only_checked, include_living=include_living
        )
        output.seek(0)
        stack.pop_all()
    name = ((len(names) == 1 and Path(names[0]).stem) or "kgplugin") + format.suffix
    response = send_file(output, format.media_type, as_attachment=True, download_name=name)
    response.headers.update({"Export-Name": quote(name), "Export-Summary": str(summary)})
    return response
