import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kgplugin.cli.options import examples_option, shape_option, store_option
from kgplugin.cli.reading_options import keep_text_option, language_option, pages_option

if TYPE_CHECKING:
    from kgplugin.store import Report

SHOWN = 5
"""Refusals of one document that are printed without --verbose."""
WORTH_WORKERS = 2_000_000
"""Bytes of files."""
MOST_JOBS = 4
"""More than this only wait for the store to write."""
TURN = 0.0002
"""Seconds that the writing thread waits for the reading one after each call to the store. Python's own is 0.005."""
_FIRST_QUERY = {"family": "children", "journal": "publications", "directory": "entries"}


@click.command()
@click.argument("files", nargs=-1, metavar="FILE...")
@store_option
@shape_option
@examples_option
@pages_option
@language_option
@click.option("--title", help="Of the source, for citations.")
@click.option("--author")
@click.option("--year", type=click.IntRange(1, 9999), metavar="YEAR")
@click.option("--url", help="Where the source can be found.")
@click.option("--base", metavar="IRI", help="What new IRIs begin with. The store keeps the first one.")
@click.option("--graph", metavar="IRI", help="Your own name for the document's graph.")
@click.option("--replace", is_flag=True, help="Take the place of the book's stored text, even if passages are lost.")
@keep_text_option
@click.option("--stale", is_flag=True, help="Read again each document whose shape, examples or reader changed.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Documents read at once.  [default: up to 4]")
@click.option("--scheduler", metavar="ADDRESS", help="Read on this Dask cluster, whose workers must see the files.")
@click.option("--output", "-o", metavar="DIR", help="Write N-Quads files here, in place of a store.")
@click.option("--verbose", "-v", is_flag=True, help="List every value that was refused.")
@click.pass_context
def load(context: click.Context, /, files: tuple[str, ...], store: str, shape: str, **options: Any) -> None:
    """Read documents into the store, one named graph each."""
    from itertools import chain

    from kgplugin.documents import Source, find_documents
    from kgplugin.store import KnowledgeGraph

    examples, stale, verbose, output = (options.pop(name) for name in ("examples", "stale", "verbose", "output"))
    if not files and not stale:
        raise click.UsageError("Give a FILE, or --stale.")
    source = Source(*(options.pop(name) for name in ("title", "author", "year", "url")))
    if len(files) > 1 or not (options["graph"] or options["pages"]):  # these take a folder as one document
        files = tuple(find_documents(files))
    jobs = options.pop("jobs") or _usual_jobs(files)
    sys.setswitchinterval(TURN)
    where: Any = store
    if output:
        from kgplugin.store.backends.nquads_files import NQuadsFiles

        where = NQuadsFiles(Path(output))
    with KnowledgeGraph(where, options.pop("base"), create=bool(files)) as kg:
        chosen = kg.find_shape(shape)
        for constraint in chosen.unknown:
            click.echo(f"{shape}: not understood: {constraint}", err=True)
        if examples and not files:
            kg.teach(shape, examples)
        loads = kg.load_all(files, shape, examples, jobs=jobs, source=source, **options)
        if stale:
            named = context.get_parameter_source("shape") != ParameterSource.DEFAULT
            loads = chain(loads, kg.load_stale(shape if named else None, jobs=jobs))
        reports = _follow(loads, None if stale else len(files), verbose)
    if not reports:
        click.echo("Nothing is stale.", err=True)
    _sum_up(reports, None if output else store, shape, chosen.name)
    if any(report.error for report in reports):
        context.exit(1)


def _usual_jobs(files: tuple[str, ...]) -> int:
    """A worker process takes about a second to start, which a few small files do not repay."""
    if sum(Path(file).stat().st_size for file in files if Path(file).is_file()) < WORTH_WORKERS:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(MOST_JOBS, cores)


def _follow(loads: Any, total: int | None, verbose: bool) -> list["Report"]:
    """Print each report as it comes, above a progress bar if there is a terminal."""
    from kgplugin.cli.progress import progress

    reports = []
    with progress(total, "document") as bar:
        for report in loads:
            reports.append(report)
            refused = report.refused if verbose else report.refused[:SHOWN]
            lines = [f"Error: {report}" if report.error else str(report), *report.notes]
            lines += [f"  {report.standing}"] if report.standing else []
            lines += [f"  not written: {reason}" for reason in refused]
            if len(refused) < len(report.refused):
                lines.append(f"  and {len(report.refused) - len(refused):,} more: --verbose lists them")
            lines += [f"  kept, but not found in the new text: {quotation}" for quotation in report.stranded]
            bar.step("\n".join(lines))
    return reports


def _doubt(report: "Report") -> tuple[int, int]:
    return report.standing.gain if report.standing else 0, report.doubtful


def _sum_up(reports: list["Report"], store: str | None, shape: str, name: str) -> None:
    import re

    from kgplugin.plurals import counted

    loaded, failed = [report for report in reports if report.graph], [report.name for report in reports if report.error]
    records, facts, doubtful = (sum(getattr(report, n) for report in loaded) for n in ("records", "facts", "doubtful"))
    lines = []
    if len(reports) > 1:
        lines.append(f"{counted(len(loaded), 'document')}: {counted(records, 'record')}, {counted(facts, 'fact')}.")
        lines += [f"{counted(len(failed), 'file')} failed: {', '.join(failed)}"] if failed else []
    if loaded:
        share = doubtful / max(1, facts + doubtful)
        lines.append(f"Doubtful and left out: {counted(doubtful, 'value')} ({share:.0%} of those read).")
    if store:
        at = f"--store {shlex.quote(re.sub(r'//[^/]*@', '//', store))}"
        steps = [f"query {_FIRST_QUERY.get(name, 'provenance')} {at}", f"serve {at}"] if facts else []
        unsure = [report for report in reports if any(_doubt(report)) or report.state == "empty"]
        if unsure:
            worst = max(unsure, key=_doubt)
            steps.append(
                f"teach {shlex.quote(worst.name)} {at}" + f" --shape {shlex.quote(shape)}" * (shape != "family")
            )
        lines += ["Next:", *(f"  kgplugin {step}" for step in steps)] if steps else []
    for line in lines:
        click.echo(line, err=True)
