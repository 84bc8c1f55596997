"""Whatever datatype or pattern a shape asks for, the graph that a store gives back conforms."""

import pyoxigraph as ox
import pytest

from kgplugin import Document, Field, InputError, Record, facts
from kgplugin.shapes import parse_shape

PREFIXES = """@prefix : <https://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> ."""


def shape_with(constraints):
    return parse_shape(f"{PREFIXES} :S sh:targetClass :Ship ; sh:property [ sh:path :v ; {constraints} ] .", "ships")


def accepted(constraints, values):
    """The values that are written. Their graph must conform, both as it is written and as it is stored."""
    shape, text, fields = shape_with(constraints), "", []
    for value in values:
        fields.append(Field("v", len(text), len(text) + len(value)))
        text += value + "\n"
    made = facts.graph_of(Document(text), shape, [Record(field.start, field.end, "S", (field,)) for field in fields])
    store = ox.Store()
    store.load(made.nquads, ox.RdfFormat.N_QUADS)
    assert facts.validate(store.dump(format=ox.RdfFormat.N_QUADS), shape) == facts.validate(made.nquads, shape) == []
    refused = {refusal.record.start for refusal in made.refused}
    return [value for value, field in zip(values, fields, strict=True) if field.start not in refused]


@pytest.mark.parametrize(
    ("datatype", "good", "bad"),
    [
        ("nonNegativeInteger", "0|1,200", "-1|1.5"),
        ("positiveInteger", "1", "0"),
        ("nonPositiveInteger", "0|-4", "1"),
        ("negativeInteger", "-1", "0"),
        ("byte", "-128|127", "128|-129"),
        ("unsignedByte", "255|007", "256|-1"),
        ("short", "32767", "32768"),
        ("unsignedShort", "65535", "65536"),
        ("int", "-2147483648", "2147483648"),
        ("unsignedInt", "4294967295", "4294967296"),
        ("long", "9223372036854775807", "9223372036854775808"),
        ("unsignedLong", "9223372036854775807", "-1"),
        ("decimal", "12,5|320|.50", "1e3"),
        ("double", "1e3|320", "many"),
        ("float", "1.10", "INF"),
        ("boolean", "Yes|false|1", "2"),
        ("dateTime", "1790-05-04T10:00:00|1790-05-04T10:00:00+01:00", "1790-02-30T10:00:00|0000-01-01T10:00:00"),
        ("dateTimeStamp", "1790-05-04T10:00:00Z", "1790-05-04T10:00:00"),
        ("time", "9:30|23:59:59Z", "25:00|24:00:00"),
        ("date", "4 May 1790", "30 Feb. 1790"),
        ("gYearMonth", "May 1790", "1790"),
        ("gYear", "1790", "May"),
        ("gMonthDay", "--02-29", "--02-30"),
        ("gMonth", "--05", "--13"),
        ("gDay", "---31", "---32"),
        ("duration", "P1Y2M3DT4H|P0Y", "P|3 days"),
        ("dayTimeDuration", "PT36H", "P1Y"),
        ("yearMonthDuration", "P13M|P0M", "P1D"),
        ("hexBinary", "0aFF", "0aF"),
        ("base64Binary", "U2hpcA==", "Ship!"),
        ("anyURI", "https://example.org/a", "a b"),
        ("language", "nl-BE", "no such"),
        ("Name", "a:b", "1a"),
        ("NCName", "Swift", "a:b"),
        ("NMTOKEN", "1a", "a b"),
    ],
)
def test_a_datatype_takes_its_values_and_no_others(datatype, good, bad):
    assert accepted(f"sh:datatype xsd:{datatype}", f"{good}|{bad}".split("|")) == good.split("|")


@pytest.mark.parametrize(
    ("constraints", "good", "bad"),
    [
        ("sh:datatype xsd:unsignedByte ; sh:minInclusive 5 ; sh:maxInclusive 300", "5|255", "4|256"),
        ("sh:or ([ sh:datatype xsd:byte ] [ sh:datatype xsd:gYear ])", "12|1790", "many"),
        ('sh:in ("1"^^xsd:byte 2.50)', "1|2.50", "3"),
        ('sh:datatype xsd:gYear ; sh:minInclusive "1700"^^xsd:gYear', "1700|1790", "1699"),
        ('sh:datatype xsd:dayTimeDuration ; sh:maxInclusive "P9D"^^xsd:dayTimeDuration', "PT36H", "P10D"),
        ("sh:datatype xsd:decimal ; sh:minLength 4", "1.25", "1.50"),
        (r'sh:pattern "^\\p{Lu}\\P{Lu}+$"', "Émile", "émile|EMILE"),
        (r'sh:pattern "^\\p{IsBasicLatin}+$"', "Emile", "Émile"),
        ('sh:pattern "^[a-z-[aeiou]]+$" ; sh:flags "i"', "Lynx", "Dove"),
        (r'sh:pattern "^\\i\\c*$"', "a-1", "1-a"),
        ('sh:pattern "^a b[ ]#$" ; sh:flags "x"', "ab #", "a b #"),
        ('sh:pattern "a.b" ; sh:flags "q"', "a.b", "axb"),
        (r'sh:pattern "(.)\\1" ; sh:node [ sh:pattern "(.)-\\1" ]', "aab-b", "aab-a"),
        (r'sh:pattern "\\bAsh"', "Ruth Ash", "McAsh"),
    ],
)
def test_limits_hold_in_loading_and_in_validation(constraints, good, bad):
    assert accepted(constraints, f"{good}|{bad}".split("|")) == good.split("|")


@pytest.mark.parametrize(
    ("constraints", "value", "said"),
    [
        ("sh:datatype xsd:nonNegativeInteger", "-1", ">="),
        ("sh:datatype xsd:byte", "128", "<="),
        ("sh:datatype xsd:dateTimeStamp", '"1790-05-04T10:00:00"^^xsd:dateTime', "pattern"),
        (r'sh:pattern "^\\p{Lu}"', '"swift"', r"'^\p{Lu}'"),
    ],
)
def test_validation_finds_a_value_that_someone_else_wrote(constraints, value, said):
    triples = ox.parse(f"{PREFIXES} :it a :Ship ; :v {value} .", ox.RdfFormat.TURTLE)
    [violation] = facts.validate(ox.serialize(triples, format=ox.RdfFormat.N_QUADS), shape_with(constraints))
    assert said in violation.message


@pytest.mark.parametrize("constraints", [r'sh:pattern "\\p{Nothing}"', 'sh:pattern "a" ; sh:flags "z"'])
def test_a_bad_pattern_is_refused_with_the_shape(constraints):
    with pytest.raises(InputError, match=r"sh:(pattern|flags)"):
        shape_with(constraints)
