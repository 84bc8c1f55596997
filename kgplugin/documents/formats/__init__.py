"""Detect a file's format by its content. Each format but plain text has a module here, with `leaves(file)`."""

import re

from kgplugin.documents.files import File
from kgplugin.errors import InputError

OCR = ("hocr", "alto", "pagexml", "abbyy", "djvu", "tsv")
"""The formats that hold an engine's words and boxes."""
KNOWN = (*OCR, "pdf", "text", "image")
"""Every format, the most preferred first."""

_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG\r\n|II[*+]\0|MM\0[*+]|GIF8[79]a|\0\0\0\x0cjP  |\xffO\xffQ|RIFF....WEBP|BM....\0\0\0\0"
    rb"|P[456]\s+(#.*\s)?\d+\s+\d+\s",
    re.DOTALL,
)
_ROOT = re.compile(
    rb"(?:\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)", re.S | re.I
)
_ROOTS = {b"alto": "alto", b"PcGts": "pagexml", b"DjVuXML": "djvu"}
_TSV = re.compile(rb'[\t,;][ "]*page[ _]?num[ "]*[\t,;]', re.IGNORECASE)
_REFUSALS = {
    "markup": "XML or HTML, but not hOCR, ALTO, PAGE, ABBYY or DjVu XML; save its text as plain text",
    "djvu binary": "a DjVu file; convert it with djvutoxml, from DjVuLibre",
    "rtf": "an RTF document; save it as PDF or plain text",
}


def bare(head: bytes) -> bytes:
    """The start of a file with its ASCII legible, whether it is UTF-8 or UTF-16."""
    return head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def format_of(file: File) -> str:
    """One of `KNOWN`, or the name of a format that is refused."""
    if _IMAGE.match(file.head):
        return "image"
    head = bare(file.head)
    if re.search(rb"(?:^|[\r\n])%PDF-\d", head[:1024]):
        return "pdf"
    if _TSV.search(head, 0, 1024):
        return "tsv"
    if root := _ROOT.match(head):
        if root[1] in _ROOTS:
            return _ROOTS[root[1]]
        if root[1] == b"document" and (b"abbyy.com" in head.lower() or b"blockType" in head):
            return "abbyy"
        if re.search(rb"\bocr_page\b", head):
            return "hocr"
    if head[:14].lower().startswith((b"<?xml", b"<!doctype", b"<html")):
        return "markup"
    return "djvu binary" if head.startswith(b"AT&TFORM") else "rtf" if head.startswith(b"{\\rtf") else "text"


def known_format(file: File) -> str:
    name = format_of(file)
    if name in _REFUSALS:
        raise InputError(f"{file}: {_REFUSALS[name]}")
    return name
