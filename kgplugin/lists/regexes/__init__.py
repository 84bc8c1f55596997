"""A reading, written out as regexes."""

from kgplugin.lists.regexes.record_types import RecordRegex, regexes_of

__all__ = ["RecordRegex", "regexes_of"]
