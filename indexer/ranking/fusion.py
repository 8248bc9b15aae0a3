"""How words and meaning make one score, and how near an article must be to count as a hit by meaning alone.

`known` is the share of the query's words that the collection has, and `background` the mean and spread of the query's
cosine with the collection's passages at large.
"""

import numpy as np

from indexer.model.arrays import Array

MEANING = 3.0
_LEAST_KNOWN = 0.2
_SPREADS = 3.0
# In bytes a token. A tokenizer holds real words in long pieces, and has to spell out random letters.
_GIBBERISH, _PLAIN_WORDS = 2.3, 3.0


def fuse(words: Array, cosines: Array, background: tuple[float, float], known: float) -> tuple[float, Array]:
    """The factor for every word score, and what each cosine adds. `words` has the same articles' word scores."""
    best = float(words.max(initial=0))
    return max(known, _LEAST_KNOWN) / best if best else 0.0, MEANING * cosines


def clear_floor(cosines: Array, background: tuple[float, float], known: float) -> Array:
    """A mask of the cosines that stand out from the background."""
    mean, spread = background
    return np.asarray(cosines >= mean + _SPREADS * spread)


def is_gibberish(known: float, token_length: float) -> bool:
    """Cosines cannot tell: gibberish is nearer to some pages than a question is to its answer in another language."""
    return not known and token_length < _GIBBERISH


def is_plain_language(token_length: float) -> bool:
    """Whether the query so surely means something that its nearest articles are worth showing, however far."""
    return token_length >= _PLAIN_WORDS
