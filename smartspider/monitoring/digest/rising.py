"""The words that more of a period's articles hold than earlier weeks would suggest."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from indexer.analysis import tokenize
from smartspider.monitoring.digest.tellings import Telling, words_of

FEWEST_EARLIER = 20
_MOST_WORDS = 10
_FEWEST_ARTICLES, _FEWEST_TITLES, _LEAST_RISE = 3, 2, 2
_LEAST_SURPRISE = 10.83  # the G-test at p = 0.001
_NEW_SITE_ARTICLES = 10
_READ = 600  # characters of each opening
_SAME_ARTICLES, _MOST_FOR_THE_SAME = 0.7, 2  # so that one event does not fill the list
_CALENDAR = """
    senin selasa rabu kamis jumat jum'at sabtu minggu januari februari maret april mei juni juli agustus september
    oktober november desember monday tuesday wednesday thursday friday saturday sunday january february march june
    july august october december
"""


@dataclass(order=True)
class Rising:
    word: str
    articles: int  # of the period that hold it
    expected: float  # at the earlier rate


def rising_words(period: Sequence[Telling], earlier: Sequence[Telling]) -> list[Rising] | None:
    """The most surprising first. None if there is too little to compare with."""
    # A site that was just added would make all its own words rise.
    sizes, known = Counter(one.site for one in period), {one.site for one in earlier}
    compared = [one for one in period if one.site in known or sizes[one.site] < _NEW_SITE_ARTICLES]
    if len(earlier) < FEWEST_EARLIER or (period and not compared):
        return None
    titles = Counter(word for one in compared for word in set(words_of(one.title, one.language)))
    candidates = {word for word, count in titles.items() if count >= _FEWEST_TITLES and any(map(str.isalpha, word))}
    candidates -= set(_CALENDAR.split())
    now, before = _holders(compared, candidates), _holders(earlier, candidates)
    found = []
    for word, holders in now.items():
        count, earlier_count = len(holders), len(before[word])
        expected = earlier_count * len(compared) / len(earlier)
        surprise = _g_test(count, len(compared), earlier_count, len(earlier))
        if count >= max(_FEWEST_ARTICLES, _LEAST_RISE * expected) and surprise >= _LEAST_SURPRISE:
            found.append((-surprise, -titles[word], Rising(word, count, round(expected, 1))))
    chosen: list[Rising] = []
    for *_, rising in sorted(found):
        alike = sum(len(now[rising.word] & now[other.word]) >= _SAME_ARTICLES * rising.articles for other in chosen)
        if alike < _MOST_FOR_THE_SAME and len(chosen) < _MOST_WORDS:
            chosen.append(rising)
    return chosen


def _holders(tellings: Sequence[Telling], words: set[str]) -> dict[str, set[int]]:
    """For each word, the positions of the tellings that hold it other than as their own site's name."""
    holders: dict[str, set[int]] = defaultdict(set)
    for number, one in enumerate(tellings):
        for word in words.intersection(tokenize(f"{one.title}\n{one.opening[:_READ]}")).difference(tokenize(one.site)):
            holders[word].add(number)
    return holders


def _g_test(count: int, size: int, other_count: int, other_size: int) -> float:
    """Dunning's log-likelihood ratio, for two shares being the same."""

    def fit(hits: int, total: int) -> float:
        return sum(part * math.log(part / total) for part in (hits, total - hits) if part)

    return 2 * (fit(count, size) + fit(other_count, other_size) - fit(count + other_count, size + other_size))
