"""Records and a shape become quads: IRIs, typed values and provenance."""

from kgplugin.facts.annotations import annotation, citation, pages_of
from kgplugin.facts.dates import Date, parse_date
from kgplugin.facts.graph import Draft, Facts, graph_of
from kgplugin.facts.impossible import Clash
from kgplugin.facts.iris import DEFAULT_BASE, INFERRED, READ, Naming, document_of, place_in_book, record_of, span_of
from kgplugin.facts.kinship import Decision, Doubt, Guesses
from kgplugin.facts.names import Name, given_key, sex_of, split_name, word_key
from kgplugin.facts.quads import title_of
from kgplugin.facts.things import Refusal
from kgplugin.facts.tree_standing import Standing
from kgplugin.facts.validation import Violation, validate

__all__ = [
    "DEFAULT_BASE",
    "INFERRED",
    "READ",
    "Clash",
    "Date",
    "Decision",
    "Doubt",
    "Draft",
    "Facts",
    "Guesses",
    "Name",
    "Naming",
    "Refusal",
    "Standing",
    "Violation",
    "annotation",
    "citation",
    "document_of",
    "given_key",
    "graph_of",
    "pages_of",
    "parse_date",
    "place_in_book",
    "record_of",
    "sex_of",
    "span_of",
    "split_name",
    "title_of",
    "validate",
    "word_key",
]
