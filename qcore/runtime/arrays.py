"""The kinds of array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]
type Integers = NDArray[np.int64]
type Flags = NDArray[np.bool_]


class ForwardArray(np.ndarray[Any, Any]):
    """An array that machine code never indexes from the back."""
