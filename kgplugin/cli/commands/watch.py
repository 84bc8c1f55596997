from pathlib import Path

import click

from kgplugin.cli.options import examples_option, shape_option, store_option
from kgplugin.cli.reading_options import keep_text_option, language_option


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@store_option
@shape_option
@examples_option
@language_option
@keep_text_option
@click.option(
    "--interval", type=click.FloatRange(0.05), default=1.0, metavar="SECONDS", help="Between looks.  [default: 1]"
)
@click.option("--once", is_flag=True, help="Finish what is there now, and stop.")
def watch(
    folder: Path | None,
    store: str,
    shape: str,
    examples: tuple[str, ...],
    language: str | None,
    keep_text: bool,
    interval: float,
    once: bool,
) -> None:
    """Load what arrives in the store's inbox, and in FOLDER."""
    import time
    from contextlib import suppress
    from itertools import chain

    from kgplugin.store import KnowledgeGraph, StoreError
    from kgplugin.store.loading.watching import Watched

    watched = folder and Watched(folder, settle=2 * interval)
    with KnowledgeGraph(store) as kg, suppress(KeyboardInterrupt):
        kg.teach(shape, examples) if examples else kg.find_shape(shape)
        if once and watched:
            watched.ready()
            time.sleep(2 * interval)
        elif not once:
            click.echo(f"Watching the inbox{f' and {folder}' if folder else ''}. Ctrl-C stops.", err=True)
        trouble = ""
        while True:
            try:
                saved = kg.run_folder(watched, shape, language=language, keep_text=keep_text) if watched else ()
                for job in chain(kg.run_pending(keep_text=keep_text), saved):
                    click.echo(f"Error: {job}" if job.error else str(job), err=True)
                trouble = ""
            except StoreError as error:
                if once:
                    raise
                if str(error) != trouble:
                    click.echo(f"Error: {(trouble := str(error))} (will try again)", err=True)
                if watched:
                    watched.retry()
            if once:
                return
            time.sleep(interval)
