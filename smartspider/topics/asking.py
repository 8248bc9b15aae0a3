"""Which pages to ask the user about: those that the filter is least sure of, and that are unlike one another."""

import math
from collections import Counter
from collections.abc import Sequence

_ALIKE = 0.3  # the cosine from which one answer would do for both pages
_LOOKED_AT = 5  # pages for each question, beyond which a new subject is not worth the filter's certainty


def most_telling(pages: Sequence[str], beliefs: Sequence[float], limit: int) -> list[int]:
    """Takes each page as `words_of` gives it, and returns places. Of equally doubtful pages, the earlier leads."""
    doubtful = sorted(range(len(pages)), key=lambda place: abs(beliefs[place] - 0.5))[: _LOOKED_AT * limit]
    words = {place: set(pages[place].split()) for place in doubtful}
    holders = Counter(word for own in words.values() for word in own)
    weights = {word: math.log(1 + len(doubtful) / count) ** 2 for word, count in holders.items()}
    lengths = {place: math.sqrt(sum(weights[word] for word in own)) for place, own in words.items()}

    def are_alike(one: int, other: int) -> bool:
        return sum(weights[word] for word in words[one] & words[other]) > _ALIKE * lengths[one] * lengths[other]

    chosen: list[int] = []
    passed_over: list[int] = []
    for place in doubtful:
        if len(chosen) < limit:
            (passed_over if any(are_alike(place, other) for other in chosen) else chosen).append(place)
    return (chosen + passed_over)[:limit]
