"""A layout as arrays, with the sums over boxes and neighbours that the features are made of."""

from itertools import chain, repeat
from operator import or_

import numpy as np
from numpy.typing import NDArray

from smartspider.pages.body import cues
from smartspider.pages.body.blocks import Layout

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]

RINGS = 4
_HEADING_RANK = {"h1": 0, "h2": 1, "h3": 2}
_HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4"])
_SHORTEST_PROSE = 60
_SAMPLE = 36
# One long block must not outweigh a page.
_HEAVIEST_BLOCK = 600


class Page:
    def __init__(self, layout: Layout, title: str = "", description: str = "") -> None:
        self.layout, self._title, self._description = layout, title, description
        self.count = len(layout.texts)
        facts = np.fromiter(chain.from_iterable(layout.facts), np.intp).reshape(self.count, -1)
        self.box: Indexes = facts[:, 0]
        self.length = np.array(list(map(len, layout.texts)), dtype=np.float32)
        self.weight = np.minimum(self.length, _HEAVIEST_BLOCK)
        self.link_share = np.minimum(facts[:, 1] / self.length, 1).astype(np.float32)
        self.links, self.emphasised, self.pictures, self.after_break = facts[:, 2:].T.astype(np.float32)
        self.parents: Indexes = np.array(layout.parents)
        self.starts: Indexes = np.array(layout.starts)
        self.ends: Indexes = np.array(layout.ends)
        self.sizes = self.ends - self.starts
        # Characters of running text.
        self.prose: Floats = self.length * (self.length >= _SHORTEST_PROSE) * (self.link_share < 0.5)
        self.headings = {layout.starts[box]: tag for box, tag in enumerate(layout.tags) if tag in _HEADING_TAGS}
        bits = map(or_, map(cues.name_bits, layout.names), map(cues.BIT_OF_TAG.get, layout.tags, repeat(0)))
        self.cues = np.fromiter(bits, np.int64, len(layout.tags))  # of each box, a bit for each of cues.GROUPS
        self.rings = self._rings()
        self.kin = self._kin()
        self.headline = self._headline(title.casefold())
        self.lead = self._lead(description)

    def without(self, blocks: NDArray[np.bool_]) -> "Page":
        return Page(self.layout.only(~blocks), self._title, self._description)

    def box_sums(self, values: Floats) -> Floats:
        """Each box's total of a value, or of columns of values, over the blocks inside it."""
        running = np.zeros((self.count + 1, *values.shape[1:]))
        np.cumsum(values, axis=0, dtype=np.float64, out=running[1:])
        sums: Floats = (running[self.ends] - running[self.starts]).astype(np.float32)
        return sums

    def most_above(self, values: Floats) -> Floats:
        """For each block, the largest value among its box and that box's ancestors."""
        jump = self.parents
        while True:
            values = np.maximum(values, values.take(jump, axis=0))
            if not jump.any():
                return values[self.box]
            jump = jump[jump]

    def inside(self, box: int) -> Floats:
        marks = np.zeros(self.count, dtype=np.float32)
        marks[self.starts[box] : self.ends[box]] = 1
        return marks

    def shifted(self, values: Floats, *steps: int) -> Floats:
        """The values of the blocks that many steps on, side by side; zeros beyond the ends of the page."""
        reach = max(map(abs, steps))
        padded = np.zeros((self.count + 2 * reach, *values.shape[1:]), dtype=np.float32)
        padded[reach:-reach] = values
        return np.column_stack([padded[reach + step : reach + step + self.count] for step in steps])

    def window_means(self, values: Floats, *widths: int) -> Floats:
        """The mean of a value by text, over the blocks before each block and over those after it."""
        running = np.zeros((2, self.count + 1))
        np.cumsum([values * self.weight, self.weight], axis=1, out=running[:, 1:])
        here, reach = np.arange(self.count)[:, None], np.array(widths)
        before = running[:, :-1, None] - running.take(here - reach, axis=1, mode="clip")
        after = running.take(here + 1 + reach, axis=1, mode="clip") - running[:, 1:, None]
        return np.column_stack([before[0] / (before[1] + 20), after[0] / (after[1] + 20)]).astype(np.float32)

    def kin_sums(self, values: Floats) -> Floats:
        return np.bincount(self.kin, values).astype(np.float32)[self.kin]

    def _headline(self, title: str) -> int | None:
        """The block that says the title, a heading for choice; else the first <h1>."""
        tags = self.layout.tags
        near = np.flatnonzero((self.length > 0.6 * len(title)) & (self.length < 1.4 * len(title))).tolist()
        saying = [n for n in near if (text := self.layout.texts[n].casefold()) in title or title in text]
        if saying:
            return int(min(saying, key=lambda n: _HEADING_RANK.get(tags[self.box[n]], 3) + self.link_share[n]))
        return self.layout.starts[tags.index("h1")] if "h1" in tags else None

    def _lead(self, description: str) -> int | None:
        """The block that the page's description was taken from, which is usually where the article begins."""
        samples = [description[start : start + _SAMPLE] for start in range(0, min(len(description), 130) - _SAMPLE, 32)]
        for block in np.flatnonzero((self.length > _SAMPLE) & (self.link_share < 0.8)).tolist():
            text = self.layout.texts[block]
            if block != self.headline and any(sample in text for sample in samples):
                return int(block)
        return None

    def _rings(self) -> list[Indexes]:
        """For each block, the smallest box that holds other blocks too, then ever larger ones."""
        # Wrappers around the same blocks count as one box: the outermost.
        outermost = np.where(self.sizes[self.parents] == self.sizes, self.parents, np.arange(len(self.parents)))
        while ((further := outermost[outermost]) != outermost).any():
            outermost = further
        larger = self.parents[outermost]
        rings = [np.where(self.sizes[self.box] > 1, self.box, larger[self.box])]
        while len(rings) < RINGS:
            rings.append(larger[rings[-1]])
        return rings

    def _kin(self) -> Indexes:
        """Blocks that the same path of tags and first class names leads to."""
        layout, paths = self.layout, [0]
        numbers: dict[tuple[int, str, str], int] = {}
        for parent, tag, names in zip(layout.parents[1:], layout.tags[1:], layout.names[1:], strict=True):
            paths.append(numbers.setdefault((paths[parent], tag, names.partition(" ")[0]), len(numbers) + 1))
        kin: Indexes = np.array(paths)[self.box]
        return kin
