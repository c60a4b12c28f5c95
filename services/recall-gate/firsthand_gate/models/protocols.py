"""What the gate needs of a model."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
