"""Build the bundled model again, from the invented journals and the labelled issues in any folders that are named."""

import sys
from itertools import chain
from pathlib import Path

from kgplugin.lines.classifier import BUNDLED
from kgplugin.training.journals.build import invented_views, real_views, trained_json
from kgplugin.training.journals.grammar import layouts

if __name__ == "__main__":
    labelled = [path for folder in sys.argv[1:] for path in sorted(Path(folder).rglob("*.labels"))]
    BUNDLED.write_text(trained_json(chain(invented_views(layouts()), real_views(labelled))) + "\n", encoding="utf-8")
