"""The SPARQL 1.1 Service Description of the endpoint."""

import pyoxigraph as ox
from flask import Response, abort

from kgplugin.web.negotiation import GRAPHS, RESULTS, negotiate

SD = "http://www.w3.org/ns/sparql-service-description#"
TYPE = ox.NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")


def service_description(url: str, writable: bool) -> Response:
    media_type = negotiate(GRAPHS) or abort(406, "the service description is a graph: accept Turtle, for one")
    tables = [ox.QueryResultsFormat.from_media_type(types[0]) for types in RESULTS.values()]
    graphs = [ox.RdfFormat.from_media_type(types[0]) for types in GRAPHS.values()]
    said = {
        "endpoint": [url],
        "supportedLanguage": [f"{SD}SPARQL11Query", *([f"{SD}SPARQL11Update"] if writable else [])],
        "feature": [f"{SD}UnionDefaultGraph"],
        "resultFormat": [syntax.iri for syntax in (*tables, *graphs) if syntax],
    }
    service = ox.NamedNode(url)
    triples = [ox.Triple(service, TYPE, ox.NamedNode(f"{SD}Service"))]
    triples += [ox.Triple(service, ox.NamedNode(SD + term), ox.NamedNode(iri)) for term in said for iri in said[term]]
    body = ox.serialize(triples, format=ox.RdfFormat.from_media_type(media_type), prefixes={"sd": SD})
    return Response(body, mimetype=media_type)
