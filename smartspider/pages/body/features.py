"""The numbers that describe each block to the classifier."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from smartspider.pages.body import cues
from smartspider.pages.body.page import Floats, Page

_TAG_KINDS = ("p", "h1", "h2", "h3 h4 h5 h6", "li", "tr td th", "pre", "div section", "dd dt")
_KIND_OF_TAG = {tag: kind for kind, tags in enumerate(_TAG_KINDS) for tag in tags.split()}
_NEXT_BLOCK = b"\x01"
_LETTERS_ONLY = bytes(byte if byte > 127 or byte == 1 or chr(byte).isalpha() else 32 for byte in range(256)).lower()
_BITS = {word.encode(): bit for word, bit in cues.BIT_OF_WORD.items()} | {_NEXT_BLOCK: 1 << cues.WORDINGS}
_OPENING = 120  # the characters of a block whose words are looked at
_CHARACTER_KINDS = (" ", ".!?。！？।؟", ",;、，", "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", '"“”«»', ":", "|/•·›>")
_KIND_OF_CHARACTER = np.full(0x10000, len(_CHARACTER_KINDS), dtype=np.intp)
for _kind, _members in enumerate(_CHARACTER_KINDS):
    _KIND_OF_CHARACTER[list(map(ord, _members))] = _kind
# The networks have met few pages larger than this, and guess wildly beyond it, so larger ones are described as this.
_MOST_BLOCKS, _MOST_TEXT = 2000, 100_000
_KINDS = len(_CHARACTER_KINDS) + 1


def opening_words(texts: Iterable[str]) -> list[bytes]:
    """The first words of each text, each text's led by _NEXT_BLOCK. As bytes, a whole page is split in one call."""
    joined = "".join([" \x01 " + text[:_OPENING].replace("\x01", "") for text in texts])
    return joined.encode(errors="replace").translate(_LETTERS_ONLY).split()


def first_features(page: Page, name_scores: Floats, word_weights: Mapping[bytes, float]) -> Floats:
    characters, ends_sentence = _characters(page)
    # Running text: long, unlinked, and more so when it is punctuated.
    prose = np.maximum(page.weight * (1 - page.link_share) - 25, 0) * (0.4 + 0.6 * ends_sentence)
    prose_share = page.box_sums(prose) / (prose.sum() + 1)
    own = np.column_stack([np.log1p(page.length), page.link_share, ends_sentence, _wording(page, word_weights)])
    kinds = np.array([_KIND_OF_TAG.get(tag, len(_TAG_KINDS)) for tag in page.layout.tags])[page.box]
    tags = np.eye(len(_TAG_KINDS) + 1, dtype=np.float32)[kinds]
    repeats = Counter(page.layout.texts)
    seen: set[str] = set()
    columns = [
        own,
        characters,
        tags,
        np.log1p([page.links, page.pictures]).T,
        np.minimum(page.emphasised / page.length, 1),
        page.after_break,
        page.link_share > 0.9,
        np.log(list(map(repeats.__getitem__, page.layout.texts))),
        [text in seen or bool(seen.add(text)) for text in page.layout.texts],  # type: ignore[func-returns-value]
        page.shifted(np.column_stack([own[:, :4], tags[:, 0], tags[:, 2] + tags[:, 3]]), -1, 1),
        page.window_means(prose / page.weight, 3, 10),
        _position(page, prose),
        _from_lead(page),
        _names(page, prose_share, name_scores),
        _surroundings(page, prose, prose_share),
    ]
    return np.column_stack(columns).astype(np.float32)


def context_features(page: Page, chance: Floats) -> Floats:
    """What an earlier round made of a block, of its neighbours, of its boxes and of its kin."""
    mass = chance * page.weight
    total = mass.sum() + 1
    box_mass, box_weight = page.box_sums(np.column_stack([mass, page.weight])).T
    gain = mass - 0.5 * page.weight
    running = np.concatenate([[0], np.cumsum(gain)])
    run_end = int(np.argmax(running - np.minimum.accumulate(running)))
    run_start = int(np.argmin(running[: run_end + 1]))
    here = np.arange(page.count)
    columns = [
        chance,
        page.shifted(chance, -2, -1, 1, 2),
        page.window_means(chance, 3, 8, 25),
        *((box_mass / (box_weight + 1))[ring] for ring in page.rings),
        *(box_mass[ring] / total for ring in page.rings),
        page.kin_sums(mass) / (page.kin_sums(page.weight) + 1),
        page.kin_sums(mass) / total,
        np.cumsum(mass) / total,
        page.inside(int(np.argmax(box_mass - 0.5 * box_weight))),
        page.inside(int(np.argmax(box_mass - 0.25 * box_weight))),
        here < run_start,
        here >= run_end,
        np.full(page.count, np.log(min(total, _MOST_TEXT))),
        np.full(page.count, (mass * chance).sum() / total),
    ]
    return np.column_stack(columns).astype(np.float32)


