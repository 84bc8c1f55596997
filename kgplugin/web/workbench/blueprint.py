"""What all the pages share: their files, the names that templates use, and the writing of deferred facts."""

import gc
import threading
from functools import cache
from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.blueprints import BlueprintSetupState

from kgplugin.documents import open_document
from kgplugin.plurals import counted
from kgplugin.readers import reader_for, reader_type
from kgplugin.records import label_of
from kgplugin.shapes import load_shape
from kgplugin.web.negotiation import preferred
from kgplugin.web.site import site
from kgplugin.web.workbench import (
    documents,
    downloads,
    explore,
    forms,
    history,
    kin,
    links,
    mentions,
    queries,
    review,
    teaching,
    ties,
)
from kgplugin.web.workbench.addresses import address, address_of, root
from kgplugin.web.workbench.updates import Updates, updates
from kgplugin.web.workbench.wording import form_in_words, name_of

NEED_NO_FACTS = {"workbench.teaching", "workbench.ties", "workbench.forms", "workbench.history", "workbench"}
NEED_NO_LINKS = {"workbench.links", "workbench.review", "workbench.documents"}

workbench = Blueprint(
    "workbench", __name__, template_folder="templates", static_folder="static", static_url_path="/workbench"
)
for module in (documents, teaching, ties, forms, review, links, history, explore, kin, mentions, downloads, queries):
    workbench.register_blueprint(module.views)


@workbench.record_once
def _set_up(state: BlueprintSetupState) -> None:
    state.app.extensions["workbench"] = Updates(state.app.extensions["kgplugin"].kg)


@workbench.before_app_request
def _catch_up() -> None:
    """For the whole server, `/sparql` included: nobody is shown facts from before the last answer."""
    if request.blueprint not in NEED_NO_FACTS:
        updates().catch_up(links=request.blueprint not in NEED_NO_LINKS)


@workbench.before_request
def _guard() -> None:
    if request.method == "POST":
        site().access.require_write()
    elif site().access.may_write():
        _warm_up()


@cache
def _warm_up() -> None:
    """The first reading in a process loads compiled code. Do that while the user is still choosing a file."""

    def read_sample() -> None:
        sample = open_document(documents.SAMPLE)
        reader_for(sample, load_shape("family")).read(sample.text)
        gc.collect()
        gc.freeze()  # or every other answer would wait while the collector walks through Numba

    threading.Thread(target=read_sample, name="warm").start()


@workbench.context_processor
def _names() -> dict[str, Any]:
    shared = (address, address_of, counted, form_in_words, label_of, name_of, reader_type, site, updates)
    return {function.__name__: function for function in shared} | {"root": root(), "writer": site().access.may_write()}


@workbench.after_request
def _error_as_page(response: Response) -> Response:
    if response.status_code >= 400 and preferred(["text/plain", "text/html"]) == "text/html":
        response.set_data(render_template("workbench/error.html", message=response.get_data(as_text=True)))
        response.mimetype = "text/html"
    return response
