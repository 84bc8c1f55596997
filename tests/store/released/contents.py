"""What a store holds, by the documented calls alone. The released code and today's both run this."""

import hashlib
import io

from kgplugin.exports import export

QUERIES = ("people", "children", "provenance", "publications", "links")


def contents(kg):
    documents = [entry for entry in kg.graphs() if entry.document]
    export(kg, gedcom := io.BytesIO(), "gedcom")
    return {
        "individuals": gedcom.getvalue().count(b"@ INDI"),
        "graphs": [[entry.graph, entry.file_name, entry.shape, entry.title, entry.year] for entry in kg.graphs()],
        "texts": [kg.document(entry.graph).text for entry in documents],
        "boxes": [
            [[page.number, hashlib.sha256(page.boxes).hexdigest()] for page in kg.document(entry.graph).pages]
            for entry in documents
        ],
        "shapes": [kg.shape(entry.graph).name for entry in documents],
        "examples": [[lesson.id, lesson.shape, lesson.example.to_json()] for lesson in kg.lessons()],
        "corrections": [[fix.id, fix.kind, fix.by, *fix.subjects] for fix in kg.corrections()],
        "checked": [found.iri for entry in documents for found in kg.records(entry.graph) if found.checked],
        "state": kg.state("review"),
        **{name: sorted(kg.query(name), key=str) for name in QUERIES},
    }
