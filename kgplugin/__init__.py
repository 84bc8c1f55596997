"""Read OCRed lists and journals into a triple store. Names load on first use, so that commands start quickly."""

from typing import TYPE_CHECKING

from kgplugin.lazy import lazy_names

if TYPE_CHECKING:
    from kgplugin.documents import Document as Document
    from kgplugin.documents import open_document as open_document
    from kgplugin.errors import InputError as InputError
    from kgplugin.errors import Queried as Queried
    from kgplugin.lines import LineClassifier as LineClassifier
    from kgplugin.lists import ListReader as ListReader
    from kgplugin.records import Field as Field
    from kgplugin.records import Record as Record
    from kgplugin.shapes import Shape as Shape
    from kgplugin.shapes import load_shape as load_shape
    from kgplugin.store import KnowledgeGraph as KnowledgeGraph
    from kgplugin.store.hooks import hookimpl as hookimpl

__version__ = "0.2.0"

_HOMES = {
    "Document": "documents",
    "Field": "records",
    "InputError": "errors",
    "KnowledgeGraph": "store",
    "LineClassifier": "lines",
    "ListReader": "lists",
    "Queried": "errors",
    "Record": "records",
    "Shape": "shapes",
    "hookimpl": "store.hooks",
    "load_shape": "shapes",
    "open_document": "documents",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
