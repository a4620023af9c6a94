"""Names for the array types that pass between stages."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Indices = NDArray[np.uint32]
Labels = NDArray[np.int32]
"""A community number for each node, counted from 0 with no gaps."""
