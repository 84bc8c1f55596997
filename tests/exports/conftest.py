"""Books whose records are given, so that these tests do not depend on a reader, and a strict reader of GEDCOM."""

import io
import re
from collections import Counter
from dataclasses import dataclass, field

import gedcom7
import pyoxigraph as ox
import pytest
from fixtures.marks import labelled

from kgplugin import Document, KnowledgeGraph, hookimpl
from kgplugin.documents import Source
from kgplugin.exports import export

# The part of the two grammars that we write. A star allows a tag to repeat.
CITED = "NOTE* SOUR*"
EVENT = f"DATE PLAC TYPE {CITED}"
GRAMMAR = {
    "": "HEAD SUBM INDI* FAM* SOUR* TRLR",
    "/HEAD": "SOUR SUBM GEDC CHAR NOTE",
    "HEAD/SOUR": "VERS",
    "GEDC": "VERS FORM",
    "/SUBM": "NAME",
    "/SOUR": "AUTH TITL PUBL",
    "INDI": f"NAME* SEX BIRT* BAPM* DEAT* BURI* RESI* OCCU* FACT* FAMC* FAMS* REFN* UID* {CITED}",
    "FAM": f"HUSB WIFE CHIL* MARR* EVEN* {CITED}",
    "NAME": f"NPFX GIVN SURN NSFX {CITED}",
    "FAMC": "PEDI NOTE*",
    "REFN": "TYPE",
    "SOUR": "PAGE DATA NOTE* QUAY",
    "DATA": "TEXT*",
    "DATE": "PHRASE",
} | dict.fromkeys(["BIRT", "BAPM", "DEAT", "BURI", "RESI", "OCCU", "FACT", "MARR", "EVEN"], EVENT)
SIZES = {"NAME": 120, "GIVN": 120, "SURN": 120, "NPFX": 30, "NSFX": 30, "PLAC": 120, "OCCU": 90, "FACT": 90}
SIZES |= {"EVEN": 90, "TYPE": 40, "REFN": 20, "PAGE": 248, "DATE": 35, "UID": 0, "PHRASE": 0, "RESI": 0}
DAY = r"((\d\d? )?(JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC) )?\d{3,4}(/\d\d)?"
VALUES = {
    "DATE": rf"((ABT|EST|BEF|AFT) )?{DAY}|BET {DAY} AND {DAY}|\(.+\)",
    "SEX": "[MFU]",
    "PEDI": "adopted|foster",
    "QUAY": "[0-3]",
    "MARR": "Y?",
}


@dataclass
class Node:
    tag: str
    value: str = ""
    id: str = ""
    under: list = field(default_factory=list)

    def all(self, path):
        tag, _, rest = path.partition(".")
        found = [node for node in self.under if node.tag == tag]
        return [inner for node in found for inner in node.all(rest)] if rest else found

    def __getitem__(self, path):
        return [node.value for node in self.all(path)]


class Gedcom(Node):
    """A file, checked against its version's grammar."""

    def __init__(self, data, summary=None):
        super().__init__("")
        self.text, self.summary, self.seven = data.decode("utf-8-sig"), summary, b"\n2 VERS 7.0\n" in data
        above = [self]
        for line in self.text.removesuffix("\n").split("\n"):
            level, id, tag, value = re.fullmatch(r"(\d)(?: (@\w+@))? ([A-Z]+)(?: ([^\0-\x1f]*\S))?", line).groups("")
            if not re.fullmatch(r"@\w+@", value):
                assert self.seven or (len(line) < 255 and "@" not in value.replace("@@", ""))
                value = re.sub("^@@" if self.seven else "@@", "@", value)
            if tag == "CONC":
                assert not self.seven and above[int(level)].tag in ("TEXT", "NOTE", "TITL", "AUTH", "PUBL")
                above[int(level)].value += value
            else:
                above[int(level)].under.append(node := Node(tag, value, id))
                above[int(level) + 1 :] = [node]
        self.ids = {node.id: node for node in self.under if node.id}
        self._check(self, "")
        self._check_ties()
        assert (self.under[0].tag, self.under[-1].tag) == ("HEAD", "TRLR")
        if self.seven:
            assert gedcom7.validate(gedcom7.loads(data.decode())) == []
        else:
            assert all(self[path] for path in ("HEAD.SOUR", "HEAD.SUBM", "HEAD.GEDC.FORM", "HEAD.CHAR", "SUBM.NAME"))

    def _check(self, node, above):
        allowed = GRAMMAR.get(f"{above}/{node.tag}", GRAMMAR.get(node.tag, "")).split()
        for tag, count in Counter(inner.tag for inner in node.under).items():
            assert f"{tag}*" in allowed or (tag in allowed and count == 1), (node.tag, tag)
        assert node.value or node.under or node.tag == "TRLR"
        if node.tag in ("SOUR", "FAMC", "FAMS", "HUSB", "WIFE", "CHIL") and above not in ("", "HEAD"):
            assert node.value in self.ids
        if not self.seven:
            assert len(node.value) <= SIZES.get(node.tag, len(node.value)), node
            assert re.fullmatch(VALUES.get(node.tag, ".*"), node.value), node
        for inner in node.under:
            self._check(inner, node.tag)

    def _check_ties(self):
        for down, up in ((["CHIL"], "FAMC"), (["HUSB", "WIFE"], "FAMS")):
            members = [(family.id, id) for family in self.all("FAM") for tag in down for id in family[tag]]
            assert sorted(members) == sorted((id, person.id) for person in self.all("INDI") for id in person[up])

    def name(self, id):
        return next(iter(self.ids[id]["NAME"]), "").replace("/", "")

    @property
    def names(self):
        return [self.name(person.id) for person in self.all("INDI")]

    def person(self, name):
        [found] = [person for person in self.all("INDI") if self.name(person.id) == name]
        return found

    @property
    def families(self):
        """The husband, the wife and the children of each."""
        members = ([[*map(self.name, family[tag])] for tag in ("HUSB", "WIFE", "CHIL")] for family in self.all("FAM"))
        return sorted(("".join(husband), "".join(wife), children) for husband, wife, children in members)


