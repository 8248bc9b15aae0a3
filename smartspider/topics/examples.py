"""A page as the classifier sees it."""

import hashlib
from typing import NamedTuple

from indexer.analysis import stop_words, tokenize
from smartspider.base.article import Article

# A page says what it is about at its start, and this bounds the cost of a long one.
LEADING_WORDS = 400
LEADING_CHARACTERS = 10 * LEADING_WORDS
_TITLE_WORDS = 40
_TITLE_REPEATS = 3
_LONGEST_WORD = 30


class Example(NamedTuple):
    strength: float  # its score over the threshold: the topic's terms accept it from 1
    words: str


def words_of(article: Article) -> str:
    """Its title and opening, without stop words and numbers. Not stemmed, which is slow in Indonesian."""
    title = tokenize(article.title[:LEADING_CHARACTERS])[:_TITLE_WORDS]
    words = title * _TITLE_REPEATS + tokenize(article.text[:LEADING_CHARACTERS])[:LEADING_WORDS]
    common = stop_words(article.language or "en")
    return " ".join([word for word in words if word not in common and is_wordlike(word)])


def is_wordlike(word: str) -> bool:
    # One character is a word in Chinese and Japanese.
    return len(word) <= _LONGEST_WORD and not word[0].isdigit() and (len(word) > 1 or not word.isascii())


def lot_of(words: str) -> int:
    """A random but repeatable number. The lowest lots are a fair sample in any order of arrival, without copies."""
    return int.from_bytes(hashlib.blake2b(words.encode(), digest_size=7).digest())
