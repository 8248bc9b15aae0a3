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


def ranges(firsts: Array, sizes: Array) -> Array:
    """Several ranges of numbers, one after another."""
    numbers: Array = (firsts - (np.cumsum(sizes) - sizes)).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers


class Inverter:
    """Writes `NAME.starts` and one array for each column. Within a key, postings keep the order they came in.

    A group is one run's postings of one key. Groups are merged whole, as they are far fewer than postings.
    """

    def __init__(self, name: str, key_count: int, columns: dict[str, str], scratch: ArrayWriter) -> None:
        self._name = name
        self._columns = {f"{name}.{column}": dtype for column, dtype in columns.items()}
        self._keys, self._sizes = f"{name}.group_keys", f"{name}.group_sizes"
        self._scratch = scratch
        self._runs = [(0, 0)]  # where each run starts among the groups and among the postings, and where the last ends
        self._counts = np.zeros(key_count, np.int64)

    def add(self, keys: Array, *columns: Array) -> None:
        """One run, sorted by key."""
        is_first = np.ones(len(keys), bool)
        is_first[1:] = keys[1:] != keys[:-1]
        firsts = np.flatnonzero(is_first)
        group_keys, sizes = keys[firsts], np.diff(firsts, append=len(keys))
        self._counts[group_keys] += sizes
        self._runs.append((self._runs[-1][0] + len(firsts), self._runs[-1][1] + len(keys)))
        self._scratch.append(self._keys, group_keys, "<i4")
        self._scratch.append(self._sizes, sizes, "<i4")
        for (name, dtype), values in zip(self._columns.items(), columns, strict=True):
            self._scratch.append(name, values, dtype)

    def write(self, output: ArrayWriter) -> None:
        starts = np.concatenate([[0], np.cumsum(self._counts)])
        output.append(f"{self._name}.starts", starts, "<i8")
        for name, dtype in self._columns.items():
            output.append(name, [], dtype)
        if not starts[-1]:
            return
        group_cuts, posting_cuts = self._cut_runs(np.array(cut_evenly(starts, MERGE_POSTINGS), np.int32))
        for groups, postings in zip(pairwise(group_cuts), pairwise(posting_cuts), strict=True):
            by_key = self._gather(self._keys, *groups).argsort(kind="stable")
            sizes = self._gather(self._sizes, *groups)
            order = ranges((np.cumsum(sizes) - sizes)[by_key], sizes[by_key])
            for name, dtype in self._columns.items():
                output.append(name, self._gather(name, *postings).take(order), dtype)
        for name in (self._keys, self._sizes, *self._columns):
            (self._scratch.folder / name).unlink()

    def _cut_runs(self, keys: Array) -> tuple[Array, Array]:
        """Where each of `keys` (a row) starts in each run (a column), among the groups and among the postings."""
        groups, postings = [], []
        for (first, first_posting), (stop, _) in pairwise(self._runs):
            places = self._scratch.read(self._keys, first, stop).searchsorted(keys)
            before = np.concatenate([[0], np.cumsum(self._scratch.read(self._sizes, first, stop))])
            groups.append(first + places)
            postings.append(first_posting + before[places])
        return np.transpose(groups), np.transpose(postings)

    def _gather(self, name: str, starts: Array, stops: Array) -> Array:
        parts = zip(starts.tolist(), stops.tolist(), strict=True)
        return np.concatenate([self._scratch.read(name, start, stop) for start, stop in parts])
