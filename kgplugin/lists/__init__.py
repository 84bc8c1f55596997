"""`ListReader`: examples and text in, records and questions out. Names load on first use, since Numba is slow."""

from typing import TYPE_CHECKING

from kgplugin.lazy import lazy_names

if TYPE_CHECKING:
    from kgplugin.lists.bundled.catalogue import fingerprint as fingerprint
    from kgplugin.lists.labels.example_files import read_examples as read_examples
    from kgplugin.lists.reader import ListReader as ListReader
    from kgplugin.lists.transfer import Repository as Repository

_HOMES = {
    "ListReader": "reader",
    "Repository": "transfer",
    "fingerprint": "bundled.catalogue",
    "read_examples": "labels.example_files",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