class Library:
    """A store of books written with `{Path:value}` marks."""

    def __init__(self, where):
        self._records, self.kg = {}, KnowledgeGraph(where, plugins=[self])

    @hookimpl
    def revise_records(self, document):
        return self._records.get(document.hash)

    def load(self, marked, name="book.txt", revise=list, kinds=("Head", "Child"), shape="family", **source):
        text, records = labelled(marked, kinds)
        document = Document(text, name, Source(**source))
        self._records[document.hash] = revise(records)
        report = self.kg.load(document, shape)
        assert not report.refused
        return report.graph

    def record(self, graph, words):
        text = self.kg.document(graph).text
        return next(
            stored for stored in self.kg.records(graph) if words in text[stored.record.start : stored.record.end]
        )

    def exported(self, format, *graphs, **options):
        self.summary = export(self.kg, file := io.BytesIO(), format, *graphs, **options)
        return file.getvalue()

    def gedcom(self, format="gedcom", *graphs, **options):
        return Gedcom(self.exported(format, *graphs, **options), self.summary)

    def link(self, *groups):
        """What `kgplugin link` writes, for groups of observations."""
        lines = [
            f"<urn:person:{number}> {predicate} <{value}> .\n"
            for number, group in enumerate(groups)
            for predicate, value in [
                (
                    "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>",
                    "https://personsincontext.org/model#PersonReconstruction",
                ),
                *(("<http://www.w3.org/ns/prov#wasDerivedFrom>", iri) for iri in group),
            ]
        ]
        self.kg.put_graph("https://kgplugin.example/graph/links", "".join(lines).encode(), "link")


@pytest.fixture
def library():
    return Library(ox.Store())


@pytest.fixture
def any_library(where):
    with (opened := Library(where)).kg:
        yield opened


@pytest.fixture(scope="session")
def read_gedcom():
    return Gedcom


@pytest.fixture(params=["gedcom", "gedcom7"])
def version(request):
    return request.param


@pytest.fixture(scope="session")
def reeds():
    return """
{Number:1}. {Name:Ezra Reed}, b. {Birth.Date:11 Feb. 1743/4}, at {Birth.Place:Åsby}, a {Occupation:cooper}; m. {Marriage.Date:1766}, {Marriage.Spouse.Name:Mary Ash}; m. 2d, {Marriage[2].Spouse.Name:Ruth Hale}, dau. of {Marriage[2].Spouse.Parent.Name:Amos Hale} and {Marriage[2].Spouse.Parent[2].Name:Lydia Oakes}.
Children by Mary Ash:
    {ChildNumber:i}. {Name:Samuel Holden}, b. {Birth.Date:1767}, d. {Death.Date:abt. 1830}.
    {ChildNumber:ii}. {Name:Hannah}, bapt. {Baptism.Date:May 3, 1769}.
Children by Ruth Hale:
    {ChildNumber:iii}. {Name:Caleb}, b. {Birth.Date:July 1780}.
{Name:Samuel Holden Reed}, son of {Parent.Name:Ezra Reed} and {Parent[2].Name:Mary Ash}, b. {Birth.Date:Apr. 9, 1767}, lived at {Residence:Eastwick}; m. {Marriage.Spouse.Name:Patience Quill}.
"""  # noqa: E501
