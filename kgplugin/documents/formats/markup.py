"""Stream XML or HTML a page at a time. No entity is resolved and no DTD is read."""

import codecs
import re
from collections.abc import Callable, Iterator
from typing import Any

from lxml import etree

from kgplugin.documents import limits
from kgplugin.documents.files import CHUNK, File
from kgplugin.documents.formats import bare
from kgplugin.documents.plain import decode
from kgplugin.documents.sheets import Corners, Word
from kgplugin.errors import InputError

Element = Any
"""An lxml element. Its type stubs leave out much of what is used here."""

_FLAWS = [etree.ErrorTypes.ERR_INVALID_ENCODING, etree.ErrorTypes.ERR_UNDECLARED_ENTITY]
_CONTROL = re.compile(rb"&#(?:0*(?:1[124-9]|2\d|3[01]|[0-8])|x0*(?:1[\da-f]|[0-8bcef]));", re.IGNORECASE)
"""References to characters that XML 1.0 forbids. djvutoxml writes them for the ends of paragraphs and columns."""


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs with each version of a format."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def numbers(element: Element, *names: str) -> list[float]:
    return [float(element.get(name) or 0) for name in names]


def stacked(texts: list[str], box: Corners) -> list[list[Word]]:
    """Lines that have only the box of their block. They share its height, and the longest has its width."""
    texts = [" ".join(text.split()) for text in texts]
    left, top, right, bottom = box
    width, height = (right - left) / max([1, *map(len, texts)]), (bottom - top) / max(1, len(texts))
    return [
        [(text, (left, top + row * height, left + width * len(text), top + (row + 1) * height))]
        for row, text in enumerate(texts)
    ]


def elements(
    file: File, tags: list[str], wanted: Callable[[Element], bool] | None = None, html: bool = False
) -> Iterator[Element]:
    """Each element with one of these tags, complete. It is freed when the next is asked for."""
    parser = _parser(file, tags, html)
    held, tail = 0, b""
    try:
        for chunk in _chunks(file, html):
            parser.feed(chunk)
            held, tail = held + len(chunk), tail[-1024:] + chunk
            if held > limits.PAGE:
                raise InputError(f"{file}: a page is larger than the limit of {limits.PAGE // limits.MB} MB")
            for element in _complete(file, parser, wanted):
                held = 0
                yield element
        if html and (b"</body>" if b"<body" in bare(file.head).lower() else b"</div>") not in bare(tail).lower():
            raise InputError(f"{file}: the HTML is cut off; fetch it again")
        parser.close()
        yield from _complete(file, parser, wanted)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file}: malformed or cut-off XML: {' '.join(str(error.msg).split())}") from error


def _chunks(file: File, html: bool) -> Iterator[bytes]:
    if html and not _states_another_encoding(file):
        data = decode(file.read(limits.TEXT), str(file)).encode()
        yield from (data[at : at + CHUNK] for at in range(0, len(data), CHUNK))
    elif _is_utf16(file):
        yield from file.chunks()
    else:
        rest = b""
        for index, chunk in enumerate(file.chunks()):
            chunk = rest + (chunk if index else chunk.removeprefix(codecs.BOM_UTF8).lstrip())
            cut = at if (at := chunk.rfind(b"&", -12)) >= 0 else len(chunk)  # a reference may go on in the next
            chunk, rest = chunk[:cut], chunk[cut:]
            yield _CONTROL.sub(b"\n", chunk)
        yield _CONTROL.sub(b"\n", rest)


def _states_another_encoding(file: File) -> bool:
    """Whether HTML declares one that `decode` does not know, such as ISO 8859-2."""
    stated = re.search(rb"<meta[^>]+charset\W*([\w-]+)", file.head.lower())
    return bool(stated and not re.fullmatch(rb"utf.*|.*(1252|8859-1|ascii|latin-?1)", stated[1]))


def _is_utf16(file: File) -> bool:
    return b"\0" in file.head[:4]


def _parser(file: File, tags: list[str], html: bool) -> Any:
    if b"<!ENTITY" in bare(file.head):
        raise _entities(file)
    # An editor that saves a file in another encoding leaves its declaration as it was, so the first bytes outrank it.
    encoding = None
    if html and not _states_another_encoding(file):
        encoding = "UTF-8"
    elif _is_utf16(file):
        encoding = "UTF-16BE" if file.head.startswith((codecs.BOM_UTF16_BE, b"\0")) else "UTF-16LE"
    elif file.head.startswith(codecs.BOM_UTF8):
        encoding = "UTF-8"
    options: dict[str, Any] = {"encoding": encoding, "no_network": True, "remove_comments": True, "remove_pis": True}
    if html:
        return etree.HTMLPullParser(tag=tags, **options)
    return etree.XMLPullParser(tag=["{*}" + tag for tag in tags], resolve_entities=False, load_dtd=False, **options)


def _complete(file: File, parser: Any, wanted: Callable[[Element], bool] | None) -> Iterator[Element]:
    # lxml does not raise for these, but the text is no longer the file's.
    for flaw in parser.feed_error_log.filter_types(_FLAWS):
        raise InputError(f"{file}: malformed markup: {flaw.message.strip()}, line {flaw.line}")
    for _, element in parser.read_events():
        if wanted is None or wanted(element):
            declared = element.getroottree().docinfo.internalDTD
            if declared is not None and declared.entities():
                raise _entities(file)
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _entities(file: File) -> InputError:
    return InputError(f"{file}: declares XML entities, which are never resolved; write their characters out")
