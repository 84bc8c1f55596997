"""The kinds of store, behind one small interface."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph as ox

from kgplugin.store.backends.backend import Backend

if TYPE_CHECKING:
    import rdflib

    Where = str | os.PathLike[str] | ox.Store | rdflib.Dataset | Backend


def connect(where: "Where", create: bool = True) -> Backend:
    if isinstance(where, Backend):
        return where
    if isinstance(where, str) and where.lower().startswith(("http://", "https://")):
        from kgplugin.store.backends.remote import Remote

        return Remote(where)
    if isinstance(where, str | os.PathLike):
        from kgplugin.store.backends.folder import Folder

        return Folder(Path(where), create)
    if isinstance(where, ox.Store):
        from kgplugin.store.backends.pyoxigraph_store import PyoxigraphStore

        return PyoxigraphStore(where)
    from kgplugin.store.backends.rdflib_dataset import RdflibDataset

    return RdflibDataset(where)
