"""Where the bundled data is: inside the package in a wheel, beside it in a checkout."""

import hashlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "ontologies").is_dir() else _PACKAGE.parent

ONTOLOGIES = _ROOT / "ontologies"
QUERIES = _ROOT / "sparql"


@cache
def release_digest() -> str:
    """Of the code, weights, shapes and languages that are installed. Any of them may change what is read of a file."""
    digest = hashlib.sha256()
    for path in [*sorted(_PACKAGE.rglob("*.py")), *sorted(ONTOLOGIES.rglob("*.*"))]:
        digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()[:32]
