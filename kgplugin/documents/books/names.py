"""What a file's name and folder say: that it is a note, a backup copy, or one rendering of some book or page."""

import re
from pathlib import Path
from typing import NamedTuple

from kgplugin.documents.files import File

_NOTE = re.compile(
    r"(read.?me|licen[cs]e|copying|(tag)?manifest-\w*\d|bag-?(it|info)|checksums?|(md5|sha\d*)(sums?)?)(\.txt|\.md)?"
    r"|metadata\.\w+|(.*[_.-])?mets\.xml|(__ia_thumb|.*_(itemimage|thumb)|cover|logo|thumbnail)\.(jpe?g|png|gif)"
    r"|.*_(meta|files|marc|dc|scandata|reviews)\.xml|.*_(meta\.(sqlite|mrc)|metasource\.xml|archive\.torrent)"
    r"|.*_(page_numbers|hocr_pageindex)\.json(\.gz)?",
    re.IGNORECASE,
)
_BACKUP = re.compile(r"^#|#$|^~\$|(\.~\d+)?~$|\.(ba[ck]|backup|bkp|old|orig|save?|sw[op]|tmp)(\.?\d+)?$", re.IGNORECASE)
_COPY = re.compile(
    r"^(copy( \(\d+\))? of|backup of|kopie (van|von)|copie de) "
    r"|[ ._(-]+((another )?copy|kopie|copie|copia|backup|bak)([ _-]?\(?\d{1,3}\)?)?\)?$"
    r"| \([^()]*conflicted copy[^()]*\)$|\.sync-conflict-[\w-]+$",
    re.IGNORECASE,
)
_VERSION = re.compile(r" ?\(\d{1,2}\)$|[ ._-]+(old|orig(inal)?|draft|new|edited|corrected|fixed|final)$", re.IGNORECASE)
_FORMATS = (
    "c?hocr|ocr|alto|djvu|abbyy|tsv|xml|pdf|te?xt|fulltext|searchtext|images?|imgs?|scans?|jp2|jpe?g|tiff?|png|bw"
)
_RENDERING = re.compile(rf"((?<=.)[_.-]({_FORMATS}|(orig|raw)(?=_)|colou?r|gr[ae]y))+$", re.IGNORECASE)
_RENDERING_FOLDER = re.compile(
    rf"(.*[_.-])?({_FORMATS})(\.zip)?|page(.?xml)?|gt|corrected|masters?|access|thumb(nail)?s?|backups?|bak",
    re.IGNORECASE,
)
_CORRECTED = re.compile(r"(?<![a-z])(gt|cor|corr|corrected|postcorrect\w*|edited|fixed|final)(?![a-z])", re.IGNORECASE)
_SUPERSEDED = re.compile(r"(?<![a-z])(backups?|bak|old|orig|draft)(?![a-z])|\(\d+\)", re.IGNORECASE)
_PART = re.compile(
    r"(tit(le|el)|front|back|cover|dedic|preface|foreword|intro|contents|toc|inhalt|inhoud|append|addend|errat|index)"
    r"(ix|a|um|ation|duction|[ _-]?(page|matter|cover|blatt))?|(p(age)?[ _-]?)?[ivxl]+",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"((?:vol(?:ume)?[ ._-]*|book|band|deel|tome) ?\d{1,2}(?!\d))|\d+")


class Name(NamedTuple):
    """A file's place, without the parts that only tell its renderings apart: `item/alto/p1_ocr.xml` is `item/p1`."""

    folder: Path
    stem: str
    in_workspace: bool = False
    """In a file group of an OCR-D or other METS workspace, where the stem is the page's number."""

    @property
    def series(self) -> tuple[str, str]:
        """What the numbered pages of one book have in common. A volume's number is part of it."""
        folder, stem = (_NUMBER.sub(lambda found: found[1] or "*", str(part).casefold()) for part in self[:2])
        return folder, stem

    @property
    def unversioned(self) -> "Name":
        """Without an ending such as `(2)` or `_old`, which may mark a copy or may mark another page."""
        return self._replace(stem=_RENDERING.sub("", _VERSION.sub("", self.stem)))

    @property
    def shortened(self) -> list["Name"]:
        """For a page such as `thorne_0001`, the names that its book may have."""
        return [self._replace(stem=self.stem[:at]) for at, char in enumerate(self.stem) if not char.isalnum()]


def name_of(file: File, workspaces: frozenset[Path] = frozenset()) -> Name:
    """`workspaces` are the folders that have a METS file."""
    folder, stem = file.place.parent, file.stem
    grouped = folder.parent in workspaces and folder.name.casefold() in stem.casefold()
    if grouped or folder.name.upper().startswith("OCR-D-"):
        # Images that are derived from a page carry its number, and then that of a region or a line.
        page = re.split(r"[._-](?:region|block|line|[rl]\d|img-)", stem.casefold().replace(folder.name.casefold(), ""))
        numbers = re.findall(r"\d{1,18}", page[0])
        return Name(folder.parent, "-".join(str(int(number)) for number in numbers) or page[0], True)
    while _RENDERING_FOLDER.fullmatch(folder.name) or (folder.parent in workspaces and _is_mets_group(folder.name)):
        folder = folder.parent
    return Name(folder, book_stem(stem))


def _is_mets_group(folder: str) -> bool:
    return folder.upper() in ("DEFAULT", "MAX", "MIN", "DOWNLOAD", "PRESENTATION", "ORIGINAL")


def book_stem(stem: str) -> str:
    """`thorne` for `Thorne_djvu`, `thorne_bw` and `thorne_hocr_searchtext`."""
    return _RENDERING.sub("", stem).casefold()


def preference(file: File) -> int:
    """Lowest for a corrected text, and highest for a superseded one."""
    said = f"{file.place.parent.name}/{file.place.name}"
    return bool(_SUPERSEDED.search(said)) - bool(_CORRECTED.search(said))


def is_note(file: File) -> bool:
    return bool(_NOTE.fullmatch(file.place.name))


def is_part_of_a_book(file: File) -> bool:
    """`preface`, `index`, or a page with a roman number."""
    return bool(_PART.fullmatch(file.stem))


def has_archive_ending(file: File) -> bool:
    """One of those that the Internet Archive gives to the files that it derives from a scan."""
    return file.stem.endswith(("_bw", "_text", "_djvu", "_abbyy", "_hocr", "_chocr", "_hocr_searchtext"))


def has_backup_ending(file: File) -> bool:
    return bool(_BACKUP.search(file.place.name.lstrip("#")))


def original_of(file: File) -> Path | None:
    """The file that this one's name says it is a copy of: `p1.txt` for `p1.txt~` and for `p1 - Copy.txt`."""
    name = file.place.name
    original = _BACKUP.sub("", name) if has_backup_ending(file) else _COPY.sub("", file.place.stem) + file.place.suffix
    return file.place.parent / original if original != name else None
