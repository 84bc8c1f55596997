"""Keep trained models in the user's cache folder, so that tomorrow's issue is read without training again.

The examples in the store are the model's source. A kept model is named by the hash of all that it was trained
from, so it is never out of date, and one that is lost or damaged is trained again.
"""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lines.classifier import Labelled, LineClassifier
from kgplugin.lines.training import ENOUGH_LINES
from kgplugin.resources import release_digest

MOST_MODELS = 20


def trained(issues: Sequence[Labelled]) -> LineClassifier:
    """A classifier that has learned from these issues, whether now or on an earlier day."""
    long = [issue for issue in issues if len(issue.known) >= ENOUGH_LINES]
    short = [issue for issue in issues if len(issue.known) < ENOUGH_LINES]
    classifier = _kept(long) if long else LineClassifier()
    # Learning from a few answers is too quick to be worth keeping.
    return classifier.learn(short) if any(issue.known for issue in short) else classifier


def _kept(issues: Sequence[Labelled]) -> LineClassifier:
    sources = json.dumps([issues, release_digest()], default=np.ndarray.tolist).encode()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kgplugin" / "lines"
    path = folder / f"{hashlib.sha256(sources).hexdigest()[:32]}.json"
    with suppress(OSError, UnicodeError, InputError):
        classifier = LineClassifier.from_json(path.read_text(encoding="utf-8"))
        path.touch()
        return classifier
    classifier = LineClassifier().learn(issues)
    with suppress(OSError):  # a cache that cannot be written costs only time
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(classifier.to_json(), encoding="utf-8")
        draft.replace(path)
        for old in sorted(folder.iterdir(), key=lambda kept: kept.stat().st_mtime)[:-MOST_MODELS]:
            old.unlink()
    return classifier
