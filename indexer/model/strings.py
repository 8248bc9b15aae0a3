"""Three ways to keep strings in a pack: by number, sorted, and compressed."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.model.arrays import Array, Arrays, narrowest, starts_of
from indexer.model.memory import remembered

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_GROUP = 16
_BLOCK_BYTES = 16_384
_LEVEL = 3
_SAMPLES, _SAMPLE_BYTES = 128, 1024
_FEWEST_BLOCKS_FOR_SAMPLES = 128  # with fewer, the samples take more room than they save
_LAST = "\U0010ffff"


def _joined(name: str, pieces: Sequence[bytes]) -> Arrays:
    starts = narrowest(starts_of(np.fromiter(map(len, pieces), np.int64, len(pieces))))
    return {f"{name}.starts": starts, f"{name}.utf8": np.frombuffer(b"".join(pieces), np.uint8)}


def letter_bits(utf8: Array, starts: Array) -> Array:
    """For each of some words, a bit for each letter that it holds. A line feed is no letter."""
    bits = np.left_shift(utf8 != ord("\n"), utf8 & 31, dtype=np.uint32)
    joined: Array = np.bitwise_or.reduceat(bits, starts[:-1])
    return joined


class Strings:
    """By number."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._starts, self._content = arrays[f"{name}.starts"], arrays[f"{name}.utf8"].data

    @staticmethod
    def packed(name: str, strings: Sequence[str]) -> Arrays:
        return _joined(name, [string.encode() for string in strings])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self.bytes_at(number), "utf-8")

    def bytes_at(self, number: int) -> memoryview:
        return self._content[self._starts.item(number) : self._starts.item(number + 1)]

    def place_of(self, text: str) -> int:
        """How many come before it, if they were written in sorted order."""
        return bisect_left(self, text)

    @remembered(2)
    def range_of(self, prefix: str) -> tuple[int, int]:
        return self.place_of(prefix), self.place_of(prefix + _LAST)

    @remembered(2)
    def find(self, text: str) -> int | None:
        number = self.place_of(text)
        return number if number < len(self) and self[number] == text else None

    def numbers_of(self, texts: Iterable[str]) -> list[int]:
        """Of those that are here."""
        return [number for text in texts if (number := self.find(text)) is not None]

    def all(self) -> list[str]:
        content = self._content.tobytes()
        return [content[start:stop].decode() for start, stop in pairwise(self._starts.tolist())]

    def shapes(self) -> tuple[Array, Array]:
        """Each one's letters as bits, and its length in bytes."""
        starts = self._starts.astype(np.int64)
        return letter_bits(np.frombuffer(self._content, np.uint8), starts), np.diff(starts)

    def at(self, numbers: Sequence[int]) -> list[str]:
        return list(map((self.all() if 8 * len(numbers) > len(self) else self).__getitem__, numbers))

    def find_all(self, texts: Sequence[str]) -> list[int | None]:
        if 8 * len(texts) < len(self):
            return list(map(self.find, texts))
        return list(map({text: number for number, text in enumerate(self.all())}.get, texts))


class Vocabulary(Strings):
    """Sorted, and a line each. They lie in groups, so a look-up searches the groups' first lines and then one group."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        super().__init__(arrays, name)
        self._head_lines = arrays[f"{name}.heads"].data

    @staticmethod
    def packed(name: str, strings: Sequence[str]) -> Arrays:
        groups = [_lines(strings[first : first + _GROUP]) for first in range(0, len(strings), _GROUP)]
        return _joined(name, groups) | {f"{name}.heads": np.frombuffer(_lines(strings[::_GROUP]), np.uint8)}

    def __len__(self) -> int:
        return self._size

    @remembered(2)
    def __getitem__(self, number: int) -> str:
        return self._group(number // _GROUP)[number % _GROUP]

    def place_of(self, text: str) -> int:
        group = bisect_right(self._heads, text) - 1
        return group * _GROUP + bisect_left(self._group(group), text) if group >= 0 else 0

    @remembered(2)
    def find(self, text: str) -> int | None:
        group = bisect_right(self._heads, text) - 1
        members = self._group(group) if group >= 0 else []
        return group * _GROUP + members.index(text) if text in members else None

    def all(self) -> list[str]:
        return _split(self._content)

    def shapes(self) -> tuple[Array, Array]:
        content = np.frombuffer(self._content, np.uint8)
        starts = np.append(0, np.flatnonzero(content == ord("\n")) + 1)
        return letter_bits(content, starts), np.diff(starts) - 1

    def _group(self, number: int) -> list[str]:
        return _split(self.bytes_at(number))

    @cached_property
    def _heads(self) -> list[str]:
        return _split(self._head_lines)

    @cached_property
    def _size(self) -> int:
        last = len(self._starts) - 2
        return last * _GROUP + len(self._group(last)) if last >= 0 else 0


def _lines(strings: Sequence[str]) -> bytes:
    return "\n".join([*strings, ""]).encode()


def _split(lines: memoryview) -> list[str]:
    return str(lines, "utf-8").split("\n")[:-1]


class Texts:
    """Neighbours are compressed together, in blocks small enough to unpack for a snippet."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._blocks = Strings(arrays, f"{name}.blocks")
        self._starts, self._block_of = arrays[f"{name}.starts"], arrays[f"{name}.block"]
        self._firsts, self._samples = arrays[f"{name}.firsts"], arrays.get(f"{name}.dictionary")

    @staticmethod
    def packed(name: str, texts: Sequence[bytes]) -> Arrays:
        starts = starts_of(list(map(len, texts)))
        # A block holds the texts that start within one stretch.
        _, firsts, block_of = np.unique(starts[:-1] // _BLOCK_BYTES, return_index=True, return_inverse=True)
        columns = {"starts": starts, "block": block_of, "firsts": starts[firsts]}
        arrays, dictionary = {f"{name}.{key}": narrowest(one) for key, one in columns.items()}, None
        if len(firsts) >= _FEWEST_BLOCKS_FOR_SAMPLES:
            sampled = firsts[np.arange(_SAMPLES) * len(firsts) // _SAMPLES].tolist()
            samples = b"".join(texts[number][:_SAMPLE_BYTES] + b"\n" for number in sampled)
            arrays[f"{name}.dictionary"] = np.frombuffer(samples, np.uint8)
            dictionary = zstd.ZstdDict(samples, is_raw=True).as_digested_dict
        compressor = zstd.ZstdCompressor(_LEVEL, zstd_dict=dictionary)
        blocks = (b"".join(texts[a:b]) for a, b in pairwise([*firsts.tolist(), len(texts)]))
        return _joined(f"{name}.blocks", [compressor.compress(one, compressor.FLUSH_FRAME) for one in blocks]) | arrays

    @cached_property
    def _dictionary(self) -> zstd.ZstdDict | None:
        return None if self._samples is None else zstd.ZstdDict(self._samples.tobytes(), is_raw=True)

    def __getitem__(self, number: int) -> str:
        block = self._block_of.item(number)
        start, stop = (self._starts.item(place) - self._firsts.item(block) for place in (number, number + 1))
        try:
            return (
                zstd.ZstdDecompressor(self._dictionary).decompress(self._blocks.bytes_at(block), stop)[start:].decode()
            )
        except zstd.ZstdError as error:
            raise ValueError(error) from error
