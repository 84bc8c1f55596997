"""What a file says of its source. Programs fill these fields with their own names, which must not pass for a title."""

import re

from kgplugin.documents.document import Source

_NO_TITLE = re.compile(
    r"(untitled|unknown|none|unspecified|title|full page photo|ocr (results|output)"
    r"|(scan|scanned|image|img|print|document|doc|book|page|output)( ?(document|image))?)[\W\d_]*"
    r"|microsoft \w+ - .*|.*\.[a-z]\w{2,3}|[^\s\d_]*[\d_]\S*|\W*",
    re.IGNORECASE,
)
_NO_AUTHOR = re.compile(r"unknown|anonymous|none|admin(istrator)?|(\w+ )?user|owner|\S*[\d_]\S*|\W*", re.IGNORECASE)
_HEADER = re.compile(r"^(Title|Author): +(.+(?:\n +\S.*)*)", re.MULTILINE)


def source_from(title: str | None, author: str | None, date: str | None = None, url: str | None = None) -> Source:
    title, author = (" ".join((field or "")[:1000].split()) for field in (title, author))
    year = re.search(r"(?<!\d)(1\d|20)\d\d(?!\d)", date or "")
    return Source(
        None if _NO_TITLE.fullmatch(title) else title,
        None if _NO_AUTHOR.fullmatch(author) else author,
        int(year[0]) if year else None,
        url if url and re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', url) else None,
    )


def source_in(text: str) -> Source:
    """The header of a Project Gutenberg text."""
    said = dict(reversed(_HEADER.findall(text, 0, 3000))) if "Project Gutenberg" in text[:1000] else {}
    return source_from(said.get("Title"), said.get("Author"))
