"""A file becomes a `Document`: one immutable text, its pages and its word boxes."""

from kgplugin.documents.books.finding import find_documents
from kgplugin.documents.cleaning import clean
from kgplugin.documents.document import Box, Document, Page, Region, Source
from kgplugin.documents.images import cut_out, page_image
from kgplugin.documents.opening import open_document
from kgplugin.documents.plain import decode, read_text
from kgplugin.documents.quotations import carry, find_quotation

__all__ = [
    "Box",
    "Document",
    "Page",
    "Region",
    "Source",
    "carry",
    "clean",
    "cut_out",
    "decode",
    "find_documents",
    "find_quotation",
    "open_document",
    "page_image",
    "read_text",
]
