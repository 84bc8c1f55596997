import io
import re
import sys
from typing import TYPE_CHECKING, Any

import click

from kgplugin.cli.options import store_option
from kgplugin.errors import InputError

if TYPE_CHECKING:
    from kgplugin.documents import Document
    from kgplugin.store import KnowledgeGraph

CONTEXT = 160
"""Characters on each side. Facts nearer to each other than twice this share a passage."""
MOST_PEOPLE = 20

Fact = dict[str, Any]
"""A row of the `provenance` query."""


@click.command()
@click.argument("what", metavar="NAME|IRI|FILE#char=START,END")
@store_option
@click.option("--property", "only", metavar="NAME", help="Only the facts of this property, such as birthDate.")
@click.option("-o", "--output", metavar="FILE", help="Save the marked cut-out of the page image, as PNG or JPEG.")
def show(what: str, store: str, only: str | None, output: str | None) -> None:
    """Print facts in their context with a citation, or save them as a cut-out of the page.

    Give part of a person's name, the IRI of a person, thing or span, or characters of a loaded file.
    """
    from kgplugin.store import KnowledgeGraph

    with KnowledgeGraph(store, create=False) as kg:
        facts = [fact for fact in _facts(kg, what) if not only or only.casefold() in fact["property"].casefold()]
        if not facts:
            raise InputError(f"{what}: the store has no such {only or 'fact'}; `kgplugin query provenance` lists them")
        passages = [(kg.document(cited[0]["document"]), cited) for cited in _passages(facts)]
    if output is None:
        sys.stdout.buffer.write("\n".join(_printed(*passage) for passage in passages).encode())
    elif len(passages) > 1:
        raise InputError(f"{what}: is cited in {len(passages)} places; run this without -o, and give one of the spans")
    else:
        _save(*passages[0], output)


def _facts(kg: "KnowledgeGraph", what: str) -> list[Fact]:
    if span := re.fullmatch(r"(.+)#char=(\d{1,12}),(\d{1,12})", what):
        entry, start, end = kg.entry(span[1]), int(span[2]), int(span[3])
        if not start < end <= (length := len(kg.document(entry.graph).text)):
            raise InputError(f"{span[1]}: there are no characters {start}-{end}: the text has {length}")
        naming = kg.naming(entry.graph)
        cited = kg.query("provenance", graph=entry.graph, span=naming.span_iri(entry.document, start, end))
        return cited or [{"document": entry.graph, "start": start, "end": end, "property": ""}]
    if re.fullmatch(r"[a-z]+:\S+", what):
        subjects = {what}
    else:
        subjects = {row["person"] for row in kg.query("people-by-name", words=what)}
    if len(subjects) > MOST_PEOPLE:
        raise InputError(f"{what}: {len(subjects)} people have that name; `kgplugin query people-by-name` gives IRIs")
    return [fact for subject in subjects for fact in kg.query("provenance", subject=subject)]


def _passages(facts: list[Fact]) -> list[list[Fact]]:
    passages: list[list[Fact]] = []
    for fact in sorted(facts, key=lambda fact: (fact["document"], fact["start"], fact["property"])):
        last = passages[-1][-1] if passages else None
        if last and last["document"] == fact["document"] and fact["start"] - last["end"] < 2 * CONTEXT:
            passages[-1].append(fact)
        else:
            passages.append([fact])
    return passages


def _extent(facts: list[Fact]) -> tuple[int, int]:
    return facts[0]["start"], max(fact["end"] for fact in facts)


def _printed(document: "Document", facts: list[Fact]) -> str:
    from kgplugin.documents import clean
    from kgplugin.facts import citation

    text, (start, end) = document.text, _extent(facts)
    at = text.rfind("\n", max(0, start - 2 * CONTEXT), max(0, start - CONTEXT)) + 1 or max(0, start - 2 * CONTEXT)
    marked, lines = "", []
    for fact in facts:
        if fact["start"] >= at:
            marked += f"{text[at : fact['start']]}[[{text[fact['start'] : fact['end']]}]]"
            at = fact["end"]
        if fact["property"]:
            value = clean(str(fact.get("corrected") or fact["value"]))
            notes = [fact.get("hedge"), fact.get("corrected") and "corrected"]
            said = " ".join([value, *(f"({note})" for note in notes if note)])
            name = re.split("[/#]", fact["property"])[-1]
            lines.append(f"{name}: {said}  {document.name}#char={fact['start']},{fact['end']}")
    marked += text[at : end + CONTEXT] + text[end + CONTEXT : end + 2 * CONTEXT].partition("\n")[0]
    lines += [*(f"  | {line}".rstrip() for line in marked.strip("\n").splitlines()), citation(document, start, end), ""]
    # A document's control characters must not reach the terminal.
    return re.sub(r"[\0-\b\v-\x1f\x7f-\x9f]", " ", "\n".join(lines))


def _save(document: "Document", facts: list[Fact], output: str) -> None:
    from kgplugin.atomic_files import written_whole
    from kgplugin.documents import cut_out
    from kgplugin.facts import citation

    image = cut_out(document, *_extent(facts))
    if image is None:
        raise InputError(
            f"{document.name}: no image of that page; load a PDF, or an OCR file with its images beside it"
        )
    content = io.BytesIO()
    image.save(content, "JPEG" if output.lower().endswith((".jpg", ".jpeg")) else "PNG")
    with written_whole(output) as file:
        file.write(content.getvalue())
    click.echo(f"Saved {output}: {citation(document, *_extent(facts))}", err=True)
