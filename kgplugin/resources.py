"""Where the bundled data is: inside the package in a wheel, beside it in a checkout."""

import os
from functools import cache
from pathlib import Path

from kgplugin.errors import InputError

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "ontologies").is_dir() else _PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
QUERIES = _ROOT / "sparql"


@cache
def user_readers() -> dict[str, Path]:
    """The weights in the folder that `KGPLUGIN_READERS` names: `NAME.npz` or `journal.json`, by the reader's name."""
    folder = os.environ.get("KGPLUGIN_READERS")
    paths = [*sorted(Path(folder).glob("*.npz")), *Path(folder).glob("journal.json")] if folder else []
    readers = {path.stem: path for path in paths}
    if folder and not readers:
        raise InputError(f"KGPLUGIN_READERS: {folder} is no folder with a reader in it, such as family.npz")
    return readers


@cache
def release_digest() -> str:
    """Of the code, weights, shapes and languages that are installed. Any of them may change what is read of a file."""
    import hashlib  # a query does without it

    digest = hashlib.sha256()
    for path in [*sorted(_PACKAGE.rglob("*.py")), *sorted(ONTOLOGIES.rglob("*.*")), *user_readers().values()]:
        digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()[:32]
