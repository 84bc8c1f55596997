"""The whole evidence for a span, on request: a graph holds only its offsets."""

from typing import Any

from kgplugin.documents import Document
from kgplugin.errors import InputError
from kgplugin.facts.iris import Naming
from kgplugin.facts.quads import title_of

CONTEXT = 40
"""Characters quoted on each side of a span, by which it can be found again in another text."""


def citation(document: Document, start: int, end: int) -> str:
    """As in `Ann Reed, The Reeds of Kent (1890), p. 12 (scan 20). https://…`, with whatever parts are known."""
    source = document.source
    work = title_of(document) + (f" ({source.year})" if source.year else "")
    parts = [source.author, work, pages_of(document, start, end)]
    return ", ".join(filter(None, parts)) + (f". {source.url}" if source.url else "")


def pages_of(document: Document, start: int, end: int) -> str:
    """As in `p. 12 (scan 20)`. Empty for a text with no pages."""
    pages = [page for offset in (start, max(start, end - 1)) if (page := document.page_at(offset))]
    scans = "–".join(dict.fromkeys(str(page.number) for page in pages))
    if not all(page.printed for page in pages) or not pages:
        return scans and f"scan {scans}"
    printed = dict.fromkeys(str(page.printed) for page in pages)
    return f"{'pp.' if len(printed) > 1 else 'p.'} {'–'.join(printed)} (scan {scans})"


def annotation(document: Document, start: int, end: int, naming: Naming | None = None) -> dict[str, Any]:
    """A W3C Web Annotation in JSON-LD. Its first target is the text; then comes one for each box, or page."""
    text, naming = document.text, naming or Naming()
    if not 0 <= start <= end <= len(text):
        raise InputError(f"{document.name}: there are no characters {start}-{end}: the text has {len(text)}")
    iri = naming.document_iri(document.hash)
    quote = {
        "exact": text[start:end],
        "prefix": text[max(0, start - CONTEXT) : start],
        "suffix": text[end : end + CONTEXT],
    }
    selectors = [
        _fragment("http://tools.ietf.org/rfc/rfc5147", f"char={start},{end}"),
        {"type": "TextPositionSelector", "start": start, "end": end},
        {"type": "TextQuoteSelector", **quote},
    ]
    targets: list[dict[str, Any]] = [{"type": "SpecificResource", "source": iri, "selector": selectors}]
    for page, box in document.regions(start, end):
        targets.append({"type": "SpecificResource", "source": f"{iri}#page={page}", "schema:position": page})
        if box:
            targets[-1]["selector"] = _fragment("http://www.w3.org/TR/media-frags/", "xywh={},{},{},{}".format(*box))
    return {
        "@context": "http://www.w3.org/ns/anno.jsonld",
        "id": f"{iri}#annotation={start},{end}",
        "type": "Annotation",
        "motivation": "highlighting",
        "dcterms:bibliographicCitation": citation(document, start, end),
        "target": targets,
    }


def _fragment(standard: str, value: str) -> dict[str, Any]:
    return {"type": "FragmentSelector", "conformsTo": standard, "value": value}
