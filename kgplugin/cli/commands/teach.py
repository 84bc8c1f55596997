import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from kgplugin.cli.options import examples_option, shape_option, store_option
from kgplugin.cli.reading_options import keep_text_option, language_option, pages_option
from kgplugin.errors import InputError

if TYPE_CHECKING:
    from kgplugin import Document, KnowledgeGraph, Shape
    from kgplugin.cli.dialogue import Dialogue
    from kgplugin.store import Entry, Report, Session


@click.command()
@click.argument("file", required=False)
@store_option
@shape_option
@examples_option
@pages_option
@language_option
@keep_text_option
@click.option("--show", is_flag=True, help="Ask nothing. Print regexes fitted to the records, or a journal's lines.")
@click.option("--json", "as_json", is_flag=True, help="With --show, print each regex as a line of JSON.")
@click.option("--save-shape", type=click.Path(dir_okay=False), help="At the end, write the shape as SHACL.")
@click.pass_context
def teach(context: click.Context, /, file: str | None, store: str, shape: str, **options: Any) -> None:
    """Answer the reader's questions about FILE, or about a document in the store.

    A --shape with a name that the store does not know starts a new one. With no FILE, the document is the one with
    the most doubt, and --show prints them all.
    """
    from kgplugin.atomic_files import written_whole
    from kgplugin.store import KnowledgeGraph

    examples, show, as_json, saved = (options.pop(name) for name in ("examples", "show", "as_json", "save_shape"))
    if as_json and not show:
        raise click.UsageError("--json goes with --show.")
    named = None if context.get_parameter_source("shape") == ParameterSource.DEFAULT else shape
    is_file = file is not None and Path(file).exists()
    if file and not is_file and not _exists(store):
        raise InputError(f"{file}: no such file")
    where: Any = store
    if show and is_file and not (examples or _exists(store)):
        import pyoxigraph

        where = pyoxigraph.Store()
    with KnowledgeGraph(where, create=is_file) as kg:
        entries = _entries(kg, file, named)
        for entry in entries if show and not file else [next(iter(entries), None)]:
            document, stored = _document(kg, file, entry, options)
            given = named or (entry.shape if entry else shape)
            chosen = _shape(kg, given, examples)
            if show:
                _dialogue(kg.session(document, chosen)).print_wrapper(as_json)
            else:
                _converse(kg, document, chosen, given, None if stored else file, stored, options)
        if saved:
            grown = kg.find_shape(chosen.name) if chosen.name in kg.shapes() else chosen
            with written_whole(saved) as output:
                output.write(grown.to_turtle().encode())


def _exists(store: str) -> bool:
    return "://" in store or Path(store).exists()


def _entries(kg: "KnowledgeGraph", file: str | None, shape: str | None) -> list["Entry"]:
    """The stored documents that may be meant: of the shape if any is, the most doubtful first."""
    from kgplugin.store import NotFound
    from kgplugin.store.catalogue.files import places_of

    name, entries = None, [entry for entry in kg.graphs() if entry.document]
    with suppress(NotFound):
        name = shape and kg.find_shape(shape).name
    if file is None and not entries:
        raise InputError("the store has no document yet: give a FILE")
    if file is not None:
        path = Path(file)
        namesakes = [entry for entry in entries if entry.file_name == (path.name if path.exists() else file)]
        entries = [entry for entry in entries if entry.place in places_of(path)] or namesakes
    entries = [entry for entry in entries if entry.shape == name] or entries
    if file is not None and not path.exists() and len({entry.document for entry in entries}) != 1:
        try:
            return [kg.entry(file)]
        except NotFound as error:
            raise InputError(f"{file}: no such file, nor such a document in the store") from error
    return sorted(entries, key=lambda entry: -entry.doubtful)


def _document(
    kg: "KnowledgeGraph", file: str | None, entry: "Entry | None", options: dict[str, Any]
) -> tuple["Document", "Entry | None"]:
    """With its entry, if it is the store's copy. That is taken while the file is as it was loaded, pages and all."""
    from kgplugin.documents import open_document
    from kgplugin.store.catalogue.files import places_of
    from kgplugin.store.hooks import Plugins

    pages, language = options["pages"], options["language"]
    if file and (path := Path(file)).exists():
        changed = max(path.stat().st_mtime, path.stat().st_ctime)
        is_loaded = entry and entry.whole_text and entry.place in places_of(path) and path.is_file()
        if not (entry and is_loaded and changed < datetime.fromisoformat(entry.time).timestamp()) or pages or language:
            return open_document(file, pages=pages, language=language, formats=[Plugins().open_document]), None
    assert entry
    if pages or language:
        raise InputError(f"{entry.file_name}: --pages and --language need the file itself")
    if not entry.whole_text:
        raise InputError(f"{entry.file_name}: the store has only its cited passages: give the file itself")
    return kg.document(entry.graph), entry


def _shape(kg: "KnowledgeGraph", given: str, examples: tuple[str, ...]) -> "Shape":
    """It is kept with the examples, if there are any. A name that is not known starts a shape."""
    from kgplugin.lists.evaluation.labels import shape_of_labels
    from kgplugin.store import NotFound

    try:
        shape = kg.find_shape(given)
    except NotFound:
        if not re.fullmatch(r"[^\W\d][\w-]{0,79}", given):
            raise
        click.echo(f"There is no shape {given} yet: it is made from what you label.", err=True)
        shape = shape_of_labels(map(Path, examples), given)
        if examples:
            kg.teach(shape, examples)
    else:
        for constraint in shape.unknown:
            click.echo(f"{given}: not understood: {constraint}", err=True)
        if examples:
            kg.teach(given, examples)
    return shape


def _dialogue(session: "Session") -> "Dialogue":
    from kgplugin.readers import reader_type

    if reader_type(session.shape()).classes:
        from kgplugin.cli.journal_dialogue import JournalDialogue

        return JournalDialogue(session)
    from kgplugin.cli.list_dialogue import ListDialogue

    return ListDialogue(session)


def _converse(
    kg: "KnowledgeGraph",
    document: "Document",
    shape: "Shape",
    given: str,
    file: str | None,
    entry: "Entry | None",
    options: dict[str, Any],
) -> None:
    """A file is loaded first, so that a fault shows before any work is done, and examples move to its new text."""
    graph = entry.graph if entry and entry.shape == shape.name else None

    def load() -> "Report":
        return kg.reread(graph) if graph else kg.load(file or document, given, **options)

    if shape.kinds and not graph:
        load()
    if given != shape.name:  # the store has to know the file that a shape grows from
        kg.teach(given)
    before = kg.graphs()
    with suppress(KeyboardInterrupt):
        session = kg.session(graph or document, given if shape.kinds else shape, defer=True)
        _dialogue(session).run()
    if shape.kinds or given in kg.shapes():
        report = load()
        if report.state == "unchanged" and kg.entry(report.graph) not in before:  # a tie or a date is written at once
            report = replace(report, state="replaced")
        click.echo(f"\n{report}", err=True)
        kg.catch_up()
        if any(other.shape == shape.name and other.document != document.hash for other in kg.graphs()):
            click.echo("`kgplugin load --stale` reads the store's other documents with what was taught.", err=True)
