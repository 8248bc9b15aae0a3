import random

import pytest

from indexer.build import repeats


@pytest.mark.parametrize("slot_bits", [1, 18])
def test_every_line_is_given_back_whatever_collides(monkeypatch, slot_bits):
    monkeypatch.setattr(repeats, "_SLOT_BITS", slot_bits)
    words = ["a" * size + end for size in range(20) for end in ("a", "b", "é", "水", ". k")]
    for count in (0, 1, 3000):
        lines = random.Random(count).choices(words, k=count)
        kept, places = repeats.without_most_repeats("".join(f"{line}\n" for line in lines).encode())
        assert [kept[place] for place in places] == lines


def test_short_lines_are_kept_once():
    assert sorted(repeats.without_most_repeats(b"gaji\npembangunannya\n" * 50)[0]) == ["gaji", "pembangunannya"]
