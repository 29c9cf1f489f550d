"""The unit of audio that every source delivers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

RATE = 16_000
BLOCK = 480  # 30 ms


@dataclass(frozen=True)
class Block:
    samples: NDArray[np.int16]  # BLOCK mono samples at RATE
    own_words: str = ""  # what the narrator's own voice may be saying in them, echo and speaker lag included
