"""`/sparql`, the SPARQL 1.1 Protocol, and `/queries`, the named queries."""

from collections.abc import Mapping
from functools import partial

from flask import Blueprint, Response, abort, jsonify, request

from kgplugin.store import named_queries
from kgplugin.web import tasks
from kgplugin.web.limits import MB
from kgplugin.web.negotiation import GRAPHS, RESULTS, negotiate
from kgplugin.web.parameters import FORM, one, parameters, text_of, valid_iri
from kgplugin.web.service_description import service_description
from kgplugin.web.site import site

BODIES = {"application/sparql-query": "query", "application/sparql-update": "update"}
NO_DATASET = tasks.Dataset()

endpoint = Blueprint("endpoint", __name__)


@endpoint.route("/sparql", methods=["GET", "POST"], strict_slashes=False)
def sparql() -> Response:
    operations = [(name, text) for name in BODIES.values() for text in parameters().getlist(name)]
    if request.method == "POST":
        if request.mimetype not in (FORM, *BODIES):
            abort(415, f"send the body as {FORM}, {' or '.join(BODIES)}")
        if request.mimetype_params.get("charset", "utf-8").lower() not in ("utf-8", "utf8"):
            abort(415, "send the body in UTF-8")
        if request.mimetype in BODIES:
            operations.append((BODIES[request.mimetype], text_of(request.get_data())))
    elif not operations:
        return service_description(f"{site().url}sparql", site().access.may_write())
    match operations:
        case [("query", text)]:
            return answer_query(text, _dataset("default-graph-uri", "named-graph-uri"))
        case [("update", text)] if request.method == "POST":
            dataset = _dataset("using-graph-uri", "using-named-graph-uri")
            site().write(partial(tasks.update, text=text, base=f"{site().url}sparql", dataset=dataset))
            return Response(status=204)
    return abort(400, "give exactly one query, or POST exactly one update")


@endpoint.get("/queries")
def queries() -> Response:
    listed = named_queries().items()
    return jsonify(
        {name: {"help": query.help, "parameters": query.params, "text": query.text} for name, query in listed}
    )


@endpoint.route("/queries/<name>", methods=["GET", "POST"])
def named_query(name: str) -> Response:
    query = named_queries().get(name) or abort(404, "no query has this name: /queries lists them")
    if unknown := parameters().keys() - {"format", *query.params}:
        abort(400, f"{name} has no parameter {min(unknown)!r}; it has {', '.join(query.params) or 'none'}")
    return answer_query(query.text, bind={param: value for param in query.params if (value := one(param))})


def answer_query(text: str, dataset: tasks.Dataset = NO_DATASET, bind: Mapping[str, str] | None = None) -> Response:
    """The results, in the format that the request asks for."""
    limit = site().limits.query
    if len(text) + sum(map(len, (bind or {}).values())) > limit:
        abort(413, f"the query is larger than {limit / MB:g} MB")
    wanted = tasks.Wanted(negotiate(RESULTS), negotiate(GRAPHS))
    base = f"{site().url}sparql"
    return site().answer(partial(tasks.query, text=text, wanted=wanted, base=base, dataset=dataset, bind=bind))


def _dataset(default: str, named: str) -> tasks.Dataset:
    """An empty parameter, which is what an empty box on a form sends, names no graph."""
    return tasks.Dataset(*([valid_iri(iri) for iri in parameters().getlist(key) if iri] for key in (default, named)))
