"""Finds the repeats among many short strings, several times faster than a dictionary look-up for each."""

import numpy as np

from indexer.model.arrays import Array

_SLOT_BITS = 18
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)  # any large odd numbers
_LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


def without_most_repeats(lines: bytes) -> tuple[list[str], Array]:
    """Some of the lines, and for each line the place of an equal one among those. No line holds a NUL.

    A line's first 16 bytes claim a slot in a table. One that fills them, or loses its slot to another, stays.
    """
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    sizes = np.diff(ends, prepend=-1) - 1
    starts, places = ends - sizes, np.arange(len(ends))
    eights = np.ndarray(len(lines) + 8, "<u8", lines + bytes(16), strides=1)  # the eight bytes at each offset
    head, tail = (eights[starts + skip] & _LOW_BYTES.take(sizes - skip, mode="clip") for skip in (0, 8))
    slots = ((head * _MIXERS[0] + tail * _MIXERS[1]) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
    table = np.empty(2**_SLOT_BITS, np.int32)
    table[slots] = places
    holders = table[slots]
    is_equal = (head[holders] == head) & (tail[holders] == tail) & (sizes < 16)
    stands_for = np.where(is_equal, holders, places)
    stays = stands_for == places
    kept = [lines[start:end].decode() for start, end in zip(starts[stays].tolist(), ends[stays].tolist(), strict=True)]
    return kept, (np.cumsum(stays) - 1)[stands_for]
