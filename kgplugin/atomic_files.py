"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kgplugin.errors import StoreError


@contextmanager
def written_whole(path: str | Path, parents: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well. A device or pipe is written directly."""
    target = Path(path).resolve()
    partial = target.with_name(f".kgplugin-{os.urandom(6).hex()}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as file:
                yield file
            return
        if parents:
            target.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise StoreError(f"{path}: cannot be written: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            partial.unlink()
