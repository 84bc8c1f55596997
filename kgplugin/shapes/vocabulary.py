"""The namespaces that shapes and facts are written in."""

import pyoxigraph as ox

KG = "https://w3id.org/kgplugin#"
OWL = "http://www.w3.org/2002/07/owl#"
PICO = "https://personsincontext.org/model#"
PROV = "http://www.w3.org/ns/prov#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
SDO = "https://schema.org/"
SH = "http://www.w3.org/ns/shacl#"
XSD = "http://www.w3.org/2001/XMLSchema#"

TYPE = RDF + "type"
PRIMARY_SOURCE = PROV + "hadPrimarySource"
SOURCE = SDO + "ArchiveComponent"
DATES = frozenset([XSD + "date", XSD + "gYearMonth", XSD + "gYear", XSD + "dateTime"])


def is_iri(text: str) -> bool:
    try:
        ox.NamedNode(text)
    except ValueError:
        return False
    return True


def local_name(iri: str) -> str:
    return iri.rstrip("/#").rpartition("#")[2].rpartition("/")[2].rpartition(":")[2]
