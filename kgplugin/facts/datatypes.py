"""The XSD datatypes: which printed text is a value of each, and what a store makes of that value."""

import re

import pyoxigraph as ox

from kgplugin.shapes import Term
from kgplugin.shapes.vocabulary import XSD

INTEGERS: dict[str, tuple[int | None, int | None]] = {
    "integer": (None, None),
    "nonNegativeInteger": (0, None),
    "positiveInteger": (1, None),
    "nonPositiveInteger": (None, 0),
    "negativeInteger": (None, -1),
}
"""The least and the greatest value of each integer type."""
for _name, _bits in {"Byte": 8, "Short": 16, "Int": 32, "Long": 64}.items():
    INTEGERS[_name.lower()] = -(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1
    INTEGERS["unsigned" + _name] = 0, 2**_bits - 1
FRACTIONS = ("decimal", "double", "float")
_BOOLEANS = {"true": "true", "yes": "true", "1": "true", "false": "false", "no": "false", "0": "false"}
_PARSED_AS_DATES = ("date", "gYearMonth", "gYear")
_BEYOND_PYTHON = re.compile(r"^(-\d|0000|\d{5,}-)|(^|T)24:|\d{8}")
"""Years, hours and lengths of time that XSD allows and most programs do not."""


def lexical_form(datatype: str, text: str) -> str | None:
    """How the text is written as a value of the datatype, or None if it is not one."""
    name = datatype.removeprefix(XSD)
    if name == datatype:
        return text
    if name in INTEGERS:
        return _integer(text, *INTEGERS[name])
    if name in FRACTIONS:
        return _fraction(text, with_exponent=name != "decimal")
    if name == "boolean":
        return _BOOLEANS.get(text.lower())
    if name in _PARSED_AS_DATES or (name == "anyURI" and " " in text):
        return None
    if name == "time" and re.fullmatch(r"[0-9]{1,2}:[0-9]{2}", text):
        text = text.zfill(5) + ":00"
    return text if _is_valid(name, text) else None


def _integer(text: str, least: int | None, most: int | None) -> str | None:
    """Stores keep integers in 64 bits."""
    if not re.fullmatch(r"[+-]?([0-9]{1,19}|[1-9][0-9]{0,2}((,[0-9]{3}){1,5}|( [0-9]{3}){1,5}))", text):
        return None
    number = int(re.sub("[, ]", "", text))
    fits = (least is None or least <= number) and (most is None or number <= most)
    return str(number) if fits and -(2**63) <= number < 2**63 else None


def _fraction(text: str, with_exponent: bool) -> str | None:
    """`1,250.50` and `12,5` are clear. `1,250` is not: the comma may be a decimal point."""
    if len(text) > 20:
        return None
    if re.fullmatch(r"[+-]?[0-9]{1,3}((,[0-9]{3})+\.[0-9]+|(,[0-9]{3}){2,})", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[+-]?([0-9]+|[0-9]{1,3}(\.[0-9]{3})+),[0-9]{1,2}", text):
        text = text.replace(".", "").replace(",", ".")
    exponent = r"([eE][+-]?[01]?[0-9])?" * with_exponent
    return text if re.fullmatch(r"[+-]?([0-9]+(\.[0-9]+)?|\.[0-9]+)" + exponent, text) else None


def _is_valid(name: str, text: str) -> bool:
    if name in ("token", "normalizedString", "anyURI"):  # a cleaned value has no odd spaces
        return bool(text)
    from elementpath.datatypes import builtin_atomic_types

    is_temporal = re.search("time|duration", name, re.IGNORECASE)
    if " " in text or (is_temporal and _BEYOND_PYTHON.search(text)):
        return False
    try:
        builtin_atomic_types[f"xs:{name}"].make(text)  # type: ignore[attr-defined]
    except (KeyError, TypeError, ValueError, ArithmeticError):
        return False
    return True


def is_number(term: Term) -> bool:
    return (term.datatype or "").removeprefix(XSD) in (*INTEGERS, *FRACTIONS)


def as_stored(term: Term) -> Term:
    """Oxigraph keeps a literal's value and not its spelling: `"07"^^xsd:byte` comes back as `"7"^^xsd:integer`."""
    if term.language or term.datatype in (None, XSD + "string"):
        return term
    store, node = ox.Store(), ox.NamedNode(str(term.datatype))
    store.add(ox.Quad(node, node, ox.Literal(term.text, datatype=node)))
    literal = next(iter(store)).object
    assert isinstance(literal, ox.Literal)
    return Term(literal.value, literal.datatype.value)
