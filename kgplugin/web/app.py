"""The Flask application: its views, and the status that each error gets."""

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from kgplugin.errors import InputError, KgpluginError, Queried
from kgplugin.store import NotFound
from kgplugin.web.endpoint import endpoint
from kgplugin.web.graph_store import graph_store
from kgplugin.web.jobs import jobs
from kgplugin.web.limits import MB, NotAcceptable
from kgplugin.web.lookup import lookup
from kgplugin.web.negotiation import preferred
from kgplugin.web.site import Site, site
from kgplugin.web.workbench import workbench

BLUEPRINTS = (endpoint, graph_store, lookup, jobs, workbench)
STATUSES = ((NotFound, 404), (Queried, 409), (InputError, 400), (NotAcceptable, 406), (KgpluginError, 503))
STATIC_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


def create_app(served: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["kgplugin"] = served
    app.config["MAX_FORM_MEMORY_SIZE"] = served.limits.upload
    app.json.sort_keys = app.json.ensure_ascii = False  # type: ignore[attr-defined]
    served.access.protect(app)
    app.before_request(_limit_body)
    app.after_request(_type_static_file)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    app.register_error_handler(KgpluginError, _our_error)
    app.register_error_handler(HTTPException, _http_error)
    return app


def _limit_body() -> None:
    """A client that only reads has nothing to send but a query, which a form's encoding makes up to thrice as long."""
    limits = site().limits
    request.max_content_length = limits.upload if site().access.may_write() else 3 * limits.query


def _type_static_file(response: Response) -> Response:
    """Flask asks the system, and the registry of Windows may call a script plain text, which a browser will not run."""
    if (request.endpoint or "").endswith(".static") and response.status_code < 300:
        response.mimetype = STATIC_TYPES.get(request.path.rpartition(".")[2], str(response.mimetype))
    return response


def _our_error(error: KgpluginError) -> Response:
    return _message(str(error), next(status for kind, status in STATUSES if isinstance(error, kind)))


def _http_error(error: HTTPException) -> Response:
    if error.description == RequestEntityTooLarge.description:
        error.description = f"the request is larger than {(request.max_content_length or 0) // MB} MB"
    response = _message(error.description or error.name, error.code or 500)
    response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _message(text: str, status: int) -> Response:
    if preferred(["text/plain", "application/json"]) == "application/json":
        response = jsonify(error=text)
    else:
        response = Response(f"{text}\n", mimetype="text/plain")
    response.status_code = status
    return response
