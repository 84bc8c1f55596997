"""Take the facts away, in any export format or as a report."""

import re
import threading
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request, send_file

from kgplugin import kin
from kgplugin.exports import FORMATS, Format, descendant_report, export
from kgplugin.exports.formats import format_for
from kgplugin.web.parameters import valid_iri
from kgplugin.web.site import site
from kgplugin.web.workbench.kin import render

REPORT = Format("report", "Descendant report", ".html", "text/html")
REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
"""A report has its style within it, and no script."""
_ONE_AT_A_TIME = threading.Lock()

views = Blueprint("downloads", __name__, url_prefix="/downloads")


@views.get("")
def page() -> str:
    kg = site().kg
    entries = [entry for entry in kg.graphs() if entry.document]
    people = any(kg.shape(graph).kinship for graph in {entry.shape_hash: entry.graph for entry in entries}.values())
    if branch := request.args.get("branch"):
        person, formats = kin.person(kg, valid_iri(branch)), {REPORT.name: REPORT} | FORMATS
        return render("downloads", person, entries=entries, formats=formats, people=people)
    return render_template("workbench/downloads.html", entries=entries, formats=FORMATS, people=people)


@views.get("/file")
def file() -> Response:
    """The file is written whole before it is sent, so that a failure is an error and never half a file."""
    kg, graph, branch = site().kg, request.args.get("graph"), request.args.get("branch")
    format = REPORT if branch and request.args["format"] == REPORT.name else format_for(request.args["format"], None)
    names = [Path(entry.file_name).stem for entry in kg.graphs(graph or None) if entry.document]
    names = [re.sub(r"\W+", " ", kin.person(kg, valid_iri(branch)).name).strip()[:100]] if branch else names
    with _ONE_AT_A_TIME, ExitStack() as stack:
        output = stack.enter_context(TemporaryFile())
        if branch and format is REPORT:
            summary = descendant_report(kg, branch, output, **_options())
        else:
            summary = export(kg, output, format.name, graph or None, branch=branch, **_options())
        output.seek(0)
        stack.pop_all()
    name = ((len(names) == 1 and names[0]) or "kgplugin") + format.suffix
    response = send_file(output, format.media_type, as_attachment=True, download_name=name)
    response.headers.update({"Export-Name": quote(name), "Export-Summary": str(summary)})
    return response


@views.get("/report")
def report() -> Response:
    """To be read, or printed, in the browser."""
    with _ONE_AT_A_TIME:
        descendant_report(site().kg, valid_iri(request.args["iri"]), output := BytesIO(), **_options())
    return Response(output.getvalue(), mimetype=REPORT.media_type, headers={"Content-Security-Policy": REPORT_POLICY})


def _options() -> dict[str, Any]:
    generations = max(0, request.args.get("generations", 0, int)) or None
    return {"generations": generations} | {name: name in request.args for name in ("only_checked", "include_living")}
