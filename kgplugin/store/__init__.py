"""`KnowledgeGraph`, its back ends and its hooks: the only code that writes to a store.

Names load on first use, so that a query does not pay for the readers.
"""

from typing import TYPE_CHECKING

from kgplugin.lazy import lazy_names

if TYPE_CHECKING:
    from kgplugin.store.catalogue.corrections import Correction as Correction
    from kgplugin.store.catalogue.entries import Entry as Entry
    from kgplugin.store.catalogue.examples import Lesson as Lesson
    from kgplugin.store.curation.history import Step as Step
    from kgplugin.store.curation.session import Session as Session
    from kgplugin.store.errors import NotFound as NotFound
    from kgplugin.store.errors import StoreError as StoreError
    from kgplugin.store.knowledge_graph import KnowledgeGraph as KnowledgeGraph
    from kgplugin.store.loaded_graphs import StoredRecord as StoredRecord
    from kgplugin.store.loading.inbox import Job as Job
    from kgplugin.store.loading.reports import Report as Report
    from kgplugin.store.querying.named_queries import named_queries as named_queries
    from kgplugin.store.triple_store import TripleStore as TripleStore

_HOMES = {
    "Correction": "catalogue.corrections",
    "Entry": "catalogue.entries",
    "Job": "loading.inbox",
    "KnowledgeGraph": "knowledge_graph",
    "Lesson": "catalogue.examples",
    "NotFound": "errors",
    "Report": "loading.reports",
    "Session": "curation.session",
    "Step": "curation.history",
    "StoreError": "errors",
    "StoredRecord": "loaded_graphs",
    "TripleStore": "triple_store",
    "named_queries": "querying.named_queries",
}
__all__ = list(_HOMES)
__getattr__ = lazy_names(__name__, _HOMES)
