"""Sort the files of a folder into books, each in its best rendering, and note why each other file is passed over."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from kgplugin.documents.books.names import Name, has_backup_ending, is_note, is_part_of_a_book, name_of, original_of
from kgplugin.documents.books.renderings import PageFile, Rendering, rank
from kgplugin.documents.files import File, natural
from kgplugin.documents.formats import KNOWN, format_of
from kgplugin.errors import InputError

FEW = 20
"""Up to this many renderings are all compared. Of more, only those with related names are."""
LISTED = 8
"""Files named in one message."""


class PassedOver:
    """The files that are not read, by the reason."""

    def __init__(self) -> None:
        self.files: dict[str, list[File]] = defaultdict(list)

    def add(self, reason: str, *files: File) -> None:
        self.files[reason] += files

    def tell(self, folder: Path | None = None) -> None:
        """Log a warning for each reason, which reaches standard error unless logging is set up otherwise."""
        for reason, files in self.files.items():
            names = [str(file.place.relative_to(folder) if folder else file) for file in files[:LISTED]]
            more = f" and {len(files) - LISTED:,} more" * (len(files) > LISTED)
            if files:
                message = f"{folder}: " * bool(folder) + f"passed over {', '.join(names)}{more}: {reason}"
                logging.getLogger("kgplugin").warning(message)


def books_among(files: list[File], passed: PassedOver) -> list[Rendering]:
    workspaces = frozenset(file.place.parent for file in files if file.place.name.lower().endswith("mets.xml"))
    series: dict[tuple[str, str], dict[Name, list[PageFile]]] = defaultdict(lambda: defaultdict(list))
    for file in without_notes_and_backups(files, passed):
        if format := page_format(file):
            name = name_of(file, workspaces)
            series[name.series][name].append((file, format))
        else:
            passed.add("not in a format that kgplugin reads", file)
    renderings = []
    for pages in series.values():
        if len(pages) > 1 or next(iter(pages)).in_workspace:
            renderings.append(Rendering({name: _best(name, rivals, passed) for name, rivals in pages.items()}))
        else:
            renderings += [Rendering({name: file}) for name, rivals in pages.items() for file in rivals]
    return _joined(distinct(renderings, passed))


def without_notes_and_backups(files: list[File], passed: PassedOver, named: bool = False) -> Iterable[File]:
    """A file that the user has `named` needs more to be passed over: its original beside it, or no text to read."""
    originals = [file.place for file in files if not has_backup_ending(file)]
    places = {*originals, *(place.parent / place.stem for place in originals)}  # p1.bak is a copy of p1.txt
    for file in files:
        if original_of(file) in places or (has_backup_ending(file) and not named):
            passed.add("a backup copy", file)
        elif is_note(file) and not (named and file.place.suffix.lower() in (".txt", "")):
            passed.add("notes or metadata", file)
        else:
            yield file


def page_format(file: File) -> str | None:
    """The format, if it is one that is read. Anything passes for plain text, so that needs the right ending too."""
    try:
        format = format_of(file)
    except InputError:  # reading it will say why, unless a sound rendering is read instead
        return "text"
    file.forget()
    suffix = file.place.name.removeprefix(file.stem).lower().removesuffix(".gz")
    is_other = format == "text" and suffix and not suffix.endswith((".txt", ".text", ".ocr"))
    return format if format in KNOWN and not is_other else None


def _best(name: Name, rivals: list[PageFile], passed: PassedOver) -> PageFile:
    """Of the files for one page, the best that has words: a workspace keeps the steps before OCR too."""
    rivals.sort(key=rank)
    texts = [rival for rival in rivals if rival[1] != "image"]
    may_be_bare = len(texts) > 1 and texts[0][1] in ("pagexml", "alto", "pdf")
    contested = texts if may_be_bare or name.in_workspace else []
    best = next((text for text in contested if Rendering({name: text}).content.words), None)
    if best is None:
        best = next((rival for rival in rivals if rival[1] in ("pdf", "image") and contested), rivals[0])
    passed.add("a better file has the same page", *(file for file, _ in rivals if file != best[0]))
    return best


def distinct(
    renderings: list[Rendering], passed: PassedOver, are_rivals: Callable[[Rendering, Rendering], bool] | None = None
) -> list[Rendering]:
    """Those that no other holds, in the order given. `are_rivals` limits the pairs that are compared."""
    kept: dict[Rendering, None] = {}
    holders: dict[Rendering, Rendering] = {}
    by_name: dict[Name, list[Rendering]] = defaultdict(list)
    for rendering in sorted(renderings, key=lambda rendering: rank(rendering.first)):
        names = [name.unversioned for name in rendering.files]
        books = rendering.name.shortened if rendering.format == "image" or len(names) > 1 else []
        related = [other for name in [*names, *books] for other in by_name.get(name, ())]
        candidates = (
            list(kept) if len(renderings) <= FEW else [other for other in dict.fromkeys(related) if other in kept]
        )
        rivals = [other for other in candidates if not are_rivals or are_rivals(rendering, other)]
        if holder := next((other for other in rivals if other.holds(rendering)), None):
            holders[rendering] = holder
            continue
        for other in filter(rendering.holds, rivals):
            holders[other] = rendering
            del kept[other]
        kept[rendering] = None
        for name in names:
            by_name[name].append(rendering)
    for rendering, holder in holders.items():
        while holder in holders:
            holder = holders[holder]
        _pass_over(rendering, holder, passed)
    return [rendering for rendering in renderings if rendering in kept]


def _pass_over(rendering: Rendering, holder: Rendering, passed: PassedOver) -> None:
    better = holder.first[0].place.name + " and the pages after it" * (len(holder.files) > 1)
    reason = "damaged, so read from" if rendering.content.damaged else "the same book is read from"
    passed.add(f"{reason} {better}", *(file for file, _ in rendering.files.values()))


def _joined(renderings: list[Rendering]) -> list[Rendering]:
    """Join series that begin alike, such as `12r` and `12v`, and give loose pages to the series in their folder."""
    books: dict[object, dict[Name, PageFile]] = {}
    hosts: dict[tuple[str, str], object] = {}
    for rendering in sorted(renderings, key=lambda rendering: -len(rendering.files)):
        (folder, stem), format = rendering.name.series, rendering.format
        key: object = (folder, stem.partition("*")[0]) if "*" in stem else rendering
        if len(rendering.files) > 1:
            hosts.setdefault((folder, format), key)
        elif key not in books and _is_loose_page(rendering, (folder, format) in hosts, len(renderings)):
            key = hosts.setdefault((folder, format), key)
        if books.get(key, {}).keys() & rendering.files.keys():  # the same name, but other words
            key = rendering
        books.setdefault(key, {}).update(rendering.files)
    ordered = [dict(sorted(files.items(), key=lambda item: _order(item[0]))) for files in books.values()]
    return [Rendering(files) for files in sorted(ordered, key=lambda files: _order(next(iter(files))))]


def _is_loose_page(rendering: Rendering, has_host: bool, count: int) -> bool:
    file, format = rendering.first
    if format == "text":
        return has_host and is_part_of_a_book(file)
    return count > 1 and (has_host or format != "pdf") and rendering.content.pages == 1


def _order(name: Name) -> list[str | int]:
    return natural(f"{name.folder}/{name.stem}")
