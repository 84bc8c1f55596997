"""Printed text becomes the RDF term that a blank asks for, written as in N-Quads."""

import operator
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from kgplugin.facts.datatypes import as_stored, is_number, lexical_form
from kgplugin.facts.dates import Date, parse_date
from kgplugin.shapes import Blank, Limits, Term
from kgplugin.shapes.paths import folded
from kgplugin.shapes.vocabulary import RDF, RDFS, XSD, is_iri, local_name

STRING, TAGGED = XSD + "string", RDF + "langString"
_ESCAPES = {code: f"\\u{code:04X}" for code in range(32)} | {34: '\\"', 92: "\\\\", 10: "\\n", 13: "\\r"}
_ESCAPED = re.compile(r'[\x00-\x1f"\\]')
_PRECISIONS = {XSD + "date": 3, XSD + "gYearMonth": 2, XSD + "gYear": 1}
_COMPARISONS = {
    "minInclusive": operator.ge,
    "minExclusive": operator.gt,
    "maxInclusive": operator.le,
    "maxExclusive": operator.lt,
}


class Misfit(ValueError):
    """Why a value cannot fill a blank."""


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES) if _ESCAPED.search(text) else text}"'


def written(term: Term) -> str:
    if term.datatype is None:
        return f"<{term.text}>"
    if term.language:
        return f"{quoted(term.text)}@{term.language}"
    return quoted(term.text) if term.datatype == STRING else f"{quoted(term.text)}^^<{term.datatype}>"


def integer(number: int) -> str:
    return f'"{number}"^^<{XSD}integer>'


def is_plain(blank: Blank) -> bool:
    """Whether any text fills the blank as it is."""
    return (
        blank.datatypes in ((), (STRING,))
        and not blank.choices
        and not blank.limits
        and blank.thing is None
        and not blank.inverse
    )


def term_for(
    blank: Blank, text: str, day_first: bool = False, from_march: bool | None = False
) -> tuple[Term | None, Date | None]:
    """The term, and the date if it is one. No term means that a thing must be minted, with the text as its label."""
    if blank.inverse and blank.thing is None:
        raise Misfit("cannot be the subject of an inverse path")
    if blank.choices:
        return _choice(blank, text), None
    if blank.thing is not None:
        term = Term(text) if is_iri(text) and re.match(r"https?://|urn:|mailto:", text) else None
        if blank.limits and not term:
            raise Misfit("is not an IRI")
        if blank.limits and term:
            _check(term, blank.limits)
        return term, None
    date = parse_date(text, blank.day_first or day_first, from_march) if blank.is_date else None
    term = _literal(blank, text, date)
    if blank.limits:
        _check(term, blank.limits)
    return term, date


def _choice(blank: Blank, text: str) -> Term:
    if text in blank.choices:
        return blank.choices[text]
    alike = [term for label, term in blank.choices.items() if folded(text) == folded(label) or text == term.text]
    if len(alike) != 1:
        raise Misfit(f"is not one of {', '.join(blank.choices)}")
    return alike[0]


def _literal(blank: Blank, text: str, date: Date | None) -> Term:
    for datatype, precision in _PRECISIONS.items() if date else ():
        if date and date.precision >= precision and datatype in blank.datatypes:
            return Term(date.iso(precision), datatype)
    for datatype in blank.datatypes:
        if datatype not in (STRING, TAGGED) and (lexical := lexical_form(datatype, text)) is not None:
            return Term(lexical, STRING if datatype == RDFS + "Literal" else datatype)
    languages = blank.limits.languages if blank.limits else ()
    if not languages and (not blank.datatypes or STRING in blank.datatypes):
        return Term(text, STRING)
    if TAGGED in blank.datatypes or not blank.datatypes:
        return Term(text, TAGGED, languages[0] if languages else "und")
    raise Misfit(f"is not a valid {' or '.join(map(local_name, blank.datatypes))}")


def _check(term: Term, limits: Limits) -> None:
    if limits.patterns or limits.shortest or limits.longest is not None:
        text = as_stored(term).text
        if not all(re.search(pattern, text) for pattern in limits.patterns):
            raise Misfit("does not match the shape's sh:pattern")
        if len(text) < (limits.shortest or 0) or (limits.longest is not None and len(text) > limits.longest):
            raise Misfit("is too short or too long for the shape")
    for name, bound in limits.bounds:
        if not _compare(_COMPARISONS[name], term, bound):
            raise Misfit(f"is outside the shape's sh:{name} of {bound.text}")


def _compare(holds: Callable[[Any, Any], bool], term: Term, bound: Term) -> bool:
    if is_number(term) and is_number(bound):
        return holds(Decimal(term.text), Decimal(bound.text))
    if term.datatype != bound.datatype:
        return False
    if term.datatype in (*_PRECISIONS, STRING):
        return holds(term.text, bound.text)
    from rdflib import Literal

    try:
        return holds(*(Literal(side.text, datatype=side.datatype).toPython() for side in (term, bound)))
    except TypeError:  # months against days, or a time with a zone against one without
        return False
