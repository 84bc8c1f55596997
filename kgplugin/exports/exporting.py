"""The one way in to every format. A writer is imported when it is used: Parquet's library is slow to start."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from kgplugin.errors import InputError
from kgplugin.exports.formats import format_for
from kgplugin.exports.summary import Summary

if TYPE_CHECKING:
    from kgplugin.exports.selection import Selection
    from kgplugin.store import KnowledgeGraph


def export(
    kg: "KnowledgeGraph",
    output: str | Path | BinaryIO,
    format: str | None = None,
    graphs: Iterable[str] | str | None = None,
    *,
    only_checked: bool = False,
    include_living: bool = False,
    branch: str | None = None,
    generations: int | None = None,
) -> Summary:
    """Write all the graphs, or those named, in one of `FORMATS`. A path is written whole or not at all.

        print(export(kg, "family.ged"))    # 24 people in 8 families

    Without a format, a path's ending gives it. GEDCOM withholds people who may be alive, unless `include_living`.
    The summary says how many of them a file holds. `branch` names a person, in words or by IRI: only they, their
    descendants for so many `generations`, and the partners of all are written.
    """
    from kgplugin.exports.selection import Selection

    name, selection = format_for(format, output).name, Selection(kg, graphs, only_checked)
    if branch is not None:
        selection.limit_to_branch(branch, generations)
    elif generations is not None:
        raise InputError("generations are counted from a person: name one as the branch")
    with _opened(output) as file:
        summary = _write(selection, name, file, include_living)
    return replace(summary, outdated_links=name != "jsonl" and selection.has_outdated_links())


def descendant_report(
    kg: "KnowledgeGraph",
    person: str,
    output: str | Path | BinaryIO,
    *,
    generations: int | None = None,
    only_checked: bool = False,
    include_living: bool = False,
) -> Summary:
    """Write a person's descendants in Register style, as one HTML file. People are withheld as in GEDCOM."""
    from kgplugin.exports.report import write_report
    from kgplugin.exports.selection import Selection

    selection = Selection(kg, None, only_checked)
    selection.limit_to_branch(person, generations)
    with _opened(output) as file:
        summary = write_report(selection, file, include_living)
    return replace(summary, outdated_links=selection.has_outdated_links())


def _opened(output: str | Path | BinaryIO) -> AbstractContextManager[BinaryIO]:
    from kgplugin.atomic_files import written_whole

    return written_whole(output) if isinstance(output, str | Path) else nullcontext(output)


def _write(selection: "Selection", format: str, output: BinaryIO, include_living: bool) -> Summary:
    from kgplugin.exports.gedcom import write_gedcom
    from kgplugin.exports.trees import count_living
    from kgplugin.store import dumps

    if format in ("gedcom", "gedcom7"):
        return write_gedcom(selection, output, format == "gedcom7", include_living)
    if format in ("csv", "parquet"):
        from kgplugin.exports.rows import rows_of
        from kgplugin.exports.table import Table

        table = Table(rows_of(selection, entry) for entry in selection.documents)
        (table.write_csv if format == "csv" else table.write_parquet)(output)
    elif format == "jsonld":
        from kgplugin.exports.json_ld import write_json_ld

        write_json_ld(selection.graphs(), output)
    elif format == "jsonl":
        for entry in selection.documents:
            dumps.write_records(selection.kg.document(entry.graph), entry, selection.records(entry), output)
    else:
        dumps.write_graphs(selection.graphs(), format, output)
    return replace(selection.summary(), living=count_living(selection, format in ("jsonld", "nquads", "trig")))
