import sys

import click

from kgplugin.cli.options import examples_option, shape_option
from kgplugin.cli.reading_options import language_option, pages_option


@click.command()
@click.argument("file")
@shape_option
@examples_option
@pages_option
@language_option
@click.option("--all", "everything", is_flag=True, help="Print the doubtful values too.")
def extract(
    file: str, shape: str, examples: tuple[str, ...], pages: str | None, language: str | None, everything: bool
) -> None:
    """Print a document's records as JSON Lines, with no store."""
    from kgplugin.documents import open_document
    from kgplugin.readers import read_examples
    from kgplugin.records import SURE
    from kgplugin.shapes import load_shape
    from kgplugin.store.dumps import record_line
    from kgplugin.store.hooks import Plugins
    from kgplugin.store.loading.building import read
    from kgplugin.store.loading.unread import unread_notes

    form, plugins = load_shape(shape), Plugins()
    taught = [example for path in examples for example in read_examples(path, form)]
    document = open_document(file, pages=pages, language=language, formats=[plugins.open_document])
    reading = read(document, form, taught, plugins)
    records = reading.records if everything else reading.sure()
    sys.stdout.buffer.writelines(record_line(document, record) for record in records)
    fields = (field for record in reading.records for field in record.fields)
    for note in unread_notes(file, document.text, reading):
        click.echo(note, err=True)
    if not reading.records:
        click.echo(f"{file}: no list was found", err=True)
    elif not everything and (doubtful := sum(field.confidence < SURE for field in fields)):
        click.echo(f"Doubtful values left out: {doubtful:,}. --all prints them.", err=True)
