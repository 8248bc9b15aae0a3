"""An external sort for postings: sorted runs go to disk, and are merged a range of keys at a time."""

from itertools import pairwise

import numpy as np

from indexer.model.arrays import Array, ArrayWriter

MERGE_POSTINGS = 8_000_000


def cut_evenly(starts: Array, size: int) -> list[int]:
    """Boundaries that part items, given where each starts, into groups of about `size`. No item is split."""
    cuts = np.searchsorted(starts, np.arange(size, starts[-1], size))
    return sorted({0, *cuts.tolist(), len(starts) - 1})


def sort_pairs(keys: Array, values: Array) -> tuple[Array, Array]:
    """Sorts by key, then value. Packing both into one integer is several times faster than an argsort."""
    packed = keys.astype(np.int64) << 32
    packed |= values
    packed.sort()
    return (packed >> 32).astype(np.int32), packed.astype(np.int32)


def count_pairs(keys: Array, values: Array) -> tuple[Array, Array, Array]:
    """The distinct pairs among sorted ones, and how often each occurs."""
    is_first = np.ones(len(keys), bool)
    is_first[1:] = (keys[1:] != keys[:-1]) | (values[1:] != values[:-1])
    firsts = np.flatnonzero(is_first)
    return keys[firsts], values[firsts], np.diff(firsts, append=len(keys)).astype(np.int32)


class Inverter:
    """Writes `NAME.starts` and one array for each column. Within a key, postings keep the order they came in."""

    def __init__(self, name: str, key_count: int, columns: dict[str, str], scratch: ArrayWriter) -> None:
        self._name = name
        self._columns = {f"{name}.{column}": dtype for column, dtype in columns.items()}
        self._scratch = scratch
        self._run_starts = [0]
        self._counts = np.zeros(key_count, np.int64)

    def add(self, keys: Array, *columns: Array) -> None:
        """One run, sorted by key."""
        self._counts += np.bincount(keys, minlength=len(self._counts))
        self._run_starts.append(self._run_starts[-1] + len(keys))
        self._scratch.append(f"{self._name}.keys", keys, "<i4")
        for (name, dtype), values in zip(self._columns.items(), columns, strict=True):
            self._scratch.append(name, values, dtype)

    def write(self, output: ArrayWriter) -> None:
        starts = np.concatenate([[0], np.cumsum(self._counts)])
        output.append(f"{self._name}.starts", starts, "<i8")
        for name, dtype in self._columns.items():
            output.append(name, [], dtype)
        if not starts[-1]:
            return
        read, keys = self._scratch.read, f"{self._name}.keys"
        cuts = np.array(cut_evenly(starts, MERGE_POSTINGS), np.int32)
        run_cuts = [start + read(keys, start, stop).searchsorted(cuts) for start, stop in pairwise(self._run_starts)]
        for step in range(len(cuts) - 1):
            parts = [(int(run[step]), int(run[step + 1])) for run in run_cuts]
            order = np.concatenate([read(keys, *part) for part in parts]).argsort(kind="stable")
            for name, dtype in self._columns.items():
                output.append(name, np.concatenate([read(name, *part) for part in parts])[order], dtype)
        for name in (keys, *self._columns):
            (self._scratch.folder / name).unlink()
