import sys
from pathlib import Path

import click

from kgplugin.cli.options import store_option

shape_filter = click.option("--shape", metavar="NAME", help="Only those of this shape.")


@click.group()
def examples() -> None:
    """List, export or forget what the store was taught."""


@examples.command("list")
@store_option
@shape_filter
def list_(store: str, shape: str | None) -> None:
    """List the examples and the corrections, oldest first."""
    from kgplugin.cli.tables import write_table
    from kgplugin.store import KnowledgeGraph
    from kgplugin.store.catalogue.examples import quotation

    with KnowledgeGraph(store, create=False) as kg:
        files = {entry.document: entry.file_name for entry in kg.graphs()}
        name = shape and Path(shape).stem
        found = [
            (lesson.id, "example", lesson.shape, lesson.time, lesson.example, quotation(lesson.example))
            for lesson in kg.lessons(name)
        ]
        for made in kg.corrections():
            if name in (None, (anchor := made.anchors[0]).shape):
                found.append((made.id, made.kind, anchor.shape, made.time, anchor.example, str(anchor)))
    rows = (
        (id, kind, shape, time[:16], files.get(example.document, "(text not here)"), text)
        for id, kind, shape, time, example, text in found
    )
    if found:
        write_table(["id", "kind", "shape", "time (UTC)", "file", "text"], rows)
    else:
        click.echo("Nothing has been taught.", err=True)


@examples.command()
@store_option
@shape_filter
@click.option("--output", "-o", metavar="FILE", help="A .jsonl file for --examples.  [default: standard output]")
def export(store: str, shape: str | None, output: str | None) -> None:
    """Write one shape's examples, to share. Each quotes the text around it."""
    from contextlib import nullcontext

    from kgplugin.atomic_files import written_whole
    from kgplugin.errors import InputError
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        lessons = kg.lessons(shape and Path(shape).stem)
    if len(shapes := sorted({lesson.shape for lesson in lessons})) != 1:
        raise InputError(f"choose a --shape: {', '.join(shapes)}" if shapes else "the store has no such examples")
    with written_whole(output) if output else nullcontext(sys.stdout.buffer) as file:
        file.writelines(f"{lesson.example.to_json()}\n".encode() for lesson in lessons)


@examples.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@store_option
def forget(ids: tuple[str, ...], store: str) -> None:
    """Take back examples or corrections, by the ids that `list` prints."""
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        kg.forget(*ids)
    click.echo("Forgotten. `kgplugin load --stale` reads again the documents that an example affected.", err=True)
