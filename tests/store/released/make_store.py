"""Run by the released code, in a folder of inputs: fill a store, and print what it holds as JSON."""

import json
import sys

from contents import contents

from kgplugin import KnowledgeGraph
from kgplugin.documents import Source
from kgplugin.examples import Example
from kgplugin.linkage import link

print(sys.modules["kgplugin"].__file__, file=sys.stderr)
with KnowledgeGraph("released.kg", "https://example.org/kg/") as kg:
    book = kg.load("book.txt", source=Source("The Thornbury Family", "A. Reed", 1890)).graph
    other = kg.load("cousins.txt").graph
    kg.load("scan.hocr")
    kg.load("issue.txt", "journal", "issue.labels")
    kg.load("crew.txt", "crew.ttl", "crew-example.txt")

    def record(graph, words):
        text = kg.document(graph).text
        return next(found for found in kg.records(graph) if text[found.record.start :].startswith(words))

    kg.teach("family", Example.of(kg.document(book).text, [record(book, "ii. Ruth").record]))
    list(kg.load_stale())
    kg.correct("value", record(book, "iii. Amos").iri, path="Birth.Date", value="1771", by="Ann Reed")
    kg.correct("check", record(book, "iii. Amos").iri)
    kg.correct("check", record(book, "ii. Ruth").iri)
    kg.correct("move", record(other, "ii. Hannah").iri, record(other, "1. Josiah").iri)
    kg.correct("delete", record(other, "ii. Ruth").iri)
    kg.correct("same", record(book, "iii. Amos").iri, record(other, "iii. Amos").iri)
    kg.remember("review", {"at": 3})
    link(kg)
    print(json.dumps(contents(kg)))
