"""Find things by their words. A search may look through the whole store, so it runs in a worker, under its limits."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from kgplugin.store.querying.named_queries import query_text
from kgplugin.web import tasks
from kgplugin.web.site import site
from kgplugin.web.workbench.things import Person, person_from, query_file

MOST = 100


def search(query: str | Path, words: dict[str, str], graphs: Sequence[str] = ()) -> list[dict[str, str]]:
    wanted, text = tasks.Wanted("application/sparql-results+json", None), f"{query_text(query)}\nLIMIT {MOST}"
    bind = {name: f'"{word}"' for name, word in words.items()}  # the quotes keep a number or an address as text
    task = partial(tasks.query, text=text, wanted=wanted, base=site().url, dataset=tasks.Dataset(graphs), bind=bind)
    answer = site().answer(task).get_json(force=True)
    return [{name: term["value"] for name, term in row.items()} for row in answer["results"]["bindings"]]


def people_named(words: str, graphs: Sequence[str] = ()) -> list[Person]:
    longest = [*sorted(words.lower().split(), key=len, reverse=True), "", "", ""]
    rows = search(query_file("people"), dict(zip(("first", "second", "third"), longest, strict=False)), graphs)
    people = map(person_from, {row["person"]: row for row in rows}.values())
    return sorted(people, key=lambda person: (person.name.casefold(), person.years))
