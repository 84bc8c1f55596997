"""The reader's tables are NumPy arrays with named columns."""

from typing import Any

import numpy as np

Array = Any
"""Its rows are read by column name inside kernels, which the stubs of NumPy do not describe."""
Row = Any


def row_type(integers: str, reals: str = "") -> Any:
    columns = [(name, np.int32) for name in integers.split()] + [(name, np.float32) for name in reals.split()]
    return np.dtype(columns, align=True)
