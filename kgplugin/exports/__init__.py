"""Take facts out of a store: as GEDCOM, as tables, as RDF, or as a report."""

from kgplugin.exports.exporting import descendant_report, export
from kgplugin.exports.formats import FORMATS, Format
from kgplugin.exports.summary import Summary

__all__ = ["FORMATS", "Format", "Summary", "descendant_report", "export"]
