"""How promising a page is before it is fetched, from the pages that link to it and the words of those links."""

import json
import re
import zlib
from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean
from urllib.parse import unquote_plus

from indexer.analysis import stem, stop_words, tokenize
from smartspider.topics.everyday import everyday_words, read_wording
from smartspider.topics.matching import Stems
from smartspider.topics.topic import Topic

_DOUBT = 1.5  # so many off-topic parents are imagined, so that one good parent is not yet proof
_TERM_WEIGHT = 0.5
_THROUGH_ARTICLE = 0.25  # the share of its own promise that an off-topic page hands on
_THROUGH_LISTING = 0.8
_SEED_PROMISE = 0.5
_LOW = 0.02
_HEAD_START = 5  # pages that each topic is imagined to have, so that the first few move little
_LEAST_NEED = 0.1
_UNCLAIMED = 0.3  # imagined evidence for no topic, so that a trace of one does not make a link its own
_MOST_WORDS = 24
_MOST_SOURCES = 8
_TEXT_WEIGHT = 2
_BUCKETS = 2**19
_CACHED_TEXTS = 10_000
_LANGUAGES = ("en", "id")
_WORD_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_NUMBER = re.compile(r"\d+")


@dataclass(slots=True)
class Clues:
    """What the links to one URL have said so far. Its size does not grow with their number."""

    parents: int = 0
    support: float = 0.0  # the sum of what the parents hand on
    anchors: int = 0
    naming: int = 0  # anchors that hold a term, less those that hold an excluded one
    url_naming: int = 0
    words: list[int] = field(default_factory=list)  # hashed, so that no headline outlives a forgotten page
    places: list[int] = field(default_factory=list)  # its server, and its folder there
    outcome: float | None = None  # its relevance, once it has been judged
    sources: list[int] = field(default_factory=list)  # its latest parents, hashed
    topics: dict[str, float] = field(default_factory=dict)  # of several topics, the evidence for each, by its key

    def to_json(self) -> str:
        return json.dumps([getattr(self, name) for name in self.__slots__], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Clues":
        return cls(*json.loads(text))

    def add_words(self, words: Iterable[int]) -> None:
        self.words = list(dict.fromkeys([*self.words, *words]))[:_MOST_WORDS]

    def add_sources(self, sources: Iterable[int]) -> None:
        self.sources = [*self.sources, *sources][-_MOST_SOURCES:]

    def add_topics(self, evidence: Mapping[str, float]) -> None:
        for key, amount in evidence.items():
            if amount > _LOW:
                self.topics[key] = round(self.topics.get(key, 0.0) + amount, 2)

    def shares(self) -> dict[str, float]:
        """How far it is each topic's link. They add up to less than 1."""
        total = sum(self.topics.values()) + _UNCLAIMED
        return {key: amount / total for key, amount in self.topics.items()}

    def inherit(self, other: "Clues") -> None:
        """The links to an address that redirects are links to its target."""
        self.parents += other.parents
        self.support += other.support
        self.anchors += other.anchors
        self.naming += other.naming
        self.add_words(other.words)
        self.add_sources(other.sources)
        self.add_topics(other.topics)

    def correct(self, change: float) -> None:
        """A parent that was counted has been judged again."""
        self.support = min(max(self.support + change, 0.0), self.parents)

    @property
    def promise(self) -> float:
        """From the parents and the topic's own terms, with nothing learned."""
        share = self.naming / self.anchors if self.anchors else 0.0
        terms = min(share, self.url_naming) if min(share, self.url_naming) < 0 else max(share, self.url_naming)
        return self.support / (self.parents + _DOUBT) + _TERM_WEIGHT * terms


class _Lifts:
    """For each hashed word, how far the values seen with it lie above the mean of all. Memory is fixed."""

    def __init__(self, doubt: float) -> None:
        self._doubt = doubt
        self._sums = array("f", [0.0]) * _BUCKETS
        self._counts = array("f", [0.0]) * _BUCKETS
        self._seen = 0
        self._mean = 0.0

    def add(self, words: Iterable[int], value: float) -> None:
        self._seen += 1
        self._mean += (value - self._mean) / self._seen
        for word in words:
            self._sums[word] += value
            self._counts[word] += 1

    def of(self, words: Sequence[int]) -> float:
        sums, counts, mean, doubt = self._sums, self._counts, self._mean, self._doubt
        return sum([(sums[w] - mean * counts[w]) / (counts[w] + doubt) for w in words]) / max(len(words), 1)


class _Terms:
    """Finds the topics' terms, in any inflected form, in the few words of a link."""

    def __init__(self, topics: Mapping[str, Topic], language: str) -> None:
        self._signs: dict[tuple[str, ...], dict[str, int]] = {}
        for key, topic in topics.items():
            for concept, label in ((one, label) for one in topic.concepts for label in one.labels):
                words = tokenize(label.text)
                spoken = label.language or topic.language
                # An address has no capitals to tell IT from it.
                everyday = stop_words("en" if label.text.isupper() else language)
                if (spoken == language or spoken not in _LANGUAGES) and set(words).difference(everyday):
                    signs = self._signs.setdefault(tuple(stem(word, language) for word in words), {})
                    signs.setdefault(key, -1 if concept.excludes else 1)
        self._lengths: dict[str, set[int]] = {}
        for term in self._signs:
            self._lengths.setdefault(term[0], set()).add(len(term))
        self._stems = Stems((word for term in self._signs for word in term), language)

    def signs(self, words: Sequence[str]) -> set[tuple[str, int]]:
        stems = tuple(map(self._stems.__getitem__, words)) if self._signs else ()
        phrases = (stems[at : at + n] for at, first in enumerate(stems) for n in self._lengths.get(first, ()))
        return {sign for phrase in phrases if phrase in self._signs for sign in self._signs[phrase].items()}


class LinkRater:
    """Turns links into clues and clues into priorities, and learns from each page that is then read."""

    def __init__(self, topics: Mapping[str, Topic]) -> None:
        self._terms = [_Terms(topics, language) for language in _LANGUAGES]
        self._found = dict.fromkeys(topics if len(topics) > 1 else (), float(_HEAD_START))  # pages, in this run
        self._needs = dict.fromkeys(self._found, 1.0)
        self._languages = set(_LANGUAGES)
        self._stop_words = frozenset(word for language in _LANGUAGES for word in stop_words(language))
        self._company = _Lifts(doubt=8)  # the relevance of pages whose links use a word
        self._words = _Lifts(doubt=2)  # how much better than promised the pages behind a word were
        self._texts = _Lifts(doubt=8)  # the relevance of pages whose text uses a word
        self._places = _Lifts(doubt=3)
        self._sources = _Lifts(doubt=3)  # how much better than promised a parent's other links were
        self._hashed = lru_cache(_CACHED_TEXTS)(lambda word: _hash(stem(word, "en")))
        self._read = lru_cache(_CACHED_TEXTS)(self._read_text)

    def first_clues(self, url: str) -> Clues:
        server, _, path = url.partition("://")[2].partition("/")
        naming, words, named = self._read_text(_WORD_JOINT.sub(" ", unquote_plus(path[:300])))
        folders = _NUMBER.sub("", path.partition("?")[0]).split("/")[:-1]
        places = ["/".join([server, *folders[:depth]]) for depth in range(3)]
        clues = Clues(url_naming=naming, words=list(words[: _MOST_WORDS // 2]), places=list(map(_hash, places)))
        clues.add_topics(named)
        return clues

    def add_link(self, clues: Clues, anchor: str, handed_on: float, source: int | None = None) -> None:
        """`source` is the id of the page that the link is on."""
        naming, words, named = self._read(anchor)
        clues.parents += 1
        clues.support = round(clues.support + handed_on, 4)
        clues.anchors += bool(words)
        clues.naming += naming
        clues.add_topics(named)
        clues.add_words(words)
        clues.add_sources([] if source is None else [source % _BUCKETS])

    def handed_on(self, clues: Clues, relevance: float | None, anchors: Sequence[str]) -> float:
        """What a page that was read is worth as a parent. One without an article is judged by the links around it."""
        promise = min(max(clues.promise, 0.0 if clues.parents else _SEED_PROMISE), 1.0)
        if relevance is not None:
            return max(relevance, _THROUGH_ARTICLE * promise)
        named = sum(self._read(anchor)[0] > 0 for anchor in anchors) / (len(anchors) + 3)
        return _THROUGH_LISTING * max(promise, min(2 * named, 1.0))

    def learn(self, clues: Clues, anchors: Iterable[str]) -> None:
        """From a page's outcome, the clues that led to it, and the anchors of its own links."""
        if clues.outcome is None:
            return
        self._company.add({word for anchor in anchors for word in self._read(anchor)[1]}, clues.outcome)
        if clues.parents:
            surprise = clues.outcome - min(clues.promise, 1.0)
            self._words.add(clues.words, surprise)
            self._places.add(set(clues.places), surprise)
            self._sources.add(clues.sources, surprise)

    def learn_text(self, words: str, relevance: float) -> None:
        """From a page's title and opening, as `words_of` gives them."""
        page = read_wording(words.split())
        self._texts.add(set(map(self._hashed, page.words)), relevance)
        if page.language and page.language not in self._languages:  # an anchor is too short to show its own
            self._languages.add(page.language)
            self._stop_words |= everyday_words(page.language)
            self._read.cache_clear()

    def count_found(self, beliefs: Mapping[str, float]) -> None:
        """A topic that has had more pages than the mean needs the next one less, so that each gets its turn."""
        for key in self._found.keys() & beliefs.keys():
            self._found[key] += beliefs[key]
        for key, found in self._found.items():
            self._needs[key] = min(max((fmean(self._found.values()) / found) ** 3, _LEAST_NEED), 1.0)

    def priority(self, clues: Clues) -> float:
        """Roughly the chance of being on topic, but always above 0: no link is ever ruled out."""
        words = self._company.of(clues.words) + self._words.of(clues.words) + _TEXT_WEIGHT * self._texts.of(clues.words)
        value = clues.promise + words + self._places.of(clues.places) + self._sources.of(clues.sources)
        return (value if value > _LOW else _LOW**2 / (2 * _LOW - value)) * self._need(clues)

    def _need(self, clues: Clues) -> float:
        """A link that is no topic's must gain nothing on those of the topic that is furthest ahead."""
        least = min(self._needs.values(), default=1.0)
        return least + sum(share * (self._needs[key] - least) for key, share in clues.shares().items())

    def _read_text(self, text: str) -> tuple[int, tuple[int, ...], dict[str, float]]:
        """1 if it holds a term, -1 if an excluded one, or else 0; its hashed words; and which of several it names."""
        words = tokenize(text)
        signs = {sign for terms in self._terms for sign in terms.signs(words)}
        telling = (word for word in words if word not in self._stop_words and not word.isdigit())
        named = [key for key, _ in signs if (key, -1) not in signs]
        naming = 1 if named else -1 if signs else 0
        return naming, tuple(dict.fromkeys(map(self._hashed, telling))), dict.fromkeys(self._found.keys() & named, 1.0)


def _hash(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace")) % _BUCKETS
