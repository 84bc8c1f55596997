"""The system in the paper of Macário Filho and others: three feature sets, a sliding window, and three classifiers.

It is the baseline that `kgplugin evaluate` compares with. `load` does not use it.
"""

from kgplugin.lines.paper.classifier import ALGORITHMS, PaperClassifier
from kgplugin.lines.paper.features import SETS, LineFeatures, learn_vocabulary
from kgplugin.lines.paper.part import Part

__all__ = ["ALGORITHMS", "SETS", "LineFeatures", "PaperClassifier", "Part", "learn_vocabulary"]
