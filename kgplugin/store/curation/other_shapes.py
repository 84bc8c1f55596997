"""Which of the other shapes would read a document that its own has failed on."""

from typing import TYPE_CHECKING

from kgplugin.documents import Document
from kgplugin.readers import reader_type
from kgplugin.shapes import bundled_shapes

if TYPE_CHECKING:
    from kgplugin.store.knowledge_graph import KnowledgeGraph

SAMPLE = 12_000
"""Characters, from the middle of the text."""
LEAST_SHARE = 0.35
"""Of the sample, that must be in sure values."""


def fitting_shape(kg: "KnowledgeGraph", graph: str) -> str | None:
    """The list whose reader is sure of most of a sample. A journal's reader takes any text, so it is not tried."""
    text, shares = kg.document(graph).text, {}
    start = text.rfind("\n", 0, max(0, len(text) - SAMPLE) // 2) + 1
    sample = Document(text[start : start + SAMPLE], "")
    for name in sorted({*bundled_shapes(), *kg.shapes()} - {kg.entry(graph).shape}):
        shape = kg.find_shape(name, files=False)
        if not reader_type(shape).classes:
            sure = kg.read(sample, shape, tuple(kg.examples(name))).sure()
            printed = (field for record in sure for field in record.fields if not field.inferred)
            shares[name] = sum(field.end - field.start for field in printed) / len(sample.text)
    return max((name for name in shares if shares[name] >= LEAST_SHARE), key=shares.__getitem__, default=None)
