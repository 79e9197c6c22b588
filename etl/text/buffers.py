"""Arrow's strings as bytes and bounds, for NumPy."""

import numpy as np
import pyarrow as pa


def strings(utf8: pa.Buffer | np.ndarray, bounds: np.ndarray) -> pa.Array:
    """The strings between the bounds, with no copy made."""
    offsets = pa.py_buffer(bounds.astype(np.int64, copy=False))
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, offsets, pa.py_buffer(utf8))


def bytes_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The reverse of `strings`, for an array that is no slice of another."""
    _, offsets, utf8 = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(texts) + 1)
    return np.frombuffer(utf8, np.uint8, bounds[-1]), bounds
