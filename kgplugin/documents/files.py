"""The files of a document, whether on disk, gzipped or in a zip, read within the limits."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from kgplugin.documents import limits
from kgplugin.documents.document import Scan
from kgplugin.errors import InputError

CHUNK = 2**16


@contextmanager
def reporting(name: object) -> Iterator[None]:
    """Turn a failure to read or unpack into a message."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(f"{name}: the archive is damaged or cut off; fetch it again") from error
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from error


@dataclass(frozen=True)
class File:
    path: Path
    archive: zipfile.ZipFile | None = None
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def place(self) -> Path:
        """Its path, with a zip taken for a folder."""
        return self.path / self.member.lstrip("/") if self.member else self.path

    @property
    def stem(self) -> str:
        """`book` for `book.alto.xml.gz`."""
        return re.sub(r"(\.[A-Za-z][A-Za-z0-9]{1,4})+$", "", self.place.name)

    @property
    def size(self) -> int:
        return self.archive.getinfo(self.member).file_size if self.archive and self.member else self.path.stat().st_size

    @cached_property
    def _piped(self) -> bytes | None:
        """What came through a pipe, which can be read only once."""
        if not self.path.is_fifo():
            return None
        with self.path.open("rb") as pipe:
            return pipe.read(limits.HELD + 1)

    @cached_property
    def head(self) -> bytes:
        """The start of the unpacked content."""
        with reporting(self), self._open() as (stream, _):
            return stream.read(CHUNK)

    def forget(self) -> None:
        """Free the cached `head`, since a folder may have thousands of files."""
        vars(self).pop("head", None)

    @property
    def in_place(self) -> bool:
        """Is the content on disk as it is, for a library to read by its path?"""
        with reporting(self), self._open() as (stream, _):
            return isinstance(stream, io.BufferedReader)

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], int]]:
        """The unpacked content, and the size that it takes up packed."""
        with ExitStack() as stack:
            stream: IO[bytes]
            if self.archive and self.member:
                try:
                    stream = stack.enter_context(self.archive.open(self.member))
                except RuntimeError as error:
                    raise InputError(f"{self}: encrypted, or packed in an unknown way; unpack the zip first") from error
                size = self.archive.getinfo(self.member).compress_size
            elif self._piped is not None:
                stream, size = io.BytesIO(self._piped), len(self._piped)
            else:
                stream, size = stack.enter_context(self.path.open("rb")), self.path.stat().st_size
            gzipped = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield (stack.enter_context(gzip.open(stream)) if gzipped else stream), size  # type: ignore[arg-type]

    def chunks(self, most: int = limits.FILE) -> Iterator[bytes]:
        with reporting(self), self._open() as (stream, packed):
            _check_size(self, packed, packed, most)
            size = 0
            while chunk := stream.read(CHUNK):
                size += len(chunk)
                _check_size(self, size, packed, most)
                yield chunk

    def read(self, most: int) -> bytes:
        return b"".join(self.chunks(most))


def scan_of(file: File, frame: int) -> Scan:
    return Scan(os.path.abspath(file.path), file.member, frame, file.path.stat().st_size)  # noqa: PTH100


def _check_size(name: object, size: int, packed: int, most: int) -> None:
    if size > most:
        raise InputError(f"{name}: larger than the limit of {most // limits.MB:,} MB; split it")
    if size > max(limits.SMALL, packed * limits.EXPANSION):
        raise InputError(
            f"{name}: expands past the limit of {limits.EXPANSION} times its size; unpack it if it is sound"
        )


@contextmanager
def files_in(whole: File) -> Iterator[list[File] | None]:
    """The files of a folder, a zip or a path inside a zip, in natural order. None for anything else."""
    files: list[File] | None
    with ExitStack() as stack:
        with reporting(whole):
            if whole.path.is_dir():
                files = _in_order(whole, (inner for file in _walk(whole.path) for inner in _unzipped(file, stack)))
            elif outer := next(filter(is_zip, whole.path.parents), None):
                inside = (file for file in _members(outer, stack) if file.place.is_relative_to(whole.path))
                files = _in_order(whole, inside) or None
            elif whole.head.startswith((b"PK\3\4", b"PK\5\6")):
                files = _in_order(whole, _members(whole.path, stack))
            else:
                files = None
        yield files


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _unzipped(file: File, stack: ExitStack) -> list[File]:
    """The members of a zip that lies in a folder. Any other file, or a zip that cannot be read, stands for itself."""
    with suppress(InputError), reporting(file):
        if is_zip(file.path):
            return list(_members(file.path, stack))
    return [file]


def _walk(folder: Path) -> Iterator[File]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _hidden(name)]
        paths = (Path(parent, name) for name in names if not _hidden(name))
        yield from (File(path) for path in paths if path.is_file())


def _members(path: Path, stack: ExitStack) -> Iterator[File]:
    archive = stack.enter_context(zipfile.ZipFile(path))
    if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
        raise InputError(f"{path}: an office document or e-book; save it as PDF or plain text")
    _check_size(path, sum(member.file_size for member in archive.infolist()), path.stat().st_size, limits.FILE)
    for name in archive.namelist():
        if not name.endswith("/") and not any(map(_hidden, PurePosixPath(name).parts)):
            yield File(path, archive, name)


def _hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _in_order(whole: File, found: Iterator[File]) -> list[File]:
    files = list(islice(found, limits.PAGES + 1))
    if len(files) > limits.PAGES:
        raise InputError(f"{whole}: more files than the limit of {limits.PAGES:,}")
    return sorted(files, key=lambda file: (natural(str(file.place.parent / file.stem)), str(file)))


def natural(name: str) -> list[str | int]:
    """A sort key that puts page 2 before page 10."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
