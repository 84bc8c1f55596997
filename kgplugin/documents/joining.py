"""Join overlapping ranges of one book's pages."""

from collections.abc import Sequence
from dataclasses import replace

from kgplugin.documents.document import Document


def shares_pages(one: Document, other: Document) -> bool:
    """Whether both have text on a page of the same number."""
    first, second = ({page.number for page in d.pages if d.text[page.start : page.end].strip()} for d in (one, other))
    return not first.isdisjoint(second)


def joined(documents: Sequence[Document]) -> Document:
    """Every page once, from the last document that has it. That one gives the name, too."""
    by_number = {page.number: (page, d.text[page.start : page.end]) for d in documents for page in d.pages}
    pages, texts, start = [], [], 0
    for _, (page, text) in sorted(by_number.items()):
        pages.append(replace(page, start=start, end=start + len(text)))
        texts.append(text)
        start += len(text) + 1
    return replace(documents[-1], text="\f".join(texts), pages=tuple(pages))


def page_ranges(documents: Sequence[Document]) -> str:
    """All their pages, as `--pages` takes them."""
    numbers = {page.number for document in documents for page in document.pages}
    firsts, lasts = (sorted(number for number in numbers if number + step not in numbers) for step in (-1, 1))
    return ",".join(
        f"{first}-{last}" if first < last else str(first) for first, last in zip(firsts, lasts, strict=True)
    )
