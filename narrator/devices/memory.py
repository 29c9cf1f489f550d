"""Linux's allocator keeps what the models free, which comes to hundreds of megabytes, until it is told."""

import ctypes
import sys
from contextlib import suppress


def hand_back() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has this
            ctypes.CDLL(None).malloc_trim(0)
