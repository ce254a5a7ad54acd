"""Names for the array types that pass between the stages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Flags = NDArray[np.bool_]
Symbols = NDArray[np.uint8]

# A structured array, and one of its elements. Kernels reach the fields as attributes.
Records = NDArray[Any]
Record = Any