def _characters(page: Page) -> tuple[Floats, Floats]:
    codes = np.frombuffer("".join(page.layout.texts).encode("utf-32-le", "replace"), dtype="<u4")
    kinds = _KIND_OF_CHARACTER[np.minimum(codes, 0xFFFF)]
    lengths = page.length.astype(np.intp)
    counts = np.bincount(np.repeat(np.arange(page.count) * _KINDS, lengths) + kinds, minlength=page.count * _KINDS)
    counts = counts.reshape(page.count, _KINDS)[:, :-1]
    ends = np.cumsum(lengths)
    last = kinds[ends - 1]
    trails_off = np.fromiter(map(str.endswith, page.layout.texts, repeat(("...", "…", "…]", "...]"))), bool)
    columns = [np.sqrt(counts / page.length[:, None]), np.log1p(counts[:, 1:3]), last == 6, last == 3, trails_off]
    return np.column_stack(columns), ((last == 1) | (last == 5)).astype(np.float32)


def _wording(page: Page, word_weights: Mapping[bytes, float]) -> Floats:
    words = opening_words(page.layout.texts)
    bits = np.fromiter(map(_BITS.get, words, repeat(0)), np.int64, len(words))
    scores = np.fromiter(map(word_weights.get, words, repeat(0.0)), np.float64, len(words))
    starts = np.flatnonzero(bits == _BITS[_NEXT_BLOCK])
    marks = _unpacked(np.bitwise_or.reduceat(bits, starts), cues.WORDINGS)
    return np.column_stack([np.tanh(np.add.reduceat(scores, starts) / 3), marks])


def _capped(blocks: ArrayLike) -> Floats:
    return np.asarray(np.minimum(blocks, _MOST_BLOCKS), dtype=np.float32)


def _unpacked(bits: ArrayLike, count: int) -> Floats:
    return ((np.asarray(bits, dtype=np.int64)[:, None] >> np.arange(count)) & 1).astype(np.float32)


def _position(page: Page, prose: Floats) -> Floats:
    here = np.arange(page.count)
    prose_before = (np.cumsum(prose) - prose / 2) / (prose.sum() + 1)
    headline = page.headline
    relative = np.zeros((page.count, 6))
    if headline is not None:
        after = np.maximum(prose_before - prose_before[headline], 0)
        sides = here < headline, here == headline, here > headline
        relative = np.column_stack([*sides, np.log1p(_capped(abs(here - headline))), after, _closeness(page, headline)])
    whole = [np.log(_capped(page.count)), np.log1p(min(prose.sum(), _MOST_TEXT)), prose.sum() / page.weight.sum()]
    return np.column_stack([(here + 0.5) / page.count, prose_before, relative, np.tile(whole, (page.count, 1))])


def _closeness(page: Page, block: int) -> Floats:
    """Near 1 where a small box holds both a block and this one."""
    holds = (page.starts <= block) & (block < page.ends)
    return page.most_above(np.where(holds, 1 - page.sizes / page.count, 0).astype(np.float32))


def _from_lead(page: Page) -> Floats:
    if page.lead is None:
        return np.zeros((page.count, 5), dtype=np.float32)
    here = np.arange(page.count)
    sides = here < page.lead, here == page.lead, here > page.lead
    return np.column_stack([*sides, page.kin == page.kin[page.lead], _closeness(page, page.lead)])


def _names(page: Page, prose_share: Floats, name_scores: Floats) -> Floats:
    marked = _unpacked(page.cues, len(cues.GROUPS))
    # A name such as "has-sidebar" on a box around nearly the whole page says little.
    focus = np.where(page.sizes > 0.85 * page.count, 0.1, 1 - 0.5 * prose_share).astype(np.float32)
    scored = np.column_stack([name_scores * focus, -name_scores * focus])
    groups = [cues.GROUPS.index(group) for group in ("body", "content", "<main>", "<article>", "comments")]
    anywhere = np.tile((marked[:, groups] * prose_share[:, None]).max(axis=0), (page.count, 1))
    above = page.most_above(np.column_stack([marked * focus[:, None], scored]))
    near = [name_scores[page.box], name_scores[page.parents[page.box]], name_scores[page.rings[0]]]
    return np.column_stack([above, anywhere, *near])


def _surroundings(page: Page, prose: Floats, prose_share: Floats) -> Floats:
    weight, linked, pictures = page.box_sums(
        np.column_stack([page.weight, page.weight * page.link_share, page.pictures])
    ).T
    of_boxes = np.column_stack(
        [
            prose_share,
            linked / weight,
            np.log(_capped(page.sizes)),
            np.log(weight / page.sizes),
            np.log1p(pictures / page.sizes),
        ]
    )
    # The box whose own children hold most of the prose.
    direct = (
        np.bincount(page.rings[0], prose, len(page.parents)) + np.bincount(page.rings[1], prose, len(page.parents)) / 3
    )
    densest = int(np.argmax(direct))
    kin_weight = page.kin_sums(page.weight)
    kin_count = page.kin_sums(np.ones(page.count, dtype=np.float32))
    columns = [
        *(of_boxes[ring] for ring in page.rings),
        page.inside(densest),
        np.arange(page.count) < page.starts[densest],
        np.full(page.count, prose_share[densest]),
        direct[page.rings[0]] / (direct[densest] + 1),
        page.kin_sums(prose) / (prose.sum() + 1),
        page.kin_sums(page.weight * page.link_share) / kin_weight,
        np.log(_capped(kin_count)),
        np.log(kin_weight / kin_count),
    ]
    return np.column_stack(columns)
