"""How words and meaning make one score, and how near an article must be to count as a hit by meaning alone.

Encoders differ in scale, and each puts any page in the query's language before a translation. So a cosine counts by
its *standing*: the standard deviations by which it exceeds the query's usual cosine with that language's passages.
"""

import numpy as np

from indexer.model.arrays import Array

MEANING = 0.17  # for each step of standing, beside about 1 for the best score by words
OPENING = 0.25  # the share of an article's first passage, which says what the whole is about
_MAKING_UP = 2.0  # times as much again, for standing beyond chance, in a language that lacks the query's words
_MARGIN = 0.5  # below chance, where that begins
_LEAST_KNOWN = 0.2
_FEWEST_WORDS, _USUAL_WORDS, _MOST_WORDS = 3, 6, 12
# In bytes a token. A tokenizer holds real words in long pieces, and has to spell out random letters.
_GIBBERISH, _PLAIN_WORDS = 2.3, 3.0
_DOUBT = 1.0  # added to the floor for words that may be made up


def weight_of_words(known: float, count: int) -> float:
    """What the best score by words is scaled to: more for a query that has more words, and more known ones."""
    return float(max(known, _LEAST_KNOWN) * (min(max(count, _FEWEST_WORDS), _MOST_WORDS) / _USUAL_WORDS) ** 0.5)


def lacking(known: Array) -> Array:
    """How far each language falls short of the one that has most of the query's words, from 0 to 1."""
    return np.asarray(1 - known / known.max() if known.any() else np.zeros(len(known)))


def gains(standing: Array, beyond_chance: Array, lacks: Array) -> Array:
    """What meaning adds to each article. Words cannot speak for a translation, so meaning makes up for them."""
    return np.asarray(MEANING * (standing + _MAKING_UP * lacks * np.maximum(beyond_chance + _MARGIN, 0)))


def floors(passages: Array, known: float, token_length: float) -> Array:
    """For each language, the standing that the nearest of so many unrelated passages reaches by chance."""
    chance: Array = np.sqrt(2 * np.log(np.maximum(passages, 2)))
    return chance if is_plain_language(known, token_length) else chance + _DOUBT


def is_gibberish(known: float, token_length: float) -> bool:
    """Cosines cannot tell: gibberish is nearer to some pages than a question is to its answer in another language."""
    return not known and token_length < _GIBBERISH


def is_plain_language(known: float, token_length: float) -> bool:
    """Whether the query so surely means something that its nearest articles are worth showing."""
    return token_length >= (_GIBBERISH if known else _PLAIN_WORDS)
